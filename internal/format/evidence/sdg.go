package evidence

import (
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
)

// sdgColumns are in a table only if some record has been tagged.
var sdgColumns = []column{
	// The prefix keeps a spreadsheet from reading 8.10 as the number 8.1, or as a date.
	ofRecord("sdg_targets", 22, asText, func(d *argument.Document) string {
		ids := make([]string, len(d.SDG))
		for i, tag := range d.SDG {
			ids[i] = "SDG " + outline.TargetID(tag)
		}
		return list(ids)
	}),
	ofRecord("sdg_terms", 60, asText, func(d *argument.Document) string {
		if len(d.SDG) == 0 {
			return ""
		}
		return strings.Join(outline.Targets(d), "\n")
	}),
}
