// Package encoder runs BERT and RoBERTa encoders: in float32 on a tape, which can
// train them, and in int8 for fast inference.
package encoder

import "fmt"

// Config is the shape of an encoder. RoBERTa differs from BERT only in numbering
// its positions from two, which [ReadPretrained] folds into the weights.
type Config struct {
	Vocabulary   int     `json:"vocabulary"`
	Positions    int     `json:"positions"` // the longest sequence
	Width        int     `json:"width"`
	Layers       int     `json:"layers"`
	Heads        int     `json:"heads"`
	Intermediate int     `json:"intermediate"`
	NormEps      float32 `json:"norm_eps"`
}

// Validate reports a shape that no encoder can have.
func (c Config) Validate() error {
	switch {
	case min(c.Vocabulary, c.Width, c.Layers, c.Heads, c.Intermediate) < 1, c.Positions < 8, c.Layers > 256, c.NormEps <= 0:
		return fmt.Errorf("the encoder's sizes are out of range: %+v", c)
	case c.Width%c.Heads != 0:
		return fmt.Errorf("the encoder's width %d is not a multiple of its %d attention heads", c.Width, c.Heads)
	}
	return nil
}

// Names of the encoder's tensors in a [weights.Set], before ".weight" or ".bias".
const (
	nameWords     = "encoder.embeddings.words"
	namePositions = "encoder.embeddings.positions"
	nameNorm      = "encoder.embeddings.norm"

	nameQKV           = "qkv" // queries, keys and values, stacked
	nameAttentionOut  = "attention_out"
	nameAttentionNorm = "attention_norm"
	nameExpand        = "expand"
	nameContract      = "contract"
	nameOutputNorm    = "output_norm"
)

func layerName(layer int, part string) string {
	return fmt.Sprintf("encoder.layers.%d.%s", layer, part)
}

// Depth returns how high in the encoder a parameter lies: 0 for the embeddings,
// and from 1 for the layers.
func Depth(name string) int {
	var layer int
	if _, err := fmt.Sscanf(name, "encoder.layers.%d", &layer); err != nil {
		return 0
	}
	return layer + 1
}
