// Package xmlexport reads the XML exports: PubMed, JATS and EndNote.
//
// It has its own small parser. encoding/xml is several times slower and cannot
// go on after a damaged record. No DTD is fetched and no declared entity is
// expanded.
package xmlexport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/record"
)

// Root returns the local name of the first element in a text, or "" if the text
// does not start like XML.
func Root(head string) string {
	for {
		if head = strings.TrimSpace(head); !strings.HasPrefix(head, "<") {
			return ""
		}
		end := ">"
		switch {
		case strings.HasPrefix(head, "<!--"):
			end = "-->"
		case strings.HasPrefix(head, "<!"):
			if at := strings.IndexAny(head, "[>"); at >= 0 && head[at] == '[' {
				end = "]>"
			}
		case !strings.HasPrefix(head, "<?"):
			return local(head[1 : 1+nameSize(head[1:])])
		}
		_, head, _ = strings.Cut(head, end)
	}
}

func nameSize[T string | []byte](s T) int {
	for i := range len(s) {
		if c := s[i]; c <= ' ' || c == '>' || c == '/' || c == '<' {
			return i
		}
	}
	return len(s)
}

func local(name string) string { return name[strings.IndexByte(name, ':')+1:] }

// sets are the elements that hold the records of a file.
var sets = []string{"PubmedArticleSet", "PubmedBookArticleSet", "pmc-articleset", "records"}

// scanner cuts a stream into the elements that are records.
type scanner struct {
	in    *record.Input
	names []string

	line  int    // at the end of what was read
	buf   []byte // the open record so far
	open  string // its name, or "" between records
	start int    // its line
	outer string // the element around the records, until it ends
}

// eachElement parses each element that has one of the names, and visits it.
// The tree is reused after the visit.
func eachElement(in *record.Input, names []string, visit func(n *node, line int) error) error {
	s := scanner{in: in, names: names, line: 1}
	var t tree
	for {
		text, line, err := s.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if root, at, fault := t.parse(text); fault != nil {
			err = in.Damaged(line+strings.Count(text[:at], "\n"), fault)
		} else {
			err = visit(root, line)
		}
		if err != nil {
			return err
		}
	}
}

// readTo consumes the stream up to and including delim.
func (s *scanner) readTo(delim byte) error {
	for {
		piece, err := s.in.Text.ReadSlice(delim)
		if s.open == "" {
			s.line += bytes.Count(piece, []byte{'\n'})
		} else if s.buf = append(s.buf, piece...); len(s.buf) > record.MaxBytes {
			return record.ErrTooLarge
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// skipTo consumes a comment or CDATA section, which ends in mark, mark and ">".
func (s *scanner) skipTo(mark byte) error {
	for {
		if err := s.readTo(mark); err != nil {
			return err
		}
		if next, _ := s.in.Text.Peek(2); len(next) == 2 && next[0] == mark && next[1] == '>' {
			return nil
		}
	}
}

// take ends the open record.
func (s *scanner) take() (text string, line int) {
	text = string(s.buf)
	s.line, s.open = s.start+strings.Count(text, "\n"), ""
	return text, s.start
}

func (s *scanner) next() (text string, line int, err error) {
	for err == nil {
		if err = s.readTo('<'); err != nil {
			break
		}
		tag, _ := s.in.Text.Peek(len("/PubmedBookArticleSet>"))
		closing := len(tag) > 0 && tag[0] == '/'
		if closing {
			tag = tag[1:]
		}
		name := tag[:nameSize(tag)]
		known := slices.IndexFunc(s.names, func(want string) bool { return want == string(name) })
		switch {
		case bytes.HasPrefix(tag, []byte("!--")):
			err = s.skipTo('-')
		case bytes.HasPrefix(tag, []byte("![CDATA[")):
			err = s.skipTo(']')
		case known >= 0 && !closing:
			if s.open != "" {
				unclosed := fmt.Errorf("<%s> is not closed before the next record starts", s.open)
				s.take()
				if err := s.in.Damaged(s.start, unclosed); err != nil {
					return "", 0, err
				}
			}
			s.open, s.start, s.buf = s.names[known], s.line, append(s.buf[:0], '<')
			if err = s.readTo('>'); err == nil && bytes.HasSuffix(s.buf, []byte("/>")) {
				text, line = s.take()
				return text, line, nil
			}
		case known >= 0 && s.open == s.names[known]:
			if err = s.readTo('>'); err == nil {
				text, line = s.take()
				return text, line, nil
			}
		case known >= 0 && s.open == "":
			if err := s.in.Damaged(s.line, fmt.Errorf("</%s> ends a record whose start is missing", s.names[known])); err != nil {
				return "", 0, err
			}
		case s.open == "" && slices.Contains(sets, string(name)):
			s.outer = string(name)
			if closing || bytes.HasPrefix(tag[len(name):], []byte("/")) {
				s.outer = ""
			}
		}
	}
	switch {
	case s.open != "" && errors.Is(err, io.EOF):
		return "", 0, s.in.Fault(s.start, errors.New("the file ends inside this record, so it is cut off: download or export it again"))
	case s.open != "":
		return "", 0, s.in.Fault(s.start, err)
	case !errors.Is(err, io.EOF):
		return "", 0, s.in.Fault(s.line, err)
	case s.outer != "":
		return "", 0, s.in.Fault(s.line, fmt.Errorf("the file ends without </%s>, so it is cut off: download or export it again", s.outer))
	}
	return "", 0, io.EOF
}
