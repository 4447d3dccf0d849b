package argument

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
)

// Schema is the version of the record that this package writes, and the newest
// that it reads.
const Schema = 1

// MarshalJSON implements [json.Marshaler].
func (d Document) MarshalJSON() ([]byte, error) {
	e := newEncoder()
	e.document(&d)
	return e.Bytes(), e.err
}

// encoder builds JSON piece by piece and keeps the first error.
type encoder struct {
	bytes.Buffer
	json *json.Encoder
	err  error
}

func newEncoder() *encoder {
	e := new(encoder)
	e.json = json.NewEncoder(&e.Buffer)
	e.json.SetEscapeHTML(false) // "p < 0.05" stays legible
	return e
}

func (e *encoder) value(v any) {
	if e.err == nil {
		e.err = e.json.Encode(v)
	}
	e.unwrite()
}

// unwrite takes back the last byte: a line end, or a brace to reopen an object.
func (e *encoder) unwrite() {
	if e.err == nil {
		e.Truncate(e.Len() - 1)
	}
}

// extend adds members to the non-empty object that was just written.
func (e *encoder) extend(members Unknown) {
	if members == "" || e.err != nil {
		return
	}
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(members)) != nil || !strings.HasPrefix(compact.String(), "{") {
		e.err = errors.New("an Unknown is not a JSON object")
	} else if compact.Len() > len("{}") {
		e.unwrite()
		e.WriteByte(',')
		e.Write(compact.Bytes()[1:])
	}
}

func (e *encoder) document(d *Document) {
	type plain Document // without MarshalJSON
	head := struct {
		Schema int `json:"schema"`
		plain
	}{Schema, plain(*d)}
	head.Sections, head.Sentences, head.Components, head.Relations, head.Model = nil, nil, nil, nil, ""
	head.SDG = nil
	e.value(&head)
	e.unwrite()
	encodeItems(e, "sections", d.Sections)
	encodeItems(e, "sentences", d.Sentences)
	encodeItems(e, "components", d.Components)
	encodeItems(e, "relations", d.Relations)
	if d.Model != "" {
		e.WriteString(`,"model":`)
		e.value(d.Model)
	}
	encodeItems(e, "sdg", d.SDG)
	e.WriteByte('}')
	e.extend(d.Unknown)
}

// item is a pointer to an element of one of a document's arrays of objects.
type item[T any] interface {
	*T
	unknown() *Unknown
}

func (s *Section) unknown() *Unknown   { return &s.Unknown }
func (s *Sentence) unknown() *Unknown  { return &s.Unknown }
func (c *Component) unknown() *Unknown { return &c.Unknown }
func (r *Relation) unknown() *Unknown  { return &r.Unknown }
func (t *SDGTag) unknown() *Unknown    { return &t.Unknown }

func encodeItems[T any, P item[T]](e *encoder, name string, items []T) {
	if items == nil {
		return
	}
	e.WriteString(`,"` + name + `":[`)
	for i := range items {
		if i > 0 {
			e.WriteByte(',')
		}
		e.value(&items[i])
		e.extend(*P(&items[i]).unknown())
	}
	e.WriteByte(']')
}
