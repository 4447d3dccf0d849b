package evidence

import (
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/review"
)

// reviewColumns are in a table only if a person has checked one of its findings.
var reviewColumns = []column{
	ofNode("review", 12, asText, func(n *outline.Node) string { return string(review.VerdictOf(n.Unknown).State) }),
	ofNode("reviewer", 16, asText, func(n *outline.Node) string { return review.VerdictOf(n.Unknown).Reviewer }),
}

func isReviewed(c argument.Component) bool {
	return review.VerdictOf(c.Unknown).State != review.Unreviewed
}
