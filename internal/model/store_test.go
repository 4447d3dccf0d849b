package model

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/tokenize"
	"github.com/argmine/argmine/internal/weights"
)

// randomFolder returns the files of an untrained model with some heads.
func randomFolder(tb testing.TB, precision string, names ...string) (config, tensors []byte) {
	tb.Helper()
	s := Stored{Weights: weights.Set{}, Config: Config{
		Name: "test", Precision: precision, Members: 1,
		Encoder:   encoder.Config{Vocabulary: 4, Positions: 16, Width: 8, Layers: 1, Heads: 2, Intermediate: 8, NormEps: 1e-5},
		Tokenizer: tokenize.Spec{Kind: "wordpiece", First: "[CLS]", Last: "[SEP]", Unknown: "[UNK]", Continuation: "##", MaxWord: 9, Vocab: "[UNK]\n[CLS]\n[SEP]\n."},
	}}
	for _, name := range names {
		s.Config.Heads = append(s.Config.Heads, NewHead(name))
	}
	b := nn.Random(1)
	encoder.New(s.Config.Encoder, b)
	heads.New(b, 8, 1, s.Config.Tasks())
	params, _ := b.Params()
	for _, p := range params {
		s.Weights.Put(p.Name, p.Rows, p.Cols, p.Data)
	}
	if precision == Int8 {
		s.Weights = s.Weights.Quantized()
	}
	dir := tb.TempDir()
	if err := s.Write(dir); err != nil {
		tb.Fatal(err)
	}
	config, _ = fs.ReadFile(os.DirFS(dir), ConfigFile)
	tensors, _ = fs.ReadFile(os.DirFS(dir), WeightsFile)
	return config, tensors
}

func folder(config, tensors []byte) fs.FS {
	return fstest.MapFS{ConfigFile: {Data: config}, WeightsFile: {Data: tensors}}
}

var twoSentences = argument.Document{Text: "Pain fell by half. The drug works."}

func TestAnyHeadMayBeAbsent(t *testing.T) {
	for _, precision := range []string{Int8, Float32} {
		for _, names := range [][]string{{Components}, {Relations}, {Roles}, {Components, Relations, Roles}} {
			m, err := Load(folder(randomFolder(t, precision, names...)))
			if err != nil {
				t.Fatal(err)
			}
			doc, err := m.Predict(t.Context(), twoSentences)
			want := m.config.Tasks()
			want.Relations = want.Relations && want.Components
			got := heads.Tasks{Components: doc.Components != nil, Relations: doc.Relations != nil, Roles: doc.Sentences[0].Role != ""}
			if err != nil || got != want {
				t.Errorf("%s with %v answered %+v, %v", precision, names, got, err)
			}
			if merged := Merge(doc); merged.Validate() != nil {
				t.Errorf("%s with %v: %v", precision, names, merged.Validate())
			}
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	config, tensors := randomFolder(t, Int8, Roles)
	edited := func(old, replacement string) fs.FS {
		return folder([]byte(strings.Replace(string(config), old, replacement, 1)), tensors)
	}
	for want, fsys := range map[string]fs.FS{
		"not a model folder":                          fstest.MapFS{},
		"open weights.safetensors":                    fstest.MapFS{ConfigFile: {Data: config}},
		"model.json: the file is damaged":             folder(config[:len(config)/2], tensors),
		"model.json: not an argmine model":            folder([]byte("{}"), tensors),
		"weights.safetensors is damaged":              folder(config, tensors[:len(tensors)-1]),
		"model.json: the model has format 2":          edited(`"format": 1`, `"format": 2`),
		`model.json: head "roles" of kind "other"`:    edited("sentence-lstm", "other"),
		"model.json: the tokenizer has 4 pieces":      edited(`"vocabulary": 4`, `"vocabulary": 3`),
		"model.json: the encoder's width 8":           edited(`"heads": 2`, `"heads": 3`),
		"weights.safetensors does not fit model.json": edited(`"width": 8`, `"width": 800000000`),
		"tensor heads.1.context.norm.weight is miss":  edited(`"members": 1`, `"members": 2`),
	} {
		if _, err := Load(fsys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	config, tensors := randomFolder(f, Int8, Components, Roles)
	f.Add(config)
	f.Fuzz(func(t *testing.T, config []byte) {
		m, err := Load(folder(config, tensors))
		if err != nil {
			return
		}
		if doc, err := m.Mine(t.Context(), twoSentences); err != nil || doc.Validate() != nil {
			t.Errorf("a model that loads must mine: %v, %v", err, doc.Validate())
		}
	})
}
