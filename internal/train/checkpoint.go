package train

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

const (
	checkpointFile   = "checkpoint.safetensors"
	checkpointFormat = 1
)

// progress is how far a run has come. With the weights and the optimiser's
// moments it is all the state: every random draw follows from the seed and step.
type progress struct {
	Format int    `json:"format"`
	Recipe string `json:"recipe"` // as TOML, so that settings added later take their defaults
	Data   string `json:"data"`   // a digest of the texts and their labels

	Steps     int     `json:"steps"`
	Epochs    int     `json:"epochs"` // finished and scored
	EpochLoss float64 `json:"epoch_loss"`
	BestEpoch int     `json:"best_epoch"`
	BestScore float64 `json:"best_score"`
}

// newProgress returns the progress of a run that has not begun.
func newProgress(r *Recipe, sets []dataset) (progress, error) {
	h := sha256.New()
	for _, s := range sets {
		for _, doc := range slices.Concat(s.train, s.dev) {
			fmt.Fprintln(h, doc.Text)
			for _, s := range doc.Sentences {
				fmt.Fprintln(h, s.Start, s.End, s.Role)
			}
			for _, c := range doc.Components {
				fmt.Fprintln(h, c.ID, c.Start, c.End, c.Type)
			}
			for _, r := range doc.Relations {
				fmt.Fprintln(h, r.Source, r.Target, r.Type)
			}
		}
	}
	recipe, err := toml.Marshal(r)
	return progress{Format: checkpointFormat, Recipe: string(recipe), Data: fmt.Sprintf("%x", h.Sum(nil))}, err
}

func sameRecipe(a, b string) bool {
	first, err1 := parseRecipe([]byte(a))
	second, err2 := parseRecipe([]byte(b))
	return err1 == nil && err2 == nil && reflect.DeepEqual(first, second)
}

// state returns the tensors that change in training, sharing their memory.
func (n *network) state() weights.Set {
	set := weights.Set{}
	for i, s := range n.optimiser.Slots {
		set.Put(s.Name, s.Rows, s.Cols, s.Data)
		set.Put("mean."+s.Name, s.Rows, s.Cols, s.Mean)
		set.Put("square."+s.Name, s.Rows, s.Cols, s.Square)
		if n.averages != nil {
			set.Put("average."+s.Name, s.Rows, s.Cols, n.averages[i])
		}
	}
	return set
}

func saveCheckpoint(dir string, n *network, p progress) error {
	p.Steps = n.optimiser.Steps
	meta, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return outfile.Replace(filepath.Join(dir, checkpointFile), func(w io.Writer) error {
		return tensorfile.Encode(w, tensorfile.File{Tensors: n.state(), Meta: map[string]string{"progress": string(meta)}})
	})
}

// resume restores the run from its checkpoint, if there is one. It refuses a
// folder that holds the work of another run.
func resume(dir string, n *network, fresh progress) (progress, error) {
	path := filepath.Join(dir, checkpointFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, model.ConfigFile)); err == nil {
			return progress{}, fmt.Errorf("%s already holds a model: choose another folder, or replace it with --restart", dir)
		}
		return fresh, nil
	}
	if err != nil {
		return progress{}, err
	}
	p, err := restore(data, n, fresh)
	if err != nil {
		return p, fmt.Errorf("%s: %w; choose another folder, or start again with --restart", path, err)
	}
	return p, nil
}

func restore(data []byte, n *network, fresh progress) (p progress, err error) {
	file, err := tensorfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(file.Meta["progress"]), &p)
	}
	switch {
	case err != nil:
		return p, fmt.Errorf("the checkpoint is damaged: %w", err)
	case p.Format != checkpointFormat:
		return p, fmt.Errorf("the checkpoint has format %d, and this version of argmine reads %d", p.Format, checkpointFormat)
	case !sameRecipe(p.Recipe, fresh.Recipe):
		return p, errors.New("the checkpoint was made with another recipe or seed")
	case p.Data != fresh.Data:
		return p, errors.New("the checkpoint was made with other texts or labels")
	}
	for name, t := range n.state() {
		stored, err := weights.Set(file.Tensors).Float(name, t.Shape[0], t.Shape[1])
		if err != nil {
			return p, fmt.Errorf("the checkpoint is damaged: %w", err)
		}
		copy(t.F32, stored)
	}
	n.optimiser.Steps = p.Steps
	return p, nil
}
