package argument

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// UnmarshalJSON implements [json.Unmarshaler]. It takes "abstract" for "text",
// and numbers written as strings or the reverse. A citation field of some other
// shape, such as "source": "pubmed", moves to Meta. It does not check offsets:
// see [Document.Validate].
func (d *Document) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	members, ok := splitObject(data)
	if !ok {
		return errors.New("a record must be a JSON object")
	}
	*d = Document{}
	textKey := "abstract"
	if slices.ContainsFunc(members, func(m member) bool { return m.name == "text" && m.value[0] != 'n' }) {
		textKey = "text"
	}
	var unknown []member
	var moved Meta
	for _, m := range members {
		known, err := d.decodeContent(m, textKey)
		if err != nil {
			return err
		}
		if known {
			continue
		}
		if known, fits := d.decodeCitation(m); !known {
			unknown = append(unknown, m)
		} else if !fits && string(m.value) != "null" && string(m.value) != `""` {
			moved = append(moved, m.field())
		}
	}
	for _, f := range moved {
		for slices.ContainsFunc(d.Meta, func(g Field) bool { return g.Name == f.Name }) {
			f.Name += "_"
		}
		d.Meta = append(d.Meta, f)
	}
	d.Unknown = joinObject(unknown)
	for i := range d.Components {
		if c := &d.Components[i]; c.Text == "" {
			c.Text = d.Slice(c.Start, c.End)
		}
	}
	return nil
}

// decodeContent decodes the members that must have the right shape.
func (d *Document) decodeContent(m member, textKey string) (known bool, err error) {
	switch m.name {
	case "schema":
		if n, ok := wholeNumber(m.value); n > Schema {
			return true, fmt.Errorf("the record has schema %d, and this version reads up to %d: update argmine", n, Schema)
		} else if !ok && string(m.value) != "null" {
			err = errors.New("must be a whole number")
		}
	case textKey, "text":
		if m.name == textKey && !decodeString(m.value, &d.Text) {
			err = errors.New("must be a string")
		}
	case "sections":
		d.Sections, err = decodeItems[Section](m.value, "label", "start", "end")
	case "sentences":
		d.Sentences, err = decodeItems[Sentence](m.value, "start", "end", "role", "score")
	case "components":
		d.Components, err = decodeItems[Component](m.value, "id", "type", "main", "start", "end", "text", "origin", "score")
	case "relations":
		d.Relations, err = decodeItems[Relation](m.value, "source", "target", "type", "origin", "score")
	default:
		return false, nil
	}
	if err != nil {
		err = fmt.Errorf("%q %w", m.name, err)
	}
	return true, err
}

// decodeCitation decodes the members whose names other programs also use.
func (d *Document) decodeCitation(m member) (known, fits bool) {
	switch m.name {
	case "id":
		fits = decodeName(m.value, &d.ID)
	case "pmid":
		fits = decodeName(m.value, &d.PMID)
	case "year":
		d.Year, fits = wholeNumber(m.value)
	case "title":
		fits = decodeString(m.value, &d.Title)
	case "journal":
		fits = decodeString(m.value, &d.Journal)
	case "doi":
		fits = decodeString(m.value, &d.DOI)
	case "language":
		fits = decodeString(m.value, &d.Language)
	case "model":
		fits = decodeString(m.value, &d.Model)
	case "authors":
		fits = decodeList(m.value, &d.Authors)
	case "keywords":
		fits = decodeList(m.value, &d.Keywords)
	case "publication_types":
		fits = decodeList(m.value, &d.PublicationTypes)
	case "trial_registrations":
		fits = decodeList(m.value, &d.TrialRegistrations)
	case "flags":
		fits = decodeList(m.value, &d.Flags)
	case "source":
		fits = decodeExactly(m.value, &d.Source)
	case "duplicates":
		fits = decodeExactly(m.value, &d.Duplicates)
	case "sdg":
		tags, err := decodeItems[SDGTag](m.value, "goal", "target", "terms")
		if fits = err == nil && !slices.ContainsFunc(tags, func(t SDGTag) bool { return t.Goal == 0 }); fits {
			d.SDG = tags
		}
	case "meta":
		fits = decode(m.value, &d.Meta)
	default:
		return false, false
	}
	return true, fits
}

// decode sets *dst only if all of data fits it.
func decode[T any](data []byte, dst *T) bool {
	var v T
	if json.Unmarshal(data, &v) != nil {
		return false
	}
	*dst = v
	return true
}

// decodeExactly is decode for objects that may have no other members.
func decodeExactly[T any](data []byte, dst *T) bool {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	var v T
	if dec.Decode(&v) != nil {
		return false
	}
	*dst = v
	return true
}

// decodeName accepts a string or a number.
func decodeName(data []byte, dst *string) bool {
	var number json.Number
	if data[0] == '"' || json.Unmarshal(data, &number) != nil {
		return decodeString(data, dst)
	}
	*dst = strings.TrimSuffix(number.String(), ".0")
	return true
}

// decodeList accepts an array of strings, or one string with semicolons.
func decodeList(data []byte, dst *[]string) bool {
	var joined string
	if data[0] != '"' || !decode(data, &joined) {
		return decode(data, dst)
	}
	for s := range strings.SplitSeq(joined, ";") {
		if s = strings.TrimSpace(s); s != "" {
			*dst = append(*dst, s)
		}
	}
	return true
}

// wholeNumber accepts 1999, 1999.0 and either in quotes.
func wholeNumber(data []byte) (int, bool) {
	f, err := strconv.ParseFloat(strings.Trim(string(data), `" `), 64)
	if err != nil || f != math.Trunc(f) || math.Abs(f) > math.MaxInt32 {
		return 0, false
	}
	return int(f), true
}

func decodeItems[T any, P item[T]](data []byte, known ...string) ([]T, error) {
	if string(data) == "null" {
		return nil, nil
	}
	if data[0] != '[' {
		return nil, errors.New("must be an array")
	}
	raws := splitValues(data)
	items := make([]T, len(raws))
	for i, raw := range raws {
		if raw[0] != '{' {
			return nil, fmt.Errorf("must hold objects with %s", strings.Join(known, ", "))
		}
		if err := json.Unmarshal(raw, &items[i]); err != nil {
			if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
				err = fmt.Errorf("has the wrong kind of value (%s) for %q in item %d", wrong.Value, wrong.Field, i+1)
			}
			return nil, err
		}
		*P(&items[i]).unknown() = joinObject(slices.DeleteFunc(splitMembers(raw), func(m member) bool {
			return slices.ContainsFunc(known, func(name string) bool { return strings.EqualFold(name, m.name) })
		}))
	}
	return items, nil
}
