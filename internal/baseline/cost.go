package baseline

import (
	"cmp"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/encoder"
)

// Work is roughly what a recipe costs on some texts, in floating-point operations
// at the speed of a large matrix product.
type Work struct {
	Train, Predict float64 // on those texts: all epochs of all trials, and one prediction
	Epochs         float64 // of all trials
	Frozen         float64 // their frozen encoder features, which are made once
}

// Guesses that the estimate rests on.
const (
	piecesPerWord = 1.25
	vectorWidth   = 300
	// smallProducts is how much slower the layers above an encoder run, operation for operation.
	smallProducts = 3
	// patiences is how many times its patience a run that stops early lasts.
	patiences = 3
)

// Work estimates the cost with an encoder of a shape.
func (r *Recipe) Work(docs []argument.Document, shape encoder.Config) (w Work) {
	s := systems[r.System]
	var units, words, pairWords, choiceWords float64
	for i := range docs {
		x := newText(&docs[i], s.task, r.MaxSentences)
		for _, u := range x.units {
			n := float64(len(u.words) + 2)
			units, words = units+1, words+n
			pairWords += 2 * n * float64(min(len(x.units)-1, 2*maxDistance))
			choiceWords += n * float64(2*min(len(x.units), r.Choices)-1)
		}
	}
	perWord := piecesPerWord * shape.Operations()
	in := float64(vectorWidth * (len(r.Vectors) + len(r.Features)))
	if r.Encoder != "" {
		in += float64(shape.Width)
	}
	hidden := float64(cmp.Or(r.Hidden, shape.Width))
	recurrent := smallProducts * 2 * 8 * hidden * (in + hidden) * float64(max(r.Layers, 1))
	if r.Cell == "none" || r.Cell == "" && s.encoder == fineTuned {
		recurrent = 0
	}
	switch {
	case s.encoder == fineTuned && s.task == linking:
		w.Predict = pairWords * perWord
	case s.encoder == fineTuned:
		w.Predict = words * (perWord + recurrent)
	case s.encoder == frozenSentences:
		w.Predict, w.Frozen = units*recurrent, words*perWord
	case r.Encoder != "":
		w.Predict, w.Frozen = words*recurrent, words*perWord
	case r.Epochs > 0:
		w.Predict = words * recurrent
	}
	pass, epochs := w.Predict, r.Epochs
	if r.Choices > 0 {
		pass = choiceWords * perWord
	}
	if r.Patience > 0 {
		epochs = min(epochs, patiences*r.Patience)
	}
	w.Epochs = float64(epochs * max(len(r.trials()), 1))
	w.Train = 3 * pass * cmp.Or(r.Share, 1) * w.Epochs
	return w
}
