package export

import (
	"fmt"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/text"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/review"
)

// WriteAnswer writes the hits of a search for people, in rank order.
func WriteAnswer(w io.Writer, hits []library.Hit, opts text.Options) error {
	var b strings.Builder
	// say writes a paragraph whose later lines hang beneath the end of lead.
	say := func(lead, style, s string) {
		width := 0
		if opts.Width > 0 {
			width = max(opts.Width-len(lead), 20)
		}
		for _, line := range outline.Wrap(outline.Printable(s), width) {
			if opts.Colour && style != "" {
				line = "\x1b[" + style + "m" + line + "\x1b[0m"
			}
			b.WriteString(lead + line + "\n")
			lead = strings.Repeat(" ", len(lead))
		}
	}
	const bold, faint = "1", "2"
	for i, hit := range hits {
		rank := fmt.Sprintf("%2d. ", i+1)
		indent := strings.Repeat(" ", len(rank))
		standing := ""
		if hit.Finding == nil {
			say(rank, "", "("+hit.Reason+")")
		} else {
			say(rank, bold, hit.Finding.Text)
			standing = outline.Join(" ", hit.Finding.Kind, outline.Score(hit.Finding.Score), verdict(hit.Finding.Verdict))
		}
		for _, e := range hit.Evidence {
			verb := "supported by: "
			if e.Relation == argument.Attack {
				verb = "attacked by:  "
			}
			if e.Target != hit.Finding.Label {
				verb = "  its evidence is " + verb
			}
			say(indent+verb, "", e.Text)
		}
		say(indent, "", hit.Title.Text)
		targets := make([]string, len(hit.SDG))
		for i, tag := range hit.SDG {
			targets[i] = tag.Target
		}
		say(indent, faint, outline.Join(" · ", strings.ToUpper(strings.Join(hit.Flags, ", ")), hit.Citation, labelled("PMID ", hit.PMID),
			labelled("https://doi.org/", hit.DOI), labelled("SDG ", strings.Join(targets, ", ")), standing, fmt.Sprint("record ", hit.Record)))
		b.WriteByte('\n')
	}
	if len(hits) > 0 {
		say("", faint, outline.SupportNote)
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}

func verdict(v review.Verdict) string {
	if v.State == review.Unreviewed {
		return ""
	}
	return string(v.State) + labelled(" by ", v.Reviewer)
}
