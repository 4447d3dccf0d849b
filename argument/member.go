package argument

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// member is one name and value of a JSON object.
type member struct {
	name  string
	value json.RawMessage
}

func (m member) field() Field {
	f := Field{Name: m.name}
	if m.value[0] != '"' || !decodeString(m.value, &f.Value) {
		e := newEncoder()
		e.value(m.value)
		f.Value, f.JSON = e.String(), true
	}
	return f
}

// decodeString decodes a valid JSON value that should be a string.
func decodeString(data []byte, dst *string) bool {
	if data[0] != '"' || bytes.IndexByte(data, '\\') >= 0 || !utf8.Valid(data) {
		return decode(data, dst)
	}
	*dst = string(data[1 : len(data)-1])
	return true
}

// splitObject returns the members of a JSON object in their order.
func splitObject(data []byte) (members []member, ok bool) {
	if data = bytes.TrimSpace(data); !json.Valid(data) || data[0] != '{' {
		return nil, false
	}
	return splitMembers(data), true
}

// splitMembers is splitObject for what is known to be a valid object.
func splitMembers(object []byte) []member {
	values := splitValues(object)
	members := make([]member, len(values)/2)
	for i := range members {
		decodeString(values[2*i], &members[i].name)
		members[i].value = values[2*i+1]
	}
	return members
}

// splitValues returns the elements of a valid array, or the names and values of
// a valid object in turn. A json.Decoder would take several times as long.
func splitValues(data []byte) [][]byte {
	values := make([][]byte, 0, 16)
	depth, start := 0, 1
	for i := 0; i < len(data); i++ {
		c := data[i]
		switch c {
		case '"':
			for i++; data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if depth == 0 || depth == 1 && (c == ',' || c == ':') {
			if value := bytes.TrimSpace(data[start:i]); len(value) > 0 {
				values = append(values, value)
			}
			start = i + 1
		}
	}
	return values
}

func joinObject(members []member) Unknown {
	if len(members) == 0 {
		return ""
	}
	fields := make(Meta, len(members))
	for i, m := range members {
		fields[i] = Field{m.name, string(m.value), true}
	}
	object, _ := fields.MarshalJSON() // cannot fail: the values were just parsed
	return Unknown(object)
}
