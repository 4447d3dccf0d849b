package train

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/model"
)

// Recipe says what to train and how. docs/training.md explains each setting.
type Recipe struct {
	Version   int    `toml:"version"`
	Name      string `toml:"name"`
	Encoder   string `toml:"encoder"` // a pretrained encoder, under new heads
	Model     string `toml:"model"`   // or an argmine model, to train further
	Seed      uint64 `toml:"seed"`
	Precision string `toml:"precision"`
	Members   int    `toml:"members"`

	Data    []Data   `toml:"data"`
	Exclude []string `toml:"exclude"`

	Epochs       int     `toml:"epochs"`
	Patience     int     `toml:"patience"`
	Batch        int     `toml:"batch"`
	Warmup       float64 `toml:"warmup"`
	Clip         float64 `toml:"clip"`
	WeightDecay  float64 `toml:"weight_decay"`
	FrozenLayers int     `toml:"frozen_layers"`
	Average      float64 `toml:"average"`

	Rates   Rates                `toml:"rates"`
	Dropout Dropout              `toml:"dropout"`
	Loss    Loss                 `toml:"loss"`
	Bias    map[string][]float32 `toml:"bias"`
}

// Data is one corpus.
type Data struct {
	fit.Paths
	Share    float64 `toml:"share"`
	Weight   float32 `toml:"weight"`
	Openings float64 `toml:"openings"`
	Titled   bool    `toml:"titled"`
}

// Rates are peak learning rates. Zero freezes that part.
type Rates struct {
	Embeddings  float64 `toml:"embeddings"`
	Encoder     float64 `toml:"encoder"`
	LayerDecay  float64 `toml:"layer_decay"`
	Heads       float64 `toml:"heads"`
	Transitions float64 `toml:"transitions"`
}

// Dropout has the chance that training leaves out each kind of thing.
type Dropout struct {
	Encoder  float32 `toml:"encoder"`
	Heads    float32 `toml:"heads"`
	Pieces   float32 `toml:"pieces"`
	Titles   float32 `toml:"titles"`
	Headings float32 `toml:"headings"`
}

// Loss weighs the tasks against the components, and their classes against each other.
type Loss struct {
	Relations       float32    `toml:"relations"`
	RelationClasses [3]float32 `toml:"relation_classes"`
	Roles           float32    `toml:"roles"`
	RoleClasses     [3]float32 `toml:"role_classes"`
}

// defaultRecipe has gentler rates for a model that is already trained.
func defaultRecipe(trained bool) Recipe {
	r := Recipe{
		Name: "model", Seed: 1, Precision: model.Int8,
		Epochs: 6, Patience: 2, Batch: 2, Warmup: 0.08, Clip: 5, WeightDecay: 0.01,
		Rates:   Rates{Encoder: 1e-4, LayerDecay: 1, Heads: 1.5e-3, Transitions: 3e-2},
		Dropout: Dropout{Encoder: 0.1, Heads: 0.2, Titles: 0.5, Headings: 0.3},
		Loss:    Loss{Relations: 3, RelationClasses: [3]float32{1, 2, 6}, Roles: 2, RoleClasses: [3]float32{1, 1.6, 1.6}},
	}
	if trained {
		r.Rates = Rates{Encoder: 2e-5, LayerDecay: 1, Heads: 3e-4, Transitions: 3e-3}
	}
	return r
}

// ParseRecipe reads a recipe and fills in the defaults.
func ParseRecipe(data []byte) (Recipe, error) {
	head, err := fit.ReadHead(data)
	if err != nil {
		return Recipe{}, err
	}
	r := defaultRecipe(head.Model != "")
	if err := fit.Decode(data, &r); err != nil {
		return r, err
	}
	for i := range r.Data {
		if r.Data[i].Share == 0 {
			r.Data[i].Share = 1
		}
		if r.Data[i].Weight == 0 {
			r.Data[i].Weight = 1
		}
	}
	return r, r.validate()
}

func (r *Recipe) text() (string, error) {
	data, err := toml.Marshal(r)
	return string(data), err
}

func normalise(recipe []byte) (string, error) {
	r, err := ParseRecipe(recipe)
	if err != nil {
		return "", err
	}
	return r.text()
}

func (r *Recipe) paths() []fit.Paths {
	paths := make([]fit.Paths, len(r.Data))
	for i, d := range r.Data {
		paths[i] = d.Paths
	}
	return paths
}

func (r *Recipe) validate() error {
	var faults fit.Faults
	require, within := faults.Require, faults.Within
	faults.Common(r.Version, r.Name, r.Precision, r.paths())
	require((r.Encoder == "") != (r.Model == ""), "set either encoder (a hub name or folder) or model (\"small\" or a model folder)")
	within(0, model.MaxMembers, "members", float64(r.Members))
	within(1, 10000, "epochs batch", float64(r.Epochs), float64(r.Batch))
	within(0, 10000, "patience clip frozen_layers average loss.relations loss.roles",
		float64(r.Patience), r.Clip, float64(r.FrozenLayers), r.Average, float64(r.Loss.Relations), float64(r.Loss.Roles))
	within(0, 0.9, "warmup dropout.encoder dropout.heads dropout.pieces",
		r.Warmup, float64(r.Dropout.Encoder), float64(r.Dropout.Heads), float64(r.Dropout.Pieces))
	within(0, 1, "weight_decay dropout.titles dropout.headings rates.embeddings rates.encoder rates.layer_decay rates.heads rates.transitions",
		r.WeightDecay, float64(r.Dropout.Titles), float64(r.Dropout.Headings),
		r.Rates.Embeddings, r.Rates.Encoder, r.Rates.LayerDecay, r.Rates.Heads, r.Rates.Transitions)
	for i := range 3 {
		within(0.001, 1000, "loss.relation_classes loss.role_classes", float64(r.Loss.RelationClasses[i]), float64(r.Loss.RoleClasses[i]))
	}
	for _, d := range r.Data {
		within(0, 1, "data.share data.openings", d.Share, d.Openings)
		within(0, 1000, "data.weight", float64(d.Weight))
	}
	for name, bias := range r.Bias {
		labels := model.NewHead(name).Labels
		require(labels != nil, "bias.%s: the heads are %s, %s and %s", name, model.Components, model.Relations, model.Roles)
		require(labels == nil || len(bias) == len(labels), "bias.%s needs one number for each of %s", name, strings.Join(labels, ", "))
	}
	return faults.Err()
}

func (r *Recipe) objective() heads.Objective {
	return heads.Objective{
		Dropout: r.Dropout.Heads,
		Links:   r.Loss.Relations, LinkClasses: r.Loss.RelationClasses,
		Roles: r.Loss.Roles, RoleClasses: r.Loss.RoleClasses,
	}
}
