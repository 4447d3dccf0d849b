package score

import "github.com/argmine/argmine/argument"

// The roles of a sentence, as indexes of a [Confusion].
const (
	OtherSentence = iota
	EvidenceSentence
	ClaimSentence
)

// RoleLabels names the classes of [RoleCounts.Sentences].
var RoleLabels = []string{"none", "evidence", "claim"}

// roleClass maps a role to its index in RoleLabels; no role is "none".
var roleClass = map[argument.Role]int{argument.RoleEvidence: EvidenceSentence, argument.RoleClaim: ClaimSentence}

// RoleCounts is the record of the sentence roles in some texts.
type RoleCounts struct{ Sentences Confusion }

// RoleScores are the figures for sentence roles.
type RoleScores struct{ Claim, Evidence PRF }

// Roles scores the predicted roles of all texts together.
func Roles(gold, pred []argument.Document) RoleScores {
	var total RoleCounts
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		counts := CountRoles(gold, pred)
		total.Add(&counts)
	})
	return total.Scores()
}

// PredictedRoles returns the prediction for each gold sentence. Where the two
// are split differently, that is the predicted sentence which overlaps it most.
// A sentence with no prediction has the role "none".
func PredictedRoles(gold, pred *argument.Document) []argument.Sentence {
	found := make([]argument.Sentence, len(gold.Sentences))
	for i, g := range gold.Sentences {
		if i < len(pred.Sentences) && pred.Sentences[i].Start == g.Start && pred.Sentences[i].End == g.End {
			found[i] = pred.Sentences[i]
		} else {
			most := 0
			for _, p := range pred.Sentences {
				if shared := min(g.End, p.End) - max(g.Start, p.Start); shared > most {
					most, found[i] = shared, p
				}
			}
		}
		if found[i].Role == "" {
			found[i].Role = argument.RoleNone
		}
	}
	return found
}

// CountRoles compares the roles of one text. Every gold sentence with a role is
// scored, be it a title, a heading or empty.
func CountRoles(gold, pred *argument.Document) RoleCounts {
	var c RoleCounts
	for i, p := range PredictedRoles(gold, pred) {
		if want := gold.Sentences[i].Role; want != "" {
			c.Sentences[roleClass[want]][roleClass[p.Role]]++
		}
	}
	return c
}

// Add adds o to c.
func (c *RoleCounts) Add(o *RoleCounts) { c.Sentences.Add(&o.Sentences) }

// Scores returns the figures.
func (c *RoleCounts) Scores() RoleScores {
	return RoleScores{
		Claim:    c.Sentences.Class(ClaimSentence).PRF(),
		Evidence: c.Sentences.Class(EvidenceSentence).PRF(),
	}
}
