package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/tokenize"
)

// Format is the version of the model folder that this build writes.
const Format = 1

// MaxMembers is the most sets of heads that a model can have.
const MaxMembers = 32

// Config is model.json.
type Config struct {
	Format int    `json:"format"`
	Name   string `json:"name"`
	// System is set only in the folder of one of the papers' systems, which this package does not run.
	System string `json:"system,omitempty"`
	// Pretrained names the encoder that training began from.
	Pretrained string         `json:"pretrained"`
	Encoder    encoder.Config `json:"encoder"`
	// Precision is that of the stored weights, and of the encoder's arithmetic.
	Precision     string        `json:"precision"`
	WeightsSHA256 string        `json:"weights_sha256"`
	Members       int           `json:"members"`
	Heads         []Head        `json:"heads"`
	Tokenizer     tokenize.Spec `json:"tokenizer"`
	// TrainingTexts has each training text's fingerprints, separated by spaces.
	TrainingTexts []string `json:"training_texts"`
}

// The precisions of a model.
const (
	Int8    = "int8"
	Float32 = "fp32"
)

// Head describes one of a model's heads.
type Head struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Labels []string `json:"labels"`
	// Bias, if present, is added to each label's logarithmic score before the best is chosen.
	Bias        []float32   `json:"bias,omitempty"`
	Calibration Calibration `json:"calibration"`
}

// The names of the heads.
const (
	Components = "components"
	Relations  = "relations"
	Roles      = "roles"
)

var knownHeads = map[string]Head{
	Components: {Kind: "word-crf", Labels: heads.WordLabels},
	Relations:  {Kind: "span-pairs", Labels: heads.LinkLabels},
	Roles:      {Kind: "sentence-lstm", Labels: heads.RoleLabels},
}

// NewHead returns the head with one of the names above, not yet calibrated.
func NewHead(name string) Head {
	h := knownHeads[name]
	h.Name, h.Calibration = name, Calibration{Slope: 1}
	return h
}

// Head returns the head with a name, or nil if the model has none.
func (c *Config) Head(name string) *Head {
	if i := slices.IndexFunc(c.Heads, func(h Head) bool { return h.Name == name }); i >= 0 {
		return &c.Heads[i]
	}
	return nil
}

// Tasks says which heads the model has.
func (c *Config) Tasks() heads.Tasks {
	return heads.Tasks{Components: c.Head(Components) != nil, Relations: c.Head(Relations) != nil, Roles: c.Head(Roles) != nil}
}

func (c *Config) validate() error {
	switch {
	case c.Precision != Int8 && c.Precision != Float32:
		return fmt.Errorf("precision is %q, not %s or %s", c.Precision, Int8, Float32)
	case c.Members < 1 || c.Members > MaxMembers:
		return fmt.Errorf("members is %d, not 1 to %d", c.Members, MaxMembers)
	case len(c.Heads) == 0:
		return errors.New("the model has no heads")
	}
	for _, h := range c.Heads {
		known, ok := knownHeads[h.Name]
		if !ok || h.Kind != known.Kind || !slices.Equal(h.Labels, known.Labels) {
			return fmt.Errorf("head %q of kind %q with labels %q is not one that this version of argmine runs", h.Name, h.Kind, h.Labels)
		}
		if len(h.Bias) != 0 && len(h.Bias) != len(h.Labels) {
			return fmt.Errorf("head %q has %d biases for %d labels", h.Name, len(h.Bias), len(h.Labels))
		}
	}
	return c.Encoder.Validate()
}

// Calibration maps a head's own probability to the chance that it is right, by a
// line between their log-odds (Platt scaling).
type Calibration struct {
	Slope     float64 `json:"slope"`
	Intercept float64 `json:"intercept"`
}

// LogOdds returns the log-odds of p, kept finite.
func LogOdds(p float64) float64 {
	p = min(max(p, 1e-6), 1-1e-6)
	return math.Log(p / (1 - p))
}

// Apply returns the calibrated probability.
func (c Calibration) Apply(p float64) float64 {
	return 1 / (1 + math.Exp(-c.Slope*LogOdds(p)-c.Intercept))
}
