package evaluate

import (
	"math"

	"github.com/argmine/argmine/internal/score"
)

// figure is one number that can be reported.
type figure struct {
	key, group, name string
	decimals         int
	value            float64 // NaN where the counts do not define it
}

// figures lists every figure of a tally, always in the same order.
func (t *tally) figures() []figure {
	list := make([]figure, 0, 40)
	var prefix, group string
	decimals := 1
	add := func(key, name string, value float64, cases int) {
		if cases == 0 {
			value = math.NaN()
		}
		list = append(list, figure{prefix + key, group, name, decimals, value})
	}
	// occurs counts the cases that either side gives one of the classes.
	occurs := func(m *score.Confusion, classes ...int) (n int) {
		for _, class := range classes {
			c := m.Class(class)
			n += c.Gold + c.Predicted
		}
		return n
	}
	labels := func(s score.ComponentScores, m *score.Confusion) {
		add("token_macro_f1", "token macro F1", s.TokenMacro, m.Total())
		add("token_micro_f1", "token micro F1", s.TokenMicro, m.Total())
		add("claim_f1", "claim F1", s.ClaimF1, occurs(m, score.BeginClaim, score.InsideClaim))
		add("evidence_f1", "evidence F1", s.EvidenceF1, occurs(m, score.BeginEvidence, score.InsideEvidence))
	}
	links := func(c *score.RelationCounts) {
		s, m := c.Scores(), &c.Pairs
		add("macro_f1", "macro F1", s.Macro, m.Total())
		add("micro_f1", "micro F1, support and attack", s.Micro, occurs(m, score.Support, score.Attack))
		add("support_f1", "support F1", s.Support, occurs(m, score.Support))
		add("attack_f1", "attack F1", s.Attack, occurs(m, score.Attack))
		add("none_f1", "none F1", s.None, occurs(m, score.NoLink))
	}

	prefix, group = "components.", "Components"
	spans, all := t.components.Scores(), t.components.Spans
	labels(spans, &t.components.Words)
	add("span_f1", "span F1", spans.SpanF1, all.Gold+all.Predicted)
	add("exact_f1", "exact match F1", spans.ExactF1, all.Gold+all.Predicted)
	prefix, group = "components_paper.", "Components, paper protocol"
	labels(t.components.PaperScores(), &t.components.Pieces)

	prefix, group = "gold_span.", "Relations between gold spans"
	links(&t.goldSpan)
	add("paper_macro_f1", "macro F1, paper protocol", t.paperLinks.Scores().Macro, t.paperLinks.Pairs.Total())
	prefix, group = "end_to_end.", "Relations, end to end"
	links(&t.endToEnd)

	prefix, group = "roles.", "Sentence roles"
	for _, class := range []int{score.ClaimSentence, score.EvidenceSentence} {
		name, s, cases := score.RoleLabels[class], t.roles.Sentences.Class(class).PRF(), occurs(&t.roles.Sentences, class)
		add(name+"_precision", name+" precision", s.Precision, cases)
		add(name+"_recall", name+" recall", s.Recall, cases)
		add(name+"_f1", name+" F1", s.F1, cases)
	}

	prefix, group = "false_findings.", "False findings (% with a main claim)"
	add("sentences", "background, objective, method", t.nonFindings.percent(), t.nonFindings.whole)
	add("openings", "openings", t.openings.percent(), t.openings.whole)

	prefix, group, decimals = "ece.", "Expected calibration error", 3
	add("components", "components", t.spanScores.ECE(), t.spanScores.Count)
	add("relations", "relations", t.linkScores.ECE(), t.linkScores.Count)
	add("roles", "sentence roles", t.roleScores.ECE(), t.roleScores.Count)
	return list
}

func (s share) percent() float64 { return 100 * float64(s.part) / float64(s.whole) }

// catalogue has the key and name of every figure, and no values.
var catalogue = new(tally).figures()

// meanValues returns each figure's mean over tallies, which is NaN unless all define it.
func meanValues(tallies []tally) []float64 {
	values := make([]float64, len(catalogue))
	for i := range tallies {
		for f, figure := range tallies[i].figures() {
			values[f] += figure.value / float64(len(tallies))
		}
	}
	return values
}

// Matrix is a confusion matrix: Counts[gold][predicted], both in the order of Labels.
type Matrix struct {
	Key    string   `json:"key"`
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
	Counts [][]int  `json:"counts"`
}

func (t *tally) matrices() []Matrix {
	var matrices []Matrix
	add := func(key, name string, labels []string, m *score.Confusion) {
		if m.Total() == 0 {
			return
		}
		counts := make([][]int, len(labels))
		for i := range counts {
			counts[i] = m[i][:len(labels)]
		}
		matrices = append(matrices, Matrix{key, name, labels, counts})
	}
	add("words", "Words", score.WordLabels, &t.components.Words)
	add("gold_span", "Pairs of gold spans", score.LinkLabels[:score.Unmatched], &t.goldSpan.Pairs)
	add("end_to_end", "Pairs, end to end", score.LinkLabels, &t.endToEnd.Pairs)
	add("roles", "Sentences", score.RoleLabels, &t.roles.Sentences)
	return matrices
}
