package baseline

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/nn"
)

// Recipe says which system to train, and how. docs/baselines.md explains each setting.
type Recipe struct {
	Version   int         `toml:"version"`
	System    string      `toml:"system"`
	Name      string      `toml:"name"`
	Seed      uint64      `toml:"seed"`
	Precision string      `toml:"precision"`
	Data      []fit.Paths `toml:"data"`
	Exclude   []string    `toml:"exclude"`

	Encoder    string   `toml:"encoder"`
	Vectors    []string `toml:"vectors"`
	Features   []string `toml:"features"`
	Components string   `toml:"components"`
	Vocabulary int      `toml:"vocabulary"`
	Shape

	Optimiser   string  `toml:"optimiser"`
	Rate        float64 `toml:"rate"`
	Schedule    string  `toml:"schedule"`
	WarmupSteps int     `toml:"warmup_steps"`
	Batch       int     `toml:"batch"`
	Epochs      int     `toml:"epochs"`
	Share       float64 `toml:"share"`
	Patience    int     `toml:"patience"`
	Anneal      int     `toml:"anneal"`
	Clip        float64 `toml:"clip"`
	WeightDecay float64 `toml:"weight_decay"`
	Keep        string  `toml:"keep"`

	Search int              `toml:"search"`
	Grid   map[string][]any `toml:"grid"`

	settings map[string]any // all that this system has
}

// Shape is the settings that a stored model keeps. One that its system lacks is zero.
type Shape struct {
	Cell          string  `toml:"rnn"           json:"rnn,omitempty"`
	Bidirectional bool    `toml:"bidirectional" json:"bidirectional,omitempty"`
	UseCRF        bool    `toml:"crf"           json:"crf,omitempty"`
	Layers        int     `toml:"layers"        json:"layers,omitempty"`
	Hidden        int     `toml:"hidden"        json:"hidden,omitempty"`
	MaxSentences  int     `toml:"max_sentences" json:"max_sentences,omitempty"`
	MaxWords      int     `toml:"max_words"     json:"max_words,omitempty"`
	MaxPieces     int     `toml:"max_pieces"    json:"max_pieces,omitempty"`
	Choices       int     `toml:"choices"       json:"choices,omitempty"`
	Dropout       float32 `toml:"dropout"       json:"dropout,omitempty"`
	WordDropout   float32 `toml:"word_dropout"  json:"word_dropout,omitempty"`
	Noise         float32 `toml:"noise"         json:"noise,omitempty"`
}

// Defaults of every system, and of every one that learns.
const (
	commonDefaults   = "version = 0\nseed = 1\nprecision = 'fp32'\ndata = []\nexclude = []\n"
	learningDefaults = "schedule = 'constant'\nwarmup_steps = 0\nshare = 1.0\npatience = 0\nanneal = 0\nclip = 0.0\nweight_decay = 0.0\nsearch = 0\ngrid = {}\n"
)

var rules = map[string]nn.Rule{"adam": nn.AdamW, "rmsprop": nn.RMSprop, "sgd": nn.SGD}

// Defaults returns every setting that a system has, with its default.
func Defaults(name string) (map[string]any, error) {
	own, err := defaults.ReadFile("systems/" + name + ".toml")
	if _, known := systems[name]; !known || err != nil {
		return nil, fmt.Errorf("there is no system %q: use one of %s", name, strings.Join(slices.Sorted(maps.Keys(systems)), ", "))
	}
	shared := commonDefaults + learningDefaults
	if systems[name].rule {
		shared = commonDefaults
	}
	settings := map[string]any{"system": name, "name": name}
	for _, text := range [][]byte{[]byte(shared), own} {
		var layer map[string]any
		if err := toml.Unmarshal(text, &layer); err != nil {
			return nil, err
		}
		maps.Copy(settings, layer)
	}
	return settings, nil
}

// ParseRecipe reads a recipe that names a system, and fills in that system's defaults.
func ParseRecipe(data []byte) (Recipe, error) {
	head, err := fit.ReadHead(data)
	if err != nil {
		return Recipe{}, err
	}
	settings, err := Defaults(head.System)
	if err != nil {
		return Recipe{}, err
	}
	var given map[string]any
	for _, into := range []any{new(Recipe), &given} { // the first finds the line of any fault
		if err := fit.Decode(data, into); err != nil {
			return Recipe{}, err
		}
	}
	grid, _ := settings["grid"].(map[string]any)
	for name := range given {
		delete(grid, name) // what the recipe fixes is not searched
	}
	return Recipe{System: head.System, settings: settings}.With(given)
}

// With returns the recipe with some settings changed.
func (r Recipe) With(changes map[string]any) (Recipe, error) {
	var faults fit.Faults
	settings := maps.Clone(r.settings)
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		_, has := settings[name]
		faults.Require(has, "system %s has no setting %q", r.System, name)
		settings[name] = changes[name]
	}
	r = Recipe{settings: settings}
	if err := faults.Err(); err != nil {
		return r, err
	}
	text, err := toml.Marshal(settings)
	if err == nil {
		err = toml.Unmarshal(text, &r)
	}
	if err != nil {
		return r, err
	}
	return r, r.validate()
}

// text returns the recipe as TOML, with every default.
func (r *Recipe) text() (string, error) {
	text, err := toml.Marshal(r.settings)
	return string(text), err
}

func normalise(recipe []byte) (string, error) {
	r, err := ParseRecipe(recipe)
	if err != nil {
		return "", err
	}
	return r.text()
}

func (r *Recipe) validate() error {
	var f fit.Faults
	f.Common(r.Version, r.Name, r.Precision, r.Data)
	r.check(&f, r.System)
	has := func(name string) bool { return r.settings[name] != nil }
	switch s := systems[r.System]; {
	case s.encoder == frozenWords:
		f.Require(r.Encoder != "" || len(r.Vectors)+len(r.Features) > 0, "set vectors, encoder or features: the tagger needs an input")
	case s.encoder != noEncoder:
		f.Require(r.Encoder != "", "set encoder to a hub name or a folder")
	case has("vectors"):
		f.Require(len(r.Vectors) > 0, "set vectors to a list with a file of word vectors")
	}
	f.Require(!has("components") || r.Components != "", "set components to \"small\" or a model folder")
	if systems[r.System].rule {
		return f.Err()
	}
	f.OneOf("optimiser", r.Optimiser, slices.Sorted(maps.Keys(rules))...)
	f.OneOf("schedule", r.Schedule, "constant", "linear", "inverse")
	f.OneOf("keep", r.Keep, "f1", "loss", "last")
	f.Within(1, 10000, "epochs batch", float64(r.Epochs), float64(r.Batch))
	f.Within(0, 1e6, "patience anneal warmup_steps clip search", float64(r.Patience), float64(r.Anneal), float64(r.WarmupSteps), r.Clip, float64(r.Search))
	f.Within(0.001, 1, "share", r.Share)
	f.Within(0, 1, "rate weight_decay", r.Rate, r.WeightDecay)
	f.Require(!has("vocabulary") || r.Vocabulary > 0, "vocabulary must be at least 1")
	for _, name := range slices.Sorted(maps.Keys(r.Grid)) {
		_, isList := r.settings[name].([]any)
		f.Require(has(name) && !isList && !slices.Contains([]string{"version", "system", "search", "grid", "keep", "seed"}, name), "grid.%s is not a setting that can be searched", name)
		f.Require(len(r.Grid[name]) > 0, "grid.%s has no values", name)
	}
	return f.Err()
}

// check notes what is out of range among the settings that a system has.
func (s *Shape) check(f *fit.Faults, system string) {
	settings, err := Defaults(system)
	f.Require(err == nil, "%v", err)
	within := func(name string, value, least, most float64) {
		if settings[name] != nil {
			f.Within(least, most, name, value)
		}
	}
	if settings["rnn"] != nil {
		f.OneOf("rnn", s.Cell, "gru", "lstm", "none")
	}
	leastHidden := 1.0
	if systems[system].encoder == fineTuned {
		leastHidden = 0
	}
	within("hidden", float64(s.Hidden), leastHidden, 4096)
	within("layers", float64(s.Layers), 1, 8)
	within("max_sentences", float64(s.MaxSentences), 1, 1e6)
	within("max_words", float64(s.MaxWords), 1, 1e6)
	within("max_pieces", float64(s.MaxPieces), 8, 1e6)
	within("choices", float64(s.Choices), 2, 100)
	within("dropout", float64(s.Dropout), 0, 0.9)
	within("word_dropout", float64(s.WordDropout), 0, 0.9)
	within("noise", float64(s.Noise), 0, 10)
}
