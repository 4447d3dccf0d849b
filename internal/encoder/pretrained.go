package encoder

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

// hubConfig is the part of a Hugging Face config.json that shapes an encoder.
type hubConfig struct {
	ModelType    string  `json:"model_type"`
	Activation   string  `json:"hidden_act"`
	PositionKind string  `json:"position_embedding_type"`
	Vocabulary   int     `json:"vocab_size"`
	Positions    int     `json:"max_position_embeddings"`
	TokenTypes   int     `json:"type_vocab_size"`
	Width        int     `json:"hidden_size"`
	Layers       int     `json:"num_hidden_layers"`
	Heads        int     `json:"num_attention_heads"`
	Intermediate int     `json:"intermediate_size"`
	NormEps      float32 `json:"layer_norm_eps"`
	PadID        int     `json:"pad_token_id"`
}

// Open loads the encoder in a Hugging Face folder.
func Open(fsys fs.FS) (*Encoder, error) {
	config, set, err := ReadPretrained(fsys)
	if err != nil {
		return nil, err
	}
	b := nn.Load(set.Float)
	e := New(config, b)
	_, err = b.Params()
	return e, err
}

// ReadPretrained converts a BERT or RoBERTa encoder in a Hugging Face folder.
// Whatever sat on top of it, such as a pooler or a classifier, is left out.
func ReadPretrained(fsys fs.FS) (Config, weights.Set, error) {
	return convert(fsys, func(*converter, *Config, hubConfig) {})
}

// ReadClassifier is [ReadPretrained] for classifying a text, or two with a
// separator between them. It keeps the second token type and the [Pooler], if there are any.
func ReadClassifier(fsys fs.FS, separator int32) (Config, weights.Set, error) {
	return convert(fsys, func(c *converter, config *Config, hub hubConfig) {
		width := config.Width
		if _, ok := c.from["pooler.dense.weight"]; ok {
			c.linear(Pooler, width, width, "pooler.dense")
		}
		if types := c.read(hubTokenTypes, hub.TokenTypes, width); c.err == nil && hub.ModelType == "bert" && hub.TokenTypes > 1 && separator != 0 {
			second := slices.Clone(types[width : 2*width])
			kernel.Axpy(second, -1, types)
			c.to.Put(nameSecond+".weight", 1, width, second)
			config.Separator = separator
		}
	})
}

// ReadShape reads only the shape of the encoder in a Hugging Face folder.
func ReadShape(fsys fs.FS) (Config, error) {
	config, _, err := readHubConfig(fsys)
	return config, err
}

const hubTokenTypes = "embeddings.token_type_embeddings.weight"

func convert(fsys fs.FS, more func(*converter, *Config, hubConfig)) (Config, weights.Set, error) {
	config, hub, err := readHubConfig(fsys)
	if err != nil {
		return Config{}, nil, fmt.Errorf("config.json: %w", err)
	}
	file, err := tensorfile.ReadPretrained(fsys)
	if err != nil {
		return Config{}, nil, err
	}
	c := converter{from: weights.Set{}, to: weights.Set{}}
	legacy := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
	for name, t := range file.Tensors {
		c.from[legacy.Replace(strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "roberta."))] = t
	}
	c.embeddings(config, hub)
	for i := range config.Layers {
		c.layer(config, i)
	}
	more(&c, &config, hub)
	if c.err != nil {
		return Config{}, nil, fmt.Errorf("the weights do not fit config.json: %w", c.err)
	}
	return config, c.to, nil
}

func readHubConfig(fsys fs.FS) (Config, hubConfig, error) {
	// These defaults are those of transformers; old checkpoints leave them out.
	hub := hubConfig{ModelType: "bert", Activation: "gelu", PositionKind: "absolute", TokenTypes: 2, NormEps: 1e-12, PadID: 1}
	data, err := fs.ReadFile(fsys, "config.json")
	if err == nil {
		err = json.Unmarshal(data, &hub)
	}
	config := Config{hub.Vocabulary, hub.Positions, hub.Width, hub.Layers, hub.Heads, hub.Intermediate, hub.NormEps, 0}
	if hub.ModelType == "roberta" {
		config.Positions -= max(hub.PadID, 0) + 1
	}
	switch {
	case err != nil:
	case hub.ModelType != "bert" && hub.ModelType != "roberta":
		err = fmt.Errorf("model type %q is not supported: use a BERT or RoBERTa encoder", hub.ModelType)
	case hub.Activation != "gelu":
		err = fmt.Errorf("activation %q is not supported, only gelu", hub.Activation)
	case hub.PositionKind != "absolute":
		err = fmt.Errorf("position embeddings of type %q are not supported, only absolute ones", hub.PositionKind)
	case hub.TokenTypes < 1:
		err = fmt.Errorf("type_vocab_size is %d, and must be at least 1", hub.TokenTypes)
	default:
		err = config.Validate()
	}
	return config, hub, err
}

// converter renames tensors from their Hugging Face names to ours, and keeps the first error.
type converter struct {
	from, to weights.Set
	err      error
}

func (c *converter) read(name string, rows, cols int) []float32 {
	data, err := c.from.Float(name, rows, cols)
	c.err = cmp.Or(c.err, err)
	return data
}

// linear stacks one or more affine maps into one.
func (c *converter) linear(to string, in, out int, from ...string) {
	var weight, bias []float32
	for _, name := range from {
		weight = append(weight, c.read(name+".weight", out, in)...)
		bias = append(bias, c.read(name+".bias", 1, out)...)
	}
	c.to.Put(to+".weight", len(from)*out, in, weight)
	c.to.Put(to+".bias", 1, len(from)*out, bias)
}

func (c *converter) norm(to, from string, width int) {
	for _, part := range []string{".weight", ".bias"} {
		c.to.Put(to+part, 1, width, c.read(from+".LayerNorm"+part, 1, width))
	}
}

// embeddings adds the first token type to every position.
func (c *converter) embeddings(config Config, hub hubConfig) {
	width := config.Width
	c.to.Put(nameWords+".weight", config.Vocabulary, width, c.read("embeddings.word_embeddings.weight", config.Vocabulary, width))
	c.norm(nameNorm, "embeddings", width)
	positions := c.read("embeddings.position_embeddings.weight", hub.Positions, width)
	types := c.read(hubTokenTypes, hub.TokenTypes, width)
	if c.err != nil {
		return
	}
	positions = slices.Clone(positions[(hub.Positions-config.Positions)*width:])
	for row := range slices.Chunk(positions, width) {
		kernel.Axpy(row, 1, types)
	}
	c.to.Put(namePositions+".weight", config.Positions, width, positions)
}

func (c *converter) layer(config Config, i int) {
	from, width := fmt.Sprintf("encoder.layer.%d.", i), config.Width
	c.linear(layerName(i, nameQKV), width, width, from+"attention.self.query", from+"attention.self.key", from+"attention.self.value")
	c.linear(layerName(i, nameAttentionOut), width, width, from+"attention.output.dense")
	c.norm(layerName(i, nameAttentionNorm), from+"attention.output", width)
	c.linear(layerName(i, nameExpand), width, config.Intermediate, from+"intermediate.dense")
	c.linear(layerName(i, nameContract), config.Intermediate, width, from+"output.dense")
	c.norm(layerName(i, nameOutputNorm), from+"output", width)
}
