package jsonexport

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/format/table"
)

// notANumber matches what Python writes for a missing value, and strings so as to pass over them.
var notANumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// emit reads one record, whoever wrote it.
func emit(in *record.Input, data []byte, line int) error {
	doc, err := decode(in, data)
	if err != nil && (bytes.Contains(data, []byte("NaN")) || bytes.Contains(data, []byte("Infinity"))) {
		doc, err = decode(in, notANumber.ReplaceAllFunc(data, func(token []byte) []byte {
			if token[0] == '"' {
				return token
			}
			return []byte("null")
		}))
	}
	if err != nil {
		return in.Damaged(line, err)
	}
	return in.Emit(doc, line)
}

func decode(in *record.Input, data []byte) (doc argument.Document, err error) {
	if data[0] != '{' {
		return doc, fmt.Errorf("expected a JSON object at %.30q", data)
	}
	// Our own output always starts so, and is spared a second decoding.
	if bytes.HasPrefix(data, []byte(`{"schema":`)) && in.AbstractColumn == "" {
		return own(data)
	}
	var o object
	if err := json.Unmarshal(data, &o); err != nil {
		return doc, invalid(err)
	}
	var d record.Draft
	switch {
	case in.AbstractColumn != "" || in.TitleColumn != "":
		return flat(in, data)
	case o.has("schema", "text"):
		return own(data)
	case o.has("abstract_inverted_index", "authorships") || strings.Contains(o.text("id"), "openalex.org/"):
		in.Advice = "ask OpenAlex for abstract_inverted_index, which it withholds for some publishers"
		openAlex(&d, o)
	case o.has("abstractText", "authorString", "pubYear"):
		in.Advice = "ask Europe PMC for resultType=core"
		europePMC(&d, o)
	case o.has("paperId", "externalIds", "corpusId"):
		in.Advice = "add abstract to the fields that you ask Semantic Scholar for"
		semanticScholar(&d, o)
	case o.has("container-title", "issued") || o.has("DOI") && o.has("title") || o.has("author") && len(o.list("author").texts("family")) > 0:
		csl(&d, o)
	case o.has("abstract") || o.has("title") && !o.hasAbstractColumn():
		return own(data)
	default:
		return flat(in, data)
	}
	return d.Document(), nil
}

func invalid(err error) error {
	if _, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("invalid JSON: %w", err)
	}
	return err
}

// own reads argmine's record, whose text is never altered.
func own(data []byte) (doc argument.Document, err error) {
	if err := doc.UnmarshalJSON(data); err != nil {
		return doc, invalid(cmp.Or(json.Unmarshal(data, new(any)), err))
	}
	if err := doc.Validate(); err != nil {
		return doc, fmt.Errorf("%w: correct the findings, or remove them and mine the text again", err)
	}
	return doc, nil
}

// flat reads an object as a row of a table, as when a CSV file was saved as JSON.
func flat(in *record.Input, data []byte) (argument.Document, error) {
	var fields argument.Meta
	if err := json.Unmarshal(data, &fields); err != nil {
		return argument.Document{}, invalid(err)
	}
	names, cells := make([]string, len(fields)), make([]string, len(fields))
	for i, f := range fields {
		names[i], cells[i] = f.Name, f.Value
		var list []string
		if f.JSON && json.Unmarshal([]byte(f.Value), &list) == nil {
			cells[i] = strings.Join(list, "; ")
		}
	}
	h := table.NewHeader(names, in.Options)
	if !h.Usable() {
		return argument.Document{}, fmt.Errorf(`the object has no "text" or "abstract" (its keys are %s): name the key with --abstract-column`, h.Names())
	}
	return h.Document(cells), nil
}

// object and list give forgiving access to decoded JSON: services disagree on
// whether a value is a string, a number or a list of one, and any may be null.
type (
	object map[string]any
	list   []any
)

func (o object) has(keys ...string) bool {
	for _, key := range keys {
		if _, ok := o[key]; ok {
			return true
		}
	}
	return false
}

func (o object) hasAbstractColumn() bool {
	var names []string
	for name := range o {
		names = append(names, name)
	}
	return table.NewHeader(names, record.Options{}).HasAbstract()
}

func at(v any, path []string) any {
	for _, key := range path {
		m, _ := v.(map[string]any)
		v = m[key]
	}
	return v
}

func asText(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		return strconv.FormatBool(v)
	case []any:
		if len(v) > 0 {
			return asText(v[0])
		}
	}
	return ""
}

// text returns the value at a path or, of a list, its first item.
func (o object) text(path ...string) string { return asText(at(map[string]any(o), path)) }

func (o object) list(path ...string) list {
	v := at(map[string]any(o), path)
	if items, ok := v.([]any); ok || v == nil {
		return items
	}
	return list{v}
}

// texts returns the non-empty values at a path in each item.
func (l list) texts(path ...string) []string {
	var texts []string
	for _, item := range l {
		if text := asText(at(item, path)); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
