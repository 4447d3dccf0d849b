package nn

import (
	"math"
	"slices"

	"github.com/argmine/argmine/internal/kernel"
)

// CrossEntropy returns the sum of -weights*log(softmax(logits)) over all rows and
// classes, and seeds its gradient. weights has the shape of logits, so a row can
// hold one weighted class, a distribution, or zeros where there is no label.
func (t *Tape) CrossEntropy(logits, weights *Tensor) float64 {
	var loss float64
	grad, p := logits.shaped(t.grad(logits)), t.tensor(1, logits.Cols).Data
	for i := range logits.Rows {
		row := logits.Row(i)
		copy(p, row)
		kernel.Softmax(p, 1)
		logTotal := float64(slices.Max(row)) - math.Log(float64(slices.Max(p)))
		var total float32
		for j, w := range weights.Row(i) {
			loss += float64(w) * (logTotal - float64(row[j]))
			total += w
		}
		kernel.Axpy(grad.Row(i), total, p)
		kernel.Axpy(grad.Row(i), -1, weights.Row(i))
	}
	return loss
}

// ChoiceLoss treats each group of rows as one choice: of a row and one of its
// classes above zero, scored against that row's class zero, or of nothing, which
// scores zero. labels has the class of each row; several above zero in a group
// share it equally. It returns weight times the sum of the groups'
// cross-entropies, and seeds its gradient.
func (t *Tape) ChoiceLoss(logits *Tensor, groups []Range, labels []int, weight float32) float64 {
	var loss float64
	grad, classes := logits.shaped(t.grad(logits)), logits.Cols-1
	for _, g := range groups {
		options := t.Zeros(1, 1+g.Len()*classes)
		targets := t.Zeros(1, options.Cols)
		var chosen float32
		for i, label := range labels[g.From:g.To] {
			row := logits.Row(g.From + i)
			for c, v := range row[1:] {
				options.Data[1+i*classes+c] = v - row[0]
			}
			if label > 0 {
				targets.Data[i*classes+label], chosen = 1, chosen+1
			}
		}
		if chosen == 0 {
			targets.Data[0], chosen = 1, 1
		}
		for i := range targets.Data {
			targets.Data[i] *= weight / chosen
		}
		loss += t.CrossEntropy(options, targets)
		for i, d := range options.Grad[1:] {
			row := grad.Row(g.From + i/classes)
			row[0], row[1+i%classes] = row[0]-d, row[1+i%classes]+d
		}
	}
	return loss
}
