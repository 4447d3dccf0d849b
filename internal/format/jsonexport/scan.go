// Package jsonexport reads JSON and JSON Lines: argmine's own records, and
// those of OpenAlex, Europe PMC, Crossref, Semantic Scholar and CSL, bare or in
// the envelope that their service puts around them.
package jsonexport

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

var jsonStart = regexp.MustCompile(`^\s*(?:\[\s*)?\{\s*(?:"|\}|'\w+'\s*:)|^\s*\[\s*\]\s*$`)

// Is reports whether a text starts like JSON. A translated title, as in "[Ferns]", does not.
func Is(head string) bool { return jsonStart.MatchString(head[:min(len(head), 4096)]) }

// isLines reports whether a text has one value a line, even if the first is damaged.
func isLines(head string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(head), "\n")
	first = strings.TrimSpace(first)
	inList := strings.HasSuffix(first, "[") || strings.HasSuffix(first, "},")
	return strings.HasPrefix(first, "{") && (json.Valid([]byte(first)) || !inList && strings.HasPrefix(strings.TrimLeft(rest, "\n"), "{"))
}

// Read reads a file that starts with head.
func Read(in *record.Input, head string) error {
	s := scanner{in: in, r: in.Text, line: 1}
	// A value may be far longer than a record, so none is held whole until the
	// file is known to have one on each line. Lines make a damaged one harmless.
	for lines := isLines(head); !lines; {
		c, err := s.peek()
		if errors.Is(err, io.EOF) {
			return nil
		}
		start := s.line
		if err := s.top(); err != nil {
			return s.fault(err)
		}
		if next, _ := in.Text.Peek(1); c == '{' && s.line == start && string(next) == "\n" {
			lines = true
		}
	}
	before, buffer := s.line-1, bufio.NewReader(nil)
	return in.EachLine(func(line string) error {
		buffer.Reset(strings.NewReader(strings.TrimRight(line, ", \t")))
		s = scanner{in: in, r: buffer, line: before + in.Line(), buf: s.buf}
		for _, err := s.peek(); err == nil; _, err = s.peek() {
			if err := s.top(); errors.Is(err, record.ErrStop) {
				return err
			} else if err != nil {
				return in.Damaged(s.line, describe(err, "line"))
			}
		}
		return nil
	})
}

// scanner finds where values end, and leaves checking them to encoding/json.
// Unlike a json.Decoder, it can go on after an invalid one.
type scanner struct {
	in   *record.Input
	r    *bufio.Reader
	line int
	from int // the line on which the current record starts
	buf  []byte
}

func describe(err error, unit string) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s ends inside a JSON value, so it is cut off or a bracket is missing", unit)
	}
	return err
}

func (s *scanner) fault(err error) error {
	if errors.Is(err, record.ErrStop) {
		return err
	}
	return s.in.Fault(max(s.from, 1), describe(err, "file"))
}

// peek returns the next byte that is not white space.
func (s *scanner) peek() (byte, error) {
	for {
		c, err := s.r.ReadByte()
		if c == '\n' {
			s.line++
		}
		if err != nil {
			return 0, err
		}
		if c > ' ' {
			return c, s.r.UnreadByte()
		}
	}
}

// more moves to the next element or member, and reports whether there is one.
func (s *scanner) more(closer byte) (bool, error) {
	for {
		c, err := s.peek()
		if err != nil || c != ',' && c != closer {
			return err == nil, err
		}
		if _, err := s.r.Discard(1); err != nil || c == closer {
			return false, err
		}
	}
}

// value appends the next value to buf.
func (s *scanner) value() error {
	if _, err := s.peek(); err != nil {
		return err
	}
	depth, quoted, escaped := 0, false, false
	for start := len(s.buf); ; {
		c, err := s.r.ReadByte()
		switch {
		case err != nil:
			return err
		case len(s.buf) > record.MaxBytes:
			return record.ErrTooLarge
		case depth > record.MaxDepth:
			return record.ErrTooDeep
		case depth == 0 && !quoted && len(s.buf) > start && (c <= ' ' || c == ',' || c == '}' || c == ']'):
			return s.r.UnreadByte()
		}
		s.buf = append(s.buf, c)
		switch {
		case c == '\n': // no string holds one, so a lost quote does no harm beyond its line
			s.line++
			quoted, escaped = false, false
			continue
		case escaped:
			escaped = false
			continue
		case c == '"':
			quoted = !quoted
		case quoted:
			escaped = c == '\\'
			continue
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		default:
			continue
		}
		if depth <= 0 && !quoted {
			return nil
		}
	}
}

// top reads an array of records, an envelope or a record.
func (s *scanner) top() error {
	s.from, s.buf = s.line, s.buf[:0]
	switch c, _ := s.peek(); c {
	case '[':
		return s.array()
	case '{':
		return s.object(0)
	default:
		rest, _ := s.r.Peek(min(30, s.r.Buffered()))
		return fmt.Errorf("expected a JSON object at %q", rest)
	}
}

func (s *scanner) array() error {
	_, _ = s.r.Discard(1) // the bracket that was peeked
	for {
		if more, err := s.more(']'); !more {
			return err
		}
		s.from, s.buf = s.line, s.buf[:0]
		if err := s.value(); err != nil {
			return err
		}
		if err := emit(s.in, s.buf, s.from); err != nil {
			return err
		}
	}
}

// Keys that lead to an envelope's records, and keys that only a record has.
var (
	listKeys    = []string{"results", "result", "items", "data", "records", "papers", "works", "articles", "documents"}
	wrapperKeys = []string{"message", "resultlist", "response"}
	recordKeys  = []string{"schema", "id", "text", "abstract", "title", "doi", "pmid"}
)

// object streams the records inside an envelope, or else emits the object itself.
func (s *scanner) object(depth int) error {
	_, _ = s.r.Discard(1) // the brace that was peeked
	s.buf = append(s.buf[:0], '{')
	line, envelope, isRecord := s.line, false, false
	for {
		more, err := s.more('}')
		if err != nil {
			return err
		}
		if !more {
			break
		}
		if len(s.buf) > 1 {
			s.buf = append(s.buf, ',')
		}
		start := len(s.buf)
		if err := s.value(); err != nil {
			return err
		}
		key := strings.ToLower(strings.Trim(string(s.buf[start:]), `"`))
		if c, err := s.peek(); err != nil {
			return err
		} else if c != ':' {
			s.from = s.line
			return fmt.Errorf("invalid JSON: expected a key in double quotes and a colon at %.30q", s.buf[start:])
		}
		_, _ = s.r.Discard(1)
		s.buf = append(s.buf, ':')
		isRecord = isRecord || slices.Contains(recordKeys, key)
		switch c, _ := s.peek(); {
		case !isRecord && c == '[' && slices.Contains(listKeys, key) && s.holdsObjects():
			envelope, err = true, s.array()
		case !isRecord && c == '{' && slices.Contains(wrapperKeys, key) && depth < 3:
			envelope, err = true, s.object(depth+1)
		default:
			err = s.value()
		}
		if err != nil {
			return err
		}
	}
	if envelope {
		return nil
	}
	return emit(s.in, append(s.buf, '}'), line)
}

// holdsObjects reports whether the array that comes next is empty or starts with an object.
func (s *scanner) holdsObjects() bool {
	for n := 2; ; n++ {
		next, err := s.r.Peek(n)
		if err != nil || next[n-1] > ' ' {
			return err == nil && (next[n-1] == '{' || next[n-1] == ']')
		}
	}
}
