package outline

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/argument"
)

// Summary accounts for every record of a run.
type Summary struct {
	// Read counts the records before any are merged. The flags and findings are
	// counted over the records that are written.
	Read, Unreadable                             int
	NoAbstract, Truncated, Retracted, NotEnglish int

	// Duplicates were removed if Merged, and are otherwise still in the output.
	Duplicates int
	Merged     bool
	// Compared, unless 0, is the number of records among which duplicates were sought.
	Compared int

	Written, Mined, NoFinding int
	Claims, Evidence, Links   int
	Models                    []string
}

// Add counts a record that is written.
func (s *Summary) Add(doc *argument.Document) {
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	s.Written++
	count(&s.NoAbstract, doc.HasFlag(argument.FlagNoAbstract))
	count(&s.Truncated, doc.HasFlag(argument.FlagTruncated))
	count(&s.Retracted, doc.HasFlag(argument.FlagRetracted))
	count(&s.NotEnglish, doc.HasFlag(argument.FlagNotEnglish))
	count(&s.Mined, doc.Components != nil)
	count(&s.NoFinding, Reason(doc) == NoFinding)
	for _, c := range doc.Components {
		count(&s.Claims, c.Type == argument.Claim)
		count(&s.Evidence, c.Type != argument.Claim)
	}
	s.Links += len(doc.Relations)
	const mostModels = 10
	if doc.Model != "" && len(s.Models) < mostModels && !slices.Contains(s.Models, doc.Model) {
		s.Models = append(s.Models, doc.Model)
	}
}

// Count is one figure of a summary.
type Count struct {
	Name string
	N    int
}

// Counts returns the figures for a table.
func (s *Summary) Counts() []Count {
	duplicates := "Duplicates, not merged"
	if s.Merged {
		duplicates = "Duplicates, merged"
	}
	return []Count{
		{"Records read", s.Read}, {"Unreadable", s.Unreadable}, {duplicates, s.Duplicates}, {"Records written", s.Written},
		{"Without abstract", s.NoAbstract}, {"Cut off", s.Truncated}, {"Retracted", s.Retracted}, {"Apparently not English", s.NotEnglish},
		{"No finding stated", s.NoFinding}, {"Claims", s.Claims}, {"Pieces of evidence", s.Evidence}, {"Links", s.Links},
	}
}

// Reading returns the sentence that ends a run.
func (s *Summary) Reading() string {
	duplicates := Plural(s.Duplicates, "duplicate")
	switch {
	case s.Merged:
		duplicates += " merged"
	case s.Compared > 0:
		duplicates += " among the first " + Number(s.Compared)
	case s.Duplicates > 0:
		duplicates += " (kept; --dedupe merges them)"
	}
	return fmt.Sprintf("Read %s: %s without abstract, %s cut off, %s retracted, %s apparently not English, %s, %s unreadable.",
		Plural(s.Read, "record"), Number(s.NoAbstract), Number(s.Truncated), Number(s.Retracted), Number(s.NotEnglish), duplicates, Number(s.Unreadable))
}

// Findings returns a sentence on what was found, or "" if nothing was mined.
func (s *Summary) Findings() string {
	if s.Mined == 0 {
		return ""
	}
	text := fmt.Sprintf("Found %s, %s of evidence and %s", Plural(s.Claims, "claim"), Plural(s.Evidence, "piece"), Plural(s.Links, "link"))
	if len(s.Models) > 0 {
		text += " with " + Printable(strings.Join(s.Models, ", "))
	}
	if s.NoFinding > 0 {
		text += "; " + NoFinding + " in " + Plural(s.NoFinding, "abstract")
	}
	return text + "."
}

// Number formats a count with commas between thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural returns "1 claim" or "2 claims".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}
