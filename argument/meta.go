package argument

import (
	"encoding/json"
	"errors"
)

// Meta holds the input's other columns, in their order. In JSON it is an object.
type Meta []Field

// Field is one of the input's other columns.
type Field struct {
	Name  string
	Value string
	// JSON marks a Value that is the source of a JSON number, array or the like.
	JSON bool
}

// Get returns the value of the named field, or "".
func (m Meta) Get(name string) string {
	for _, f := range m {
		if f.Name == name {
			return f.Value
		}
	}
	return ""
}

// MarshalJSON implements [json.Marshaler].
func (m Meta) MarshalJSON() ([]byte, error) {
	e := newEncoder()
	e.WriteByte('{')
	for i, f := range m {
		if i > 0 {
			e.WriteByte(',')
		}
		e.value(f.Name)
		e.WriteByte(':')
		if f.JSON {
			e.value(json.RawMessage(f.Value))
		} else {
			e.value(f.Value)
		}
	}
	e.WriteByte('}')
	return e.Bytes(), e.err
}

// UnmarshalJSON implements [json.Unmarshaler].
func (m *Meta) UnmarshalJSON(data []byte) error {
	if string(data) == "null" {
		return nil
	}
	members, ok := splitObject(data)
	if !ok {
		return errors.New("not an object")
	}
	*m = make(Meta, len(members))
	for i, member := range members {
		(*m)[i] = member.field()
	}
	return nil
}
