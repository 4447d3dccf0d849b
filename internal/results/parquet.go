package results

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/argmine/argmine/argument"
)

// row has a column for each field of a record, under its JSON name. What JSON
// leaves out is null. Meta, and the fields that argmine does not define, are
// JSON objects in strings.
type row struct {
	ID                 string      `parquet:"id"`
	Title              string      `parquet:"title,optional"`
	Authors            []string    `parquet:"authors,optional,list"`
	Year               int64       `parquet:"year,optional"`
	Journal            string      `parquet:"journal,optional"`
	DOI                string      `parquet:"doi,optional"`
	PMID               string      `parquet:"pmid,optional"`
	Language           string      `parquet:"language,optional"`
	Keywords           []string    `parquet:"keywords,optional,list"`
	PublicationTypes   []string    `parquet:"publication_types,optional,list"`
	TrialRegistrations []string    `parquet:"trial_registrations,optional,list"`
	Source             source      `parquet:"source"`
	Duplicates         []source    `parquet:"duplicates,optional,list"`
	Flags              []string    `parquet:"flags,optional,list"`
	Meta               string      `parquet:"meta,optional"`
	Text               string      `parquet:"text"`
	Sections           []section   `parquet:"sections,optional,list"`
	Sentences          []sentence  `parquet:"sentences,optional,list"`
	Components         []component `parquet:"components,optional,list"`
	Relations          []relation  `parquet:"relations,optional,list"`
	SDG                []tag       `parquet:"sdg,optional,list"`
	Model              string      `parquet:"model,optional"`
	Unknown            string      `parquet:"other,optional"`
}

// These differ from argument's types only in their tags, so Go converts between
// the two, and a field added there does not compile until it is added here.
type (
	source struct {
		File  string `parquet:"file"`
		Line  int    `parquet:"line,optional"`
		Index int    `parquet:"index"`
	}
	section struct {
		Label   string           `parquet:"label"`
		Start   int              `parquet:"start"`
		End     int              `parquet:"end"`
		Unknown argument.Unknown `parquet:"other,optional"`
	}
	sentence struct {
		Start   int              `parquet:"start"`
		End     int              `parquet:"end"`
		Role    argument.Role    `parquet:"role,optional"`
		Score   float64          `parquet:"score,optional"`
		Unknown argument.Unknown `parquet:"other,optional"`
	}
	component struct {
		ID      string                 `parquet:"id"`
		Type    argument.ComponentType `parquet:"type"`
		Main    bool                   `parquet:"main"`
		Start   int                    `parquet:"start"`
		End     int                    `parquet:"end"`
		Text    string                 `parquet:"text"`
		Origin  argument.Origin        `parquet:"origin,optional"`
		Score   float64                `parquet:"score,optional"`
		Unknown argument.Unknown       `parquet:"other,optional"`
	}
	relation struct {
		Source  string                `parquet:"source"`
		Target  string                `parquet:"target"`
		Type    argument.RelationType `parquet:"type"`
		Origin  argument.Origin       `parquet:"origin,optional"`
		Score   float64               `parquet:"score,optional"`
		Unknown argument.Unknown      `parquet:"other,optional"`
	}
	tag struct {
		Goal    int              `parquet:"goal"`
		Target  string           `parquet:"target,optional"`
		Terms   []string         `parquet:"terms,optional,list"`
		Unknown argument.Unknown `parquet:"other,optional"`
	}
)

// convert keeps nil ("not run") apart from empty ("none found").
func convert[A, B any](from []A, each func(A) B) []B {
	if from == nil {
		return nil
	}
	to := make([]B, len(from))
	for i, item := range from {
		to[i] = each(item)
	}
	return to
}

func toRow(d *argument.Document) (row, error) {
	r := row{
		ID: d.ID, Title: d.Title, Authors: d.Authors, Year: int64(d.Year), Journal: d.Journal, DOI: d.DOI, PMID: d.PMID,
		Language: d.Language, Keywords: d.Keywords, PublicationTypes: d.PublicationTypes, TrialRegistrations: d.TrialRegistrations,
		Source: source(d.Source), Flags: d.Flags, Text: d.Text, Model: d.Model, Unknown: string(d.Unknown),
		Duplicates: convert(d.Duplicates, func(v argument.Source) source { return source(v) }),
		Sections:   convert(d.Sections, func(v argument.Section) section { return section(v) }),
		Sentences:  convert(d.Sentences, func(v argument.Sentence) sentence { return sentence(v) }),
		Components: convert(d.Components, func(v argument.Component) component { return component(v) }),
		Relations:  convert(d.Relations, func(v argument.Relation) relation { return relation(v) }),
		SDG:        convert(d.SDG, func(v argument.SDGTag) tag { return tag(v) }),
	}
	if d.Meta == nil {
		return r, nil
	}
	meta, err := d.Meta.MarshalJSON()
	r.Meta = string(meta)
	return r, err
}

func (r *row) document() (argument.Document, error) {
	d := argument.Document{
		ID: r.ID, Title: r.Title, Authors: r.Authors, Year: int(r.Year), Journal: r.Journal, DOI: r.DOI, PMID: r.PMID,
		Language: r.Language, Keywords: r.Keywords, PublicationTypes: r.PublicationTypes, TrialRegistrations: r.TrialRegistrations,
		Source: argument.Source(r.Source), Flags: r.Flags, Text: r.Text, Model: r.Model, Unknown: argument.Unknown(r.Unknown),
		Duplicates: convert(r.Duplicates, func(v source) argument.Source { return argument.Source(v) }),
		Sections:   convert(r.Sections, func(v section) argument.Section { return argument.Section(v) }),
		Sentences:  convert(r.Sentences, func(v sentence) argument.Sentence { return argument.Sentence(v) }),
		Components: convert(r.Components, func(v component) argument.Component { return argument.Component(v) }),
		Relations:  convert(r.Relations, func(v relation) argument.Relation { return argument.Relation(v) }),
		SDG:        convert(r.SDG, func(v tag) argument.SDGTag { return argument.SDGTag(v) }),
	}
	if r.Meta == "" {
		return d, nil
	}
	err := d.Meta.UnmarshalJSON([]byte(r.Meta))
	return d, err
}

func encodeParquet(docs []argument.Document) ([]byte, error) {
	rows := make([]row, len(docs))
	for i := range docs {
		var err error
		if rows[i], err = toRow(&docs[i]); err != nil {
			return nil, fmt.Errorf("record %s: %w", docs[i].ID, err)
		}
	}
	var data bytes.Buffer
	err := parquet.Write(&data, rows, parquet.Compression(&parquet.Zstd), parquet.KeyValueMetadata("argmine_schema", fmt.Sprint(argument.Schema)))
	return data.Bytes(), err
}

func decodeParquet(data []byte) (docs []argument.Document, err error) {
	defer func() { // the library panics on a file whose columns are of other types
		if cause := recover(); cause != nil {
			docs, err = nil, fmt.Errorf("not a shard of argmine's: %v", cause)
		}
	}()
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	if schema, _ := file.Lookup("argmine_schema"); schema != fmt.Sprint(argument.Schema) {
		return nil, fmt.Errorf("its argmine_schema is %q, and this argmine reads %d", schema, argument.Schema)
	}
	reader := parquet.NewGenericReader[row](file)
	defer reader.Close()
	for {
		rows := make([]row, 256) // anew each time, as the records keep its slices
		n, err := reader.Read(rows)
		for i := range n {
			doc, err := rows[i].document()
			if err != nil {
				return nil, fmt.Errorf("row %d: meta: %w", len(docs)+1, err)
			}
			docs = append(docs, doc)
		}
		if errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return nil, err
		}
	}
}
