package baseline

import (
	"slices"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
)

// unlabelled is the label of a case that teaches nothing.
const unlabelled = -1

// crossEntropy returns weight times the mean loss of the labelled rows, and seeds its gradient.
func crossEntropy(t *nn.Tape, logits *nn.Tensor, labels []int, weight float32) float64 {
	targets, cases := t.Zeros(logits.Rows, logits.Cols), 0
	for _, label := range labels {
		if label != unlabelled {
			cases++
		}
	}
	for i, label := range labels {
		if label != unlabelled {
			targets.Row(i)[label] = weight / float32(cases)
		}
	}
	return t.CrossEntropy(logits, targets)
}

// choose returns the best label of each row, and leaves probabilities in place of the logits.
func choose(logits *nn.Tensor) []choice {
	choices := make([]choice, logits.Rows)
	for i := range choices {
		choices[i] = best(logits.Row(i))
	}
	return choices
}

func best(logits []float32) choice {
	kernel.Softmax(logits, 1)
	label := max(slices.Index(logits, slices.Max(logits)), 0)
	return choice{label, float64(logits[label])}
}

// stack returns the frozen features of some units, one under another, and each one's number of rows.
func stack(t *nn.Tape, units []*unit, width int) (x *nn.Tensor, lengths []int) {
	rows := 0
	for _, u := range units {
		lengths, rows = append(lengths, len(u.features)/width), rows+len(u.features)/width
	}
	x = t.Zeros(rows, width)
	rest := x.Data
	for _, u := range units {
		rest = rest[copy(rest, u.features):]
	}
	return x, lengths
}

// starts returns the first row of each sequence.
func starts(lengths []int) []int {
	rows := make([]int, len(lengths))
	for i := 1; i < len(rows); i++ {
		rows[i] = rows[i-1] + lengths[i-1]
	}
	return rows
}

// inferenceGroup is how many sequences a prediction encodes at once, so that a
// long text takes no more memory than a short one.
const inferenceGroup = 12

// inGroups calls work on parts of all, and takes back the tape's memory after each.
func inGroups[T any](t *nn.Tape, all []T, work func(group []T)) {
	for group := range slices.Chunk(all, inferenceGroup) {
		t.Scratch(func() { work(group) })
	}
}
