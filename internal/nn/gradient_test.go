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
	recurrent := func(cell nn.Cell, bidirectional bool, dropout float32) func(nn.Builder) layer {
		return func(b nn.Builder) layer {
			rnn := b.RNN(cell, 12, 3, bidirectional)
			rnn.StateDropout = dropout
			return func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return rnn.Apply(t, x, lengths) }
		}
	}
	layers := map[string]func(nn.Builder) layer{
		"cross-entropy":            plain(func(_ *nn.Tape, x *nn.Tensor) *nn.Tensor { return x }),
		"linear":                   func(b nn.Builder) layer { return b.Linear(12, 5).Apply },
		"layer norm":               func(b nn.Builder) layer { return b.LayerNorm(12, 1e-5).Apply },
		"batch norm":               func(b nn.Builder) layer { return b.BatchNorm(12).Apply },
		"BiLSTM":                   recurrent(nn.LSTM, true, 0),
		"LSTM with state dropout":  recurrent(nn.LSTM, false, 0.3),
		"GRU":                      recurrent(nn.GRU, false, 0),
		"BiGRU with state dropout": recurrent(nn.GRU, true, 0.3),
		"pool": func(b nn.Builder) layer {
			score := b.Linear(12, 1)
			return func(t *nn.Tape, x *nn.Tensor) *nn.Tensor {
				scores := score.Apply(t, x)
				return t.Pool(x, t.Multiply(scores, scores), lengths)
			}
		},
		"tanh":           plain((*nn.Tape).Tanh),
		"ReLU":           plain((*nn.Tape).ReLU),
		"noise":          plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Noise(x, 0.3) }),
		"locked dropout": plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.LockedDropout(x, lengths, 0.3) }),
		"GELU":           plain((*nn.Tape).GELU),
		"add":            plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Add(x, t.GELU(x)) }),
		"residual":       plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.AddDropped(x, t.GELU(x), 0.3) }),
		"multiply":       plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Multiply(x, t.GELU(x)) }),
		"concat":         plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Concat(x, t.Zeros(7, 2), t.GELU(x)) }),
		"dropout":        plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Dropout(x, 0.3) }),
		"gather":         plain(func(t *nn.Tape, x *nn.Tensor) *nn.Tensor { return t.Gather(x, []int{6, 0, -1, 6, 3}) }),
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
