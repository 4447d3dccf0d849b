package nn_test

import (
	"testing"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/nn/nntest"
)

func TestGradientOfEveryLayer(t *testing.T) {
	type layer = func(*nn.Tape, *nn.Tensor) *nn.Tensor
	plain := func(l layer) func(nn.Builder) layer { return func(nn.Builder) layer { return l } }
	lengths := []int{4, 1, 2}
	layers := map[string]func(nn.Builder) layer{
		"cross-entropy": plain(func(_ *nn.Tape, x *nn.Tensor) *nn.Tensor { return x }),
		"linear":        func(b nn.Builder) layer { return b.Linear(12, 5).Apply },
		"layer norm":    func(b nn.Builder) layer { return b.LayerNorm(12, 1e-5).Apply },
		"BiLSTM": func(b nn.Builder) layer {
			lstm := b.BiLSTM(12, 3)
			return func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return lstm.Apply(t, x, lengths) }
		},
		"GELU":     plain((*nn.Tape).GELU),
		"add":      plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Add(x, t.GELU(x)) }),
		"residual": plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.AddDropped(x, t.GELU(x), 0.3) }),
		"multiply": plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Multiply(x, t.GELU(x)) }),
		"concat":   plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Concat(x, t.Zeros(7, 2), t.GELU(x)) }),
		"dropout":  plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Dropout(x, 0.3) }),
		"gather":   plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Gather(x, []int{6, 0, -1, 6, 3}) }),
		"mean": plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
			return t.Mean(x, []nn.Range{{From: 0, To: 3}, {From: 2, To: 7}, {From: 1, To: 1}})
		}),
		"attention":              plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Attention(x, lengths, 2, 0) }),
		"attention with dropout": plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Attention(x, lengths, 2, 0.3) }),
	}
	for name, build := range layers {
		t.Run(name, func(t *testing.T) {
			b := nn.Random(1)
			x, apply := b.In("x").Table(7, 12), build(b.In("layer"))
			params, _ := b.Params()
			nntest.Check(t, params, func(tape *nn.Tape) float64 { return nntest.Loss(tape, apply(tape, x)) })
		})
	}
}

func TestGradientOfCRF(t *testing.T) {
	b := nn.Random(1)
	x, crf := b.Table(7, 3), b.CRF(3, bio)
	params, _ := b.Params()
	nntest.Check(t, params, func(tape *nn.Tape) float64 {
		return crf.Loss(tape, x, []int{0, 1, 2, 2, 1, 1, 0}, []int{4, 1, 2}, 0.5)
	})
}

func TestGradientOfChoiceLoss(t *testing.T) {
	b := nn.Random(1)
	x := b.Table(6, 3)
	params, _ := b.Params()
	nntest.Check(t, params, func(tape *nn.Tape) float64 {
		return tape.ChoiceLoss(x, []nn.Range{{From: 0, To: 3}, {From: 3, To: 4}, {From: 4, To: 6}}, []int{1, 0, 2, 2, 0, 0}, 0.5)
	})
}

func TestGradientCrossesTapes(t *testing.T) {
	b := nn.Random(1)
	x := b.Table(3, 4)
	params, _ := b.Params()
	nntest.Check(t, params, func(tape *nn.Tape) float64 {
		var other nn.Tape
		other.Train(2)
		y := tape.GELU(x)
		borrowed := other.Borrow(y)
		loss := nntest.Loss(&other, other.GELU(borrowed))
		other.Backward()
		tape.Collect(y, borrowed)
		return loss
	})
}
