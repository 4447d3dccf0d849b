package encoder

import (
	"slices"

	"github.com/argmine/argmine/internal/nn"
)

// Runner is an [Encoder] or an [Int8].
type Runner interface {
	Encode(t *nn.Tape, ids []int32, lengths []int) *nn.Tensor
}

// Encoder is a transformer encoder in float32.
type Encoder struct {
	config                   Config
	words, positions, second *nn.Tensor
	norm                     *nn.LayerNorm
	layers                   []layer

	// Dropout is the rate in training, for hidden states and attention alike.
	Dropout float32
}

type layer struct {
	qkv, attentionOut, expand, contract *nn.Linear
	attentionNorm, outputNorm           *nn.LayerNorm
}

// New makes an encoder of a valid shape with the parameters that b gives.
func New(c Config, b nn.Builder) *Encoder {
	e := &Encoder{
		config:    c,
		words:     b.In(nameWords).Table(c.Vocabulary, c.Width),
		positions: b.In(namePositions).Table(c.Positions, c.Width),
		second:    c.secondType(b),
		norm:      b.In(nameNorm).LayerNorm(c.Width, c.NormEps),
	}
	for i := range c.Layers {
		in := func(part string) nn.Builder { return b.In(layerName(i, part)) }
		e.layers = append(e.layers, layer{
			qkv:           in(nameQKV).Linear(c.Width, 3*c.Width),
			attentionOut:  in(nameAttentionOut).Linear(c.Width, c.Width),
			attentionNorm: in(nameAttentionNorm).LayerNorm(c.Width, c.NormEps),
			expand:        in(nameExpand).Linear(c.Width, c.Intermediate),
			contract:      in(nameContract).Linear(c.Intermediate, c.Width),
			outputNorm:    in(nameOutputNorm).LayerNorm(c.Width, c.NormEps),
		})
	}
	return e
}

// Encode returns the last hidden states (len(ids),width) of sequences that lie one
// after another in ids, none longer than the encoder's positions. A negative id
// stands for a piece that is blanked out.
func (e *Encoder) Encode(t *nn.Tape, ids []int32, lengths []int) *nn.Tensor {
	words, positions := make([]int, len(ids)), make([]int, 0, len(ids))
	for i, id := range ids {
		words[i] = int(id)
	}
	for _, n := range lengths {
		for i := range n {
			positions = append(positions, i)
		}
	}
	x := t.Add(t.Gather(e.words, words), t.Gather(e.positions, positions))
	if e.second != nil {
		x = t.Add(x, t.Gather(e.second, e.secondRows(ids, lengths)))
	}
	x = t.Dropout(e.norm.Apply(t, x), e.Dropout)
	for _, l := range e.layers {
		attended := l.attentionOut.Apply(t, t.Attention(l.qkv.Apply(t, x), lengths, e.config.Heads, e.Dropout))
		x = l.attentionNorm.Apply(t, t.AddDropped(x, attended, e.Dropout))
		fed := l.contract.Apply(t, t.GELU(l.expand.Apply(t, x)))
		x = l.outputNorm.Apply(t, t.AddDropped(x, fed, e.Dropout))
	}
	return x
}

// secondRows returns each piece's row in the table of the second token type, or -1 in a first text.
func (e *Encoder) secondRows(ids []int32, lengths []int) []int {
	rows, from := slices.Repeat([]int{-1}, len(ids)), 0
	for _, n := range lengths {
		clear(rows[from+e.config.secondText(ids[from:from+n]) : from+n])
		from += n
	}
	return rows
}

// Hidden returns the last hidden states (len(ids),width) of one sequence.
func (e *Encoder) Hidden(ids []int32) []float32 {
	return slices.Clone(e.Encode(new(nn.Tape), ids, []int{len(ids)}).Data)
}
