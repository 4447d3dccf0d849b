package baseline

import (
	"math/rand/v2"
	"strings"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/score"
)

// position gives a sentence its role by where it stands.
type position struct{}

func (position) examples(*text) []example                              { return nil }
func (position) loss(*nn.Tape, []example, float32, *rand.Rand) float64 { return 0 }

func (position) predict(_ *nn.Tape, x *text) (a answer) {
	for i := range x.units {
		role := score.OtherSentence
		switch n := len(x.units); {
		case 10*i >= 8*n:
			role = score.ClaimSentence
		case 10*i >= 5*n:
			role = score.EvidenceSentence
		}
		a.roles = append(a.roles, choice{role, 1})
	}
	return a
}

// encoderAlone classifies each sentence with no context.
type encoderAlone struct {
	pooler
	label *nn.Linear
}

func newEncoderAlone(p parts) network {
	return encoderAlone{newPooler(p), p.In("label").Linear(p.transformer.width, len(score.RoleLabels))}
}

func (c encoderAlone) logits(t *nn.Tape, units []*unit) *nn.Tensor {
	texts := make([][]string, len(units))
	for i, u := range units {
		texts[i] = []string{u.text}
	}
	return c.label.Apply(t, c.pool(t, texts))
}

func (c encoderAlone) examples(x *text) []example {
	return x.eachUnit(func(u *unit) bool { return u.role != unlabelled })
}

func (c encoderAlone) loss(t *nn.Tape, batch []example, weight float32, _ *rand.Rand) float64 {
	units := unitsOf(batch)
	return crossEntropy(t, c.logits(t, units), rolesOf(units), weight)
}

func (c encoderAlone) predict(t *nn.Tape, x *text) (a answer) {
	inGroups(t, x.units, func(units []*unit) { a.roles = append(a.roles, choose(c.logits(t, units))...) })
	return a
}

// droppedLSTM is a BiLSTM with Keras's dropout, on its inputs and its state alike.
type droppedLSTM struct{ *nn.RNN }

func newDroppedLSTM(b nn.Builder, in int, s Shape) droppedLSTM {
	l := droppedLSTM{b.BiLSTM(in, s.Hidden)}
	l.StateDropout = s.Dropout
	return l
}

func (l droppedLSTM) apply(t *nn.Tape, x *nn.Tensor, lengths []int) *nn.Tensor {
	return l.Apply(t, t.LockedDropout(x, lengths, l.StateDropout), lengths)
}

// contextEncoder labels the sentences of a text together, from a vector for each.
type contextEncoder struct {
	vectors func(*nn.Tape, []*unit) *nn.Tensor
	lstm    droppedLSTM
	label   *nn.Linear
}

func newContextEncoder(p parts, width int, vectors func(*nn.Tape, []*unit) *nn.Tensor) network {
	return contextEncoder{vectors, newDroppedLSTM(p.In("context"), width, p.Shape), p.In("label").Linear(2*p.Hidden, len(score.RoleLabels))}
}

func newEncoderBiLSTM(p parts) network {
	return newContextEncoder(p, p.inputWidth, func(t *nn.Tape, units []*unit) *nn.Tensor {
		x, _ := stack(t, units, p.inputWidth)
		return x
	})
}

func (c contextEncoder) logits(t *nn.Tape, batch []example) (*nn.Tensor, []*unit) {
	var units []*unit
	var lengths []int
	for _, e := range batch {
		units, lengths = append(units, e.units...), append(lengths, len(e.units))
	}
	return c.label.Apply(t, c.lstm.apply(t, c.vectors(t, units), lengths)), units
}

func (c contextEncoder) examples(x *text) []example { return x.whole(1) }

func (c contextEncoder) loss(t *nn.Tape, batch []example, weight float32, _ *rand.Rand) float64 {
	logits, units := c.logits(t, batch)
	return crossEntropy(t, logits, rolesOf(units), weight)
}

func (c contextEncoder) predict(t *nn.Tape, x *text) answer {
	logits, _ := c.logits(t, c.examples(x))
	return answer{roles: choose(logits)}
}

// embeddingsName is the table of a system that trains its own. Row 0 is for unknown words.
const embeddingsName = "embeddings"

// newBiLSTMBiLSTM pools each sentence's words by attention (Yang et al., 2016).
func newBiLSTMBiLSTM(p parts) network {
	rowOf := map[string]int{}
	for i, word := range p.words {
		rowOf[word] = 1 + i
	}
	width := 2 * p.Hidden
	table, lstm := p.In(embeddingsName).Table(1+len(p.words), p.inputWidth), newDroppedLSTM(p.In("words"), p.inputWidth, p.Shape)
	keys, query := p.In("attention.keys").Linear(width, width), p.In("attention.query").Linear(width, 1)
	return newContextEncoder(p, width, func(t *nn.Tape, units []*unit) *nn.Tensor {
		var rows, lengths []int
		for _, u := range units {
			n := min(len(u.words), p.MaxWords)
			for i := range n {
				rows = append(rows, rowOf[strings.ToLower(u.word(i))])
			}
			if n == 0 {
				rows, n = append(rows, 0), 1
			}
			lengths = append(lengths, n)
		}
		x := t.Dropout(lstm.apply(t, t.Noise(t.Gather(table, rows), p.Noise), lengths), p.WordDropout)
		return t.Pool(x, query.Apply(t, t.Tanh(keys.Apply(t, x))), lengths)
	})
}
