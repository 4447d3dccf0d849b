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
