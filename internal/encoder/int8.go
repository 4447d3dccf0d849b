package encoder

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/weights"
)

// Int8 is an encoder for inference whose linear layers run in int8. Inputs are
// quantised row by row, so a sequence's result does not depend on its neighbours.
// It is safe for concurrent use.
type Int8 struct {
	config            Config
	words             []int8
	wordScales        []float32
	positions, second *nn.Tensor
	norm              *nn.LayerNorm
	layers            []int8Layer
}

type int8Layer struct {
	qkv, attentionOut, expand, contract *kernel.Int8Weights
	attentionNorm, outputNorm           *nn.LayerNorm
}

// NewInt8 packs an encoder of a valid shape from stored weights.
func NewInt8(c Config, set weights.Set) (*Int8, error) {
	b := nn.Load(set.Float)
	e := &Int8{
		config:    c,
		positions: b.In(namePositions).Table(c.Positions, c.Width),
		second:    c.secondType(b),
		norm:      b.In(nameNorm).LayerNorm(c.Width, c.NormEps),
		layers:    make([]int8Layer, c.Layers),
	}
	errs := make([]error, c.Layers+2)
	_, errs[0] = b.Params()
	e.words, e.wordScales, errs[1] = set.Int8(nameWords+".weight", c.Vocabulary, c.Width)
	parallel.For(runtime.GOMAXPROCS(0), c.Layers, func(i int) { e.layers[i], errs[2+i] = newInt8Layer(c, set, i) })
	return e, cmp.Or(errs...)
}

func newInt8Layer(c Config, set weights.Set, i int) (int8Layer, error) {
	var failed error
	linear := func(part string, in, out int) *kernel.Int8Weights {
		packed, err := set.Linear(layerName(i, part), in, out)
		failed = cmp.Or(failed, err)
		return packed
	}
	b := nn.Load(set.Float)
	l := int8Layer{
		qkv:           linear(nameQKV, c.Width, 3*c.Width),
		attentionOut:  linear(nameAttentionOut, c.Width, c.Width),
		attentionNorm: b.In(layerName(i, nameAttentionNorm)).LayerNorm(c.Width, c.NormEps),
		expand:        linear(nameExpand, c.Width, c.Intermediate),
		contract:      linear(nameContract, c.Intermediate, c.Width),
		outputNorm:    b.In(layerName(i, nameOutputNorm)).LayerNorm(c.Width, c.NormEps),
	}
	_, err := b.Params()
	return l, cmp.Or(failed, err)
}

// groupRows is about how many pieces go through all the layers together: enough
// to pay for reading the weights, and few enough for their states to stay in L2.
const groupRows = 96

// scratch is the working memory for one group of sequences.
type scratch struct {
	inputs                kernel.Int8Inputs
	wide, narrow, weights []float32
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func matrix(buffer *[]float32, rows, cols int) kernel.Matrix {
	*buffer = slices.Grow((*buffer)[:0], rows*cols)[:rows*cols]
	return kernel.Dense(rows, cols, *buffer)
}

// Encode is [Encoder.Encode] on one core, with no gradient and no blanked pieces.
func (e *Int8) Encode(t *nn.Tape, ids []int32, lengths []int) *nn.Tensor {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	hidden := t.Zeros(len(ids), e.config.Width)
	for from := 0; len(lengths) > 0; {
		count, rows := 1, lengths[0]
		for ; count < len(lengths) && rows+lengths[count]/2 < groupRows; count++ {
			rows += lengths[count]
		}
		x := kernel.Dense(rows, hidden.Cols, hidden.Data[from*hidden.Cols:])
		e.embed(x, ids[from:], lengths[:count])
		for i := range e.layers {
			e.applyLayer(&e.layers[i], x, lengths[:count], s)
		}
		from, lengths = from+rows, lengths[count:]
	}
	return hidden
}

func (e *Int8) embed(x kernel.Matrix, ids []int32, lengths []int) {
	i := 0
	for _, n := range lengths {
		second := e.config.secondText(ids[i : i+n])
		for position := range n {
			row, id := x.Row(i), int(ids[i])
			weights.Dequantize(row, e.words[id*x.Cols:], e.wordScales[id])
			kernel.Axpy(row, 1, e.positions.Row(position))
			if position >= second {
				kernel.Axpy(row, 1, e.second.Data)
			}
			e.norm.Row(row, row)
			i++
		}
	}
}

// applyLayer transforms x in place.
func (e *Int8) applyLayer(l *int8Layer, x kernel.Matrix, lengths []int, s *scratch) {
	linear := func(out, in kernel.Matrix, w *kernel.Int8Weights) {
		s.inputs.Set(in)
		kernel.MulInt8(out, &s.inputs, w)
	}
	addAndNorm := func(change kernel.Matrix, norm *nn.LayerNorm) {
		for i := range x.Rows {
			kernel.Axpy(x.Row(i), 1, change.Row(i))
			norm.Row(x.Row(i), x.Row(i))
		}
	}
	qkv, narrow := matrix(&s.wide, x.Rows, 3*x.Cols), matrix(&s.narrow, x.Rows, x.Cols)
	linear(qkv, x, l.qkv)
	from := 0
	for _, n := range lengths {
		nn.Attend(narrow.Block(from, 0, n, x.Cols), qkv.Block(from, 0, n, qkv.Cols), e.config.Heads, matrix(&s.weights, n, n).Data)
		from += n
	}
	linear(narrow, narrow, l.attentionOut)
	addAndNorm(narrow, l.attentionNorm)

	expanded := matrix(&s.wide, x.Rows, e.config.Intermediate)
	linear(expanded, x, l.expand)
	kernel.GELU(expanded.Data, expanded.Data)
	linear(narrow, expanded, l.contract)
	addAndNorm(narrow, l.outputNorm)
}
