// Package charset turns the bytes of an export into UTF-8 with LF line ends,
// whichever of UTF-8, UTF-16, UTF-32 and Windows-1252 they were saved in.
package charset

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const bom = "\ufeff"

// Reader decodes a stream. An export rarely says how it is encoded, and its
// first accent may come late, so the choice is made byte by byte: valid UTF-8 is
// kept, and any other byte is read as Windows-1252.
type Reader struct {
	// Legacy is the first line read as Windows-1252, or 0.
	Legacy int
	// Garbled is the first line that is not plausible in Windows-1252 either, or 0.
	Garbled int

	src     io.Reader
	err     error
	raw     []byte // starts with the incomplete character that ended the last read
	out     []byte // decoded and not yet delivered
	buf     []byte
	lines   int
	afterCR bool
	last    rune // that repair decoded
	letters int  // length of the current run of Windows-1252 letters
}

// NewReader decodes r, which starts with head.
func NewReader(r io.Reader, head []byte) *Reader {
	if wide := wideEncoding(head); wide != nil {
		r = wide.NewDecoder().Reader(r)
	}
	return &Reader{src: r, raw: make([]byte, 0, 32<<10)}
}

// wideEncoding recognises UTF-16 and UTF-32 by a byte order mark or, as exports
// start in ASCII, UTF-16 by every other byte being zero.
func wideEncoding(head []byte) encoding.Encoding {
	var zeros [2]int
	head = head[:min(len(head), 512)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(head, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[1] > len(head)/4 && zeros[0] <= zeros[1]/16:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[0] > len(head)/4 && zeros[1] <= zeros[0]/16:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// Read implements [io.Reader].
func (r *Reader) Read(p []byte) (int, error) {
	for len(r.out) == 0 {
		if r.err != nil {
			return 0, r.err
		}
		r.fill()
	}
	n := copy(p, r.out)
	r.out = r.out[n:]
	return n, nil
}

func (r *Reader) fill() {
	n, err := r.src.Read(r.raw[len(r.raw):cap(r.raw)])
	r.raw, r.err = r.raw[:len(r.raw)+n], err
	whole := len(r.raw)
	for i := whole - 1; err == nil && i >= max(0, len(r.raw)-utf8.UTFMax+1); i-- {
		if utf8.RuneStart(r.raw[i]) {
			if !utf8.FullRune(r.raw[i:]) {
				whole = i
			}
			break
		}
	}
	r.buf = r.appendLines(r.buf[:0], r.raw[:whole])
	r.raw = r.raw[:copy(r.raw, r.raw[whole:])]
	r.out = r.buf
	if r.Legacy > 0 || !utf8.Valid(r.out) {
		r.out = r.repair(r.out)
	} else if len(r.out) > 0 {
		r.letters = 0
	}
	// Joining files leaves byte order marks in the middle too.
	if bytes.Contains(r.out, []byte(bom)) {
		r.out = bytes.ReplaceAll(r.out, []byte(bom), nil)
	}
	r.lines += bytes.Count(r.out, []byte{'\n'})
}

// appendLines appends src with CRLF and CR turned into LF.
func (r *Reader) appendLines(dst, src []byte) []byte {
	for len(src) > 0 {
		if r.afterCR && src[0] == '\n' {
			src = src[1:]
		}
		var line []byte
		line, src, r.afterCR = bytes.Cut(src, []byte{'\r'})
		dst = append(dst, line...)
		if r.afterCR {
			dst = append(dst, '\n')
		}
	}
	return dst
}

func (r *Reader) repair(src []byte) []byte {
	dst := make([]byte, 0, len(src)+len(src)/8)
	line := r.lines + 1
	for len(src) > 0 {
		c, size := utf8.DecodeRune(src)
		if size > 1 && r.Legacy > 0 && endsWord(r.last, src[:size]) {
			c, size = utf8.RuneError, 1
		}
		if c != utf8.RuneError || size > 1 {
			r.letters = 0
		} else {
			c = charmap.Windows1252.DecodeByte(src[0])
			if r.Legacy == 0 {
				r.Legacy = line
			}
			if src[0] >= 0xc0 {
				r.letters++
			}
			// Western words do not have three accented letters in a row; Cyrillic and CJK code pages do.
			if r.Garbled == 0 && (r.letters >= 3 || c == utf8.RuneError || c >= 0x80 && c < 0xa0) {
				r.Garbled = line
			}
		}
		if c == '\n' {
			line++
		}
		dst, src, r.last = utf8.AppendRune(dst, c), src[size:], c
	}
	return dst
}

// endsWord reports whether bytes that happen to be valid UTF-8 are more likely a
// Windows-1252 word's last letter and its punctuation, as in "café »".
func endsWord(before rune, char []byte) bool {
	if before < 'A' || before > 'z' || char[0] < 0xc9 || char[0] == 0xce || char[0] == 0xcf || char[0] == 0xe2 {
		return false
	}
	return !slices.ContainsFunc(char[1:], func(b byte) bool { return strings.IndexByte("\x85\x92\x94\x96\x97\xa0\xae\xbb", b) < 0 })
}

// Binary reports whether decoded bytes hold too many control characters to be
// text. A stray NUL or colour code does not make them so.
func Binary(head []byte) bool {
	controls := 0
	for _, b := range head {
		if b < ' ' && b != '\n' && b != '\t' && b != '\f' && b != '\r' && b != 0x1b {
			controls++
		}
	}
	return controls > 1+len(head)/40 || controls > 0 && controls*4 >= len(head)
}
