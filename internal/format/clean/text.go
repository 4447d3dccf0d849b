package clean

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Line returns s as one line of plain text.
func Line(s string) string { return Spaces(StripMarkup(s)) }

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Spaces trims s, turns each run of white space into one space, drops control
// and invisible characters, and composes accents (NFC).
func Spaces(s string) string {
	s = strings.TrimSpace(s)
	if isTidy(s) {
		return s
	}
	if strings.Contains(s, "\x1b") {
		s = colourCode.ReplaceAllString(s, "")
	}
	b := make([]byte, 0, len(s))
	space, ascii := false, true
	for i := 0; i < len(s); {
		end := i
		for end < len(s) && (isGraphic(s[end]) || s[end] == ' ' && end > i && end+1 < len(s) && isGraphic(s[end+1])) {
			end++
		}
		if end == i {
			r, size := utf8.DecodeRuneInString(s[i:])
			if end += size; unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u00ad' || r == '\u200b' || r == '\ufeff' {
				space, i = space || unicode.IsSpace(r), end
				continue
			}
			ascii = false
		}
		if space && len(b) > 0 {
			b = append(b, ' ')
		}
		b, i, space = append(b, s[i:end]...), end, false
	}
	if !ascii {
		b = norm.NFC.Bytes(b)
	}
	return string(b)
}

func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }

// isTidy reports whether s is printable ASCII with single spaces, as most values are.
func isTidy(s string) bool {
	for i := range len(s) {
		if s[i]-' ' > '~'-' ' {
			return false
		}
	}
	return !strings.Contains(s, "  ")
}

// Abstract cleans an abstract and cuts it at its heading elements. It returns
// nothing for a stand-in such as "[No abstract available]".
func Abstract(s string) []Part {
	var parts []Part
	for _, p := range splitMarkup(s) {
		p = Part{Label(p.Label), paragraphs(p.Text)}
		if p.Text != "" {
			parts = append(parts, p)
		}
	}
	if len(parts) == 1 && Missing(parts[0].Text) {
		return nil
	}
	return parts
}

// Label cleans a heading. One that only says "Abstract" labels nothing.
func Label(s string) string {
	s = strings.TrimRight(Spaces(s), " :.")
	if strings.EqualFold(s, "abstract") || strings.EqualFold(s, "unlabelled") {
		return ""
	}
	return s
}

// paragraphs puts s on one line, except for the breaks that alone mark the end
// of a heading or of a paragraph with no full stop.
func paragraphs(s string) string {
	if !strings.Contains(s, "\n") {
		return Spaces(s)
	}
	var b strings.Builder
	blank, heading, stopped := false, false, true
	for line := range strings.SplitSeq(s, "\n") {
		if line = Spaces(line); line == "" {
			blank = true
			continue
		}
		first, _ := utf8.DecodeRuneInString(line)
		switch {
		case b.Len() == 0:
		case !stopped && !unicode.IsLower(first) && (blank || heading):
			b.WriteString("\n\n")
			stopped = true
		default:
			b.WriteByte(' ')
		}
		b.WriteString(line)
		heading = stopped && unicode.IsUpper(first) && strings.Count(line, " ") < 3 && !strings.ContainsAny(line, ",;(0123456789")
		blank, stopped = false, strings.IndexByte(".?!:", line[len(line)-1]) >= 0
	}
	return b.String()
}

var standIns = map[string]bool{
	"": true, "na": true, "n/a": true, "#n/a": true, "nan": true, "null": true, "none": true, "undefined": true,
	"no abstract": true, "no abstract available": true, "no abstract is available": true, "abstract not available": true,
	"not available": true, "abstract unavailable": true, "no abstract provided": true, "no abstract found": true,
	"no abstract is available for this article": true, "this article has no abstract": true,
}

// Missing reports whether s is empty or stands for a missing value, as "NA" does.
func Missing(s string) bool {
	return len(s) < 50 && standIns[strings.ToLower(strings.Trim(s, " []().-"))]
}
