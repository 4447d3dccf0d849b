package outline

import (
	"strconv"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/sdg"
)

// Targets returns a line for each of the record's SDG targets, with the words
// that matched: "SDG 7.2 Renewable energy: wind farms; solar power".
func Targets(doc *argument.Document) []string {
	if doc.SDG != nil && len(doc.SDG) == 0 {
		return []string{"No SDG target matched."}
	}
	var lines []string
	for _, tag := range doc.SDG {
		target, _ := sdg.Default().Target(tag.Target)
		lines = append(lines, Printable(Join(": ", Join(" ", "SDG", TargetID(tag), target.Title), strings.Join(tag.Terms, "; "))))
	}
	return lines
}

// TargetID returns a tag's target or, if it names only a goal, that.
func TargetID(tag argument.SDGTag) string {
	if tag.Target == "" {
		return strconv.Itoa(tag.Goal)
	}
	return tag.Target
}
