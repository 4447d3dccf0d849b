package nn

import (
	"math"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/parallel"
)

// attentionHead is one head's share of one sequence's queries, keys and values,
// or of their gradients. Each is (n,size).
type attentionHead struct{ query, key, value kernel.Matrix }

// headOf picks head h of a sequence from qkv (rows,3*width).
func headOf(qkv kernel.Matrix, seq Range, h, heads int) attentionHead {
	width := qkv.Cols / 3
	part := func(i int) kernel.Matrix { return qkv.Block(seq.From, i*width+h*width/heads, seq.Len(), width/heads) }
	return attentionHead{part(0), part(1), part(2)}
}

func (a attentionHead) scale() float32 { return float32(1 / math.Sqrt(float64(a.query.Cols))) }

// weigh sets weights (n,n) to how much each position attends to each other.
func (a attentionHead) weigh(weights kernel.Matrix) {
	kernel.Mul(weights, a.query, a.key.T(), false, 1)
	scale := a.scale()
	for i := range weights.Rows {
		kernel.Softmax(weights.Row(i), scale)
	}
}

// Attend sets out (n,width) to the self-attention of one sequence qkv (n,3*width),
// outside any tape. scratch holds n*n values.
func Attend(out, qkv kernel.Matrix, heads int, scratch []float32) {
	n, size := out.Rows, out.Cols/heads
	weights := kernel.Dense(n, n, scratch)
	for h := range heads {
		head := headOf(qkv, Range{0, n}, h, heads)
		head.weigh(weights)
		kernel.Mul(out.Block(0, h*size, n, size), weights, head.value, false, 1)
	}
}

// Attention returns multi-head self-attention (rows,width) within each sequence
// of qkv (rows,3*width), with dropout on the attention weights.
func (t *Tape) Attention(qkv *Tensor, lengths []int, heads int, dropout float32) *Tensor {
	y, seqs := t.tensor(qkv.Rows, qkv.Cols/3), ranges(lengths)
	size := y.Cols / heads
	// Each sequence keeps its weights for every head, and two rows of scratch.
	saved, masks := make([]*Tensor, len(seqs)), make([]mask, len(seqs))
	for s, n := range lengths {
		saved[s], masks[s] = t.tensor(heads+2, n*n), t.newMask(dropout)
	}
	dropped := func(s, h int, weights kernel.Matrix) kernel.Matrix {
		if masks[s].rate == 0 {
			return weights
		}
		kept := saved[s].Row(heads)
		clear(kept)
		masks[s].addKept(kept, weights.Data, h*len(kept))
		return kernel.Dense(weights.Rows, weights.Cols, kept)
	}
	eachHead := func(work func(s, h int, head attentionHead, weights kernel.Matrix)) {
		parallel.For(t.threads(), len(seqs), func(s int) {
			for h := range heads {
				work(s, h, headOf(qkv.matrix(), seqs[s], h, heads), kernel.Dense(lengths[s], lengths[s], saved[s].Row(h)))
			}
		})
	}
	eachHead(func(s, h int, head attentionHead, weights kernel.Matrix) {
		head.weigh(weights)
		kernel.Mul(y.matrix().Block(seqs[s].From, h*size, lengths[s], size), dropped(s, h, weights), head.value, false, 1)
	})
	t.onBackward(y, func(dy []float32) {
		dqkv := qkv.shaped(t.grad(qkv))
		eachHead(func(s, h int, head attentionHead, weights kernel.Matrix) {
			n := lengths[s]
			grad, dOut := headOf(dqkv, seqs[s], h, heads), y.shaped(dy).Block(seqs[s].From, h*size, n, size)
			kernel.Mul(grad.value, dropped(s, h, weights).T(), dOut, true, 1)
			dScores := kernel.Dense(n, n, saved[s].Row(heads+1))
			kernel.Mul(dScores, dOut, head.value.T(), false, 1)
			dScores = dropped(s, h, dScores)
			softmaxBackward(dScores, weights, head.scale())
			kernel.Mul(grad.query, dScores, head.key, true, 1)
			kernel.Mul(grad.key, dScores.T(), head.query, true, 1)
		})
	}, qkv)
	return y
}

// softmaxBackward turns the gradient of p = softmax(scale*x) into that of x, in place.
func softmaxBackward(grad, p kernel.Matrix, scale float32) {
	for i := range p.Rows {
		g := grad.Row(i)
		mean := kernel.Dot(g, p.Row(i))
		for j, v := range p.Row(i) {
			g[j] = scale * v * (g[j] - mean)
		}
	}
}
