// Package encoder runs BERT and RoBERTa encoders: in float32 on a tape, which can
// train them, and in int8 for fast inference.
package encoder

import (
	"fmt"
	"slices"

	"github.com/argmine/argmine/internal/nn"
)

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
	// Separator, unless it is zero, is the piece after whose first occurrence in a
	// sequence the second of two texts begins. Those pieces get BERT's second token type.
	Separator int32 `json:"separator,omitempty"`
}

// Operations returns the floating-point operations of the linear layers on one piece.
func (c Config) Operations() float64 {
	return 2 * float64(c.Layers) * float64(c.Width) * float64(4*c.Width+2*c.Intermediate)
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

// secondText returns where the second text of a sequence begins, or its length if there is none.
func (c Config) secondText(ids []int32) int {
	if i := slices.Index(ids, c.Separator); c.Separator != 0 && i >= 0 {
		return i + 1
	}
	return len(ids)
}

// secondType makes the table for [Config.Separator], or returns nil if there is none.
func (c Config) secondType(b nn.Builder) *nn.Tensor {
	if c.Separator == 0 {
		return nil
	}
	return b.In(nameSecond).Table(1, c.Width)
}

// Pooler is the name of BERT's linear layer over the first piece, where [ReadClassifier] finds one.
const Pooler = "pooler"

// Names of the encoder's tensors in a [weights.Set], before ".weight" or ".bias".
const (
	nameWords     = "encoder.embeddings.words"
	namePositions = "encoder.embeddings.positions"
	nameSecond    = "encoder.embeddings.second" // the second token type less the first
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
