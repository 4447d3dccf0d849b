// Package baseline has the systems of the two papers that argmine implements,
// built from the same layers as its own model:
//
//	Mayer, Cabrio and Villata (2020). Transformer-based argument mining for healthcare applications.
//	Fergadis, Pappas, Karamolegkou and Papageorgiou (2021). Argumentation mining in scientific literature for sustainable development.
//
// Each does one task. systems/NAME.toml has its settings, which are the papers'
// even where better ones are known.
package baseline

import (
	"embed"
	"math/rand/v2"

	"github.com/argmine/argmine/internal/nn"
)

// task is what a system predicts.
type task int

const (
	tagging task = iota // a BIO label for each word
	linking             // links between given components
	sentenceRoles
)

// encoderUse is what a system does with a pretrained encoder.
type encoderUse int

const (
	noEncoder encoderUse = iota
	fineTuned
	frozenWords     // an input with a row for each word
	frozenSentences // an input with a row for each sentence
)

type system struct {
	task    task
	encoder encoderUse
	build   func(parts) network
	// group is the most examples on the tape at once, or zero for a whole batch.
	group int
	// embeds is set if the static vectors only start a table that is then trained.
	embeds bool
	// rule is set if nothing is learned, and no sentence is read.
	rule bool
}

var systems = map[string]system{
	"rnn-tagger":      {task: tagging, encoder: frozenWords, build: newTagger},
	"encoder-tagger":  {task: tagging, encoder: fineTuned, build: newTagger},
	"sentclf":         {task: linking, encoder: fineTuned, build: newSentClf},
	"multichoice":     {task: linking, encoder: fineTuned, build: newMultiChoice, group: 2},
	"residual":        {task: linking, build: newResidual},
	"position":        {task: sentenceRoles, build: func(parts) network { return position{} }, rule: true},
	"encoder-alone":   {task: sentenceRoles, encoder: fineTuned, build: newEncoderAlone},
	"bilstm-bilstm":   {task: sentenceRoles, build: newBiLSTMBiLSTM, embeds: true},
	"encoder-bilstm":  {task: sentenceRoles, encoder: frozenSentences, build: newEncoderBiLSTM},
	"sentence-tagger": {task: sentenceRoles, encoder: fineTuned, build: newSentenceTagger},
}

//go:embed systems/*.toml
var defaults embed.FS

// parts is what a network is made of.
type parts struct {
	nn.Builder
	Shape
	transformer *transformer // nil unless the encoder is fine-tuned
	inputWidth  int          // of the frozen inputs together, or of the embeddings
	words       []string     // that have an embedding
}

// network is a system's layers. On an inference tape it is safe for concurrent use.
type network interface {
	// examples cuts a labelled text into what a batch counts.
	examples(x *text) []example
	// loss returns weight times the mean loss of some examples, and seeds its gradient.
	loss(t *nn.Tape, batch []example, weight float32, rng *rand.Rand) float64
	predict(t *nn.Tape, x *text) answer
}

// example is a whole text, one of its units, or a pair of them.
type example struct {
	*text
	unit, target int
	size         int // words, for the log
}

// answer is what a network finds in a text. Only the field of its task is set.
type answer struct {
	tags  [][]choice // for each word of each unit, in score.WordLabels
	roles []choice   // for each unit, in score.RoleLabels
	links []link
}

// choice is a label and its probability.
type choice struct {
	label int
	score float64
}

// link joins two units, with a label in score.LinkLabels.
type link struct {
	source, target int
	choice
}
