package baseline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/tokenize"
	"github.com/argmine/argmine/internal/weights"
)

// Predictor is a model of either kind: argmine's own, or a [Model]. Its methods
// are those of [model.Model].
type Predictor interface {
	ID() string
	Mine(ctx context.Context, doc argument.Document) (argument.Document, error)
	Predict(ctx context.Context, doc argument.Document) (argument.Document, error)
	Link(ctx context.Context, doc argument.Document) ([]argument.Relation, error)
	Pieces(text string) []tokenize.Token
	TrainedOn(text string) bool
}

// config is model.json.
type config struct {
	Format    int    `json:"format"`
	Name      string `json:"name"`
	System    string `json:"system"`
	Precision string `json:"precision"`
	Shape     Shape  `json:"shape"`
	// Score is on the development data, as the recipe's "keep" measures it.
	Score         float64 `json:"development_score"`
	WeightsSHA256 string  `json:"weights_sha256"`
	// Components is the id of the model, in componentsDir, that finds what this one links.
	Components string  `json:"components,omitempty"`
	Inputs     []input `json:"inputs,omitempty"`

	Pretrained     string      `json:"pretrained,omitempty"`
	Transformer    *pretrained `json:"transformer,omitempty"`
	EmbeddingWidth int         `json:"embedding_width,omitempty"`
	Words          []string    `json:"words,omitempty"` // that have an embedding
	TrainingTexts  []string    `json:"training_texts"`
}

const componentsDir = "components"

// Model is a trained system. It is safe for concurrent use, and each call runs on one core.
type Model struct {
	id string
	system
	shape       Shape
	network     network
	transformer *transformer
	inputs      []reader
	components  Predictor
	seen        func(text string) bool
}

// Open reads a model folder of either kind.
func Open(fsys fs.FS) (Predictor, error) { return new(Shelf).Open(fsys) }

// Open reads a model folder of either kind, sharing the shelf's inputs and features.
func (s *Shelf) Open(fsys fs.FS) (Predictor, error) { return s.openModel(fsys, true) }

func (s *Shelf) openModel(fsys fs.FS, mayLink bool) (Predictor, error) {
	own, err := model.Load(fsys)
	if err == nil {
		return own, nil
	}
	if !errors.Is(err, model.ErrBaseline) {
		return nil, err
	}
	var c config
	digest, err := model.ReadConfig(fsys, &c, &c.Format)
	if err != nil {
		return nil, err
	}
	if err := c.validate(mayLink); err != nil {
		return nil, fmt.Errorf("%s: %w", model.ConfigFile, err)
	}
	inputs := make([]reader, len(c.Inputs))
	for i, in := range c.Inputs {
		if inputs[i], err = s.open(fsys, i, in); err != nil {
			return nil, fmt.Errorf("input %d (%s): %w", i+1, in.Source, err)
		}
	}
	file, err := model.ReadTensors(fsys, model.WeightsFile, c.WeightsSHA256)
	if err != nil {
		return nil, err
	}
	m, err := load(&c, file.Tensors, inputs)
	if err != nil {
		return nil, fmt.Errorf("%s does not fit %s: %w", model.WeightsFile, model.ConfigFile, err)
	}
	if m.id = fmt.Sprintf("%s@%.7s", c.Name, digest); m.task == linking {
		if m.components, err = s.openComponents(fsys, c.Components); err != nil {
			return nil, fmt.Errorf("%s: %w", componentsDir, err)
		}
	}
	return m, nil
}

func (s *Shelf) openComponents(fsys fs.FS, id string) (Predictor, error) {
	sub, err := fs.Sub(fsys, componentsDir)
	if err != nil {
		return nil, err
	}
	m, err := s.openModel(sub, false)
	if err == nil && m.ID() != id {
		err = fmt.Errorf("it holds %s, and %s names %s; copy the folder again", m.ID(), model.ConfigFile, id)
	}
	return m, err
}

func (c *config) validate(mayLink bool) error {
	s, known := systems[c.System]
	if !known {
		return fmt.Errorf("system %q is not one that this version of argmine runs", c.System)
	}
	var f fit.Faults
	c.Shape.check(&f, c.System)
	f.OneOf("precision", c.Precision, model.Int8, model.Float32)
	f.Require(mayLink || s.task != linking, "a model that links components cannot find them for another")
	f.Require((s.encoder == fineTuned) == (c.Transformer != nil), "its encoder does not fit system %s", c.System)
	f.Require(s.embeds == (c.EmbeddingWidth > 0), "its embeddings do not fit system %s", c.System)
	f.Require((len(c.Inputs) > 0) == (s.encoder != fineTuned && !s.embeds && !s.rule), "its inputs do not fit system %s", c.System)
	for _, in := range c.Inputs {
		f.Require((in.Kind == encoderSentences) == (s.encoder == frozenSentences), "an input of kind %q does not fit system %s", in.Kind, c.System)
	}
	return f.Err()
}

// load makes a model for inference from stored weights.
func load(c *config, set weights.Set, inputs []reader) (*Model, error) {
	b := nn.Load(set.Float).WithInt8(set.StoredLinear)
	if c.Precision != model.Int8 {
		set = nil
	}
	m, err := assemble(c, b, set, inputs)
	if err == nil {
		_, err = b.Params()
	}
	return m, err
}

// assemble makes a model with b's parameters, and an int8 encoder if quantised weights are given.
func assemble(c *config, b nn.Builder, quantised weights.Set, inputs []reader) (m *Model, err error) {
	m = &Model{id: c.Name, system: systems[c.System], shape: c.Shape, inputs: inputs, seen: model.Seen(c.TrainingTexts)}
	if c.Transformer != nil {
		if m.transformer, err = newTransformer(c.Transformer, b, quantised); err != nil {
			return nil, err
		}
	}
	m.network = m.build(parts{Builder: b, Shape: c.Shape, transformer: m.transformer, inputWidth: c.EmbeddingWidth + widthOf(inputs), words: c.Words})
	return m, nil
}
