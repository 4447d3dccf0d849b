package outline

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Wrap breaks s into lines of at most width columns, at spaces where it can. A
// width of 0 gives one line. There is always at least one.
func Wrap(s string, width int) []string {
	if width <= 0 {
		return []string{s}
	}
	var lines []string
	var line strings.Builder
	used := 0
	breakLine := func() {
		lines, used = append(lines, line.String()), 0
		line.Reset()
	}
	for _, word := range words(s, width) {
		size := columns(word)
		if used > 0 && used+1+size > width {
			breakLine()
		} else if used > 0 {
			line.WriteByte(' ')
			used++
		}
		if size <= width {
			line.WriteString(word)
			used += size
			continue
		}
		for letters := uniseg.NewGraphemes(word); letters.Next(); used += letters.Width() {
			if used > 0 && used+letters.Width() > width {
				breakLine()
			}
			line.WriteString(letters.Str())
		}
	}
	return append(lines, line.String())
}

// words keeps "P = 0.31" together, where it fits on a line.
func words(s string, width int) []string {
	var list []string
	glued := false
	for word := range strings.FieldsSeq(s) {
		sign := strings.Trim(word, "=<>≤≥±") == ""
		if n := len(list); n > 0 && (sign || glued) && len(list[n-1])+1+len(word) <= width/2 {
			list[n-1] += " " + word
		} else {
			list = append(list, word)
		}
		glued = sign
	}
	return list
}

func columns(word string) int {
	for i := range len(word) {
		if word[i] >= 0x80 {
			return uniseg.StringWidth(word)
		}
	}
	return len(word)
}
