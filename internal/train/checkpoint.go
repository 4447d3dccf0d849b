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
	"slices"

	"github.com/argmine/argmine/internal/durable"
	"github.com/argmine/argmine/internal/model"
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
	Run    string `json:"run"` // identifies the recipe, the data and the starting model

	Steps     int     `json:"steps"`
	Epochs    int     `json:"epochs"` // finished and scored
	EpochLoss float64 `json:"epoch_loss"`
	BestEpoch int     `json:"best_epoch"`
	BestScore float64 `json:"best_score"`
}

// identify returns a digest of everything that a run's result depends on.
func identify(r *Recipe, sets []dataset, start model.Config) (string, error) {
	h := sha256.New()
	parts := []any{r, start}
	for _, s := range sets {
		for _, doc := range slices.Concat(s.train, s.dev) {
			parts = append(parts, doc.Text, doc.Sentences, doc.Components, doc.Relations)
		}
	}
	err := json.NewEncoder(h).Encode(parts)
	return fmt.Sprintf("%x", h.Sum(nil)), err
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
	p.Format, p.Steps = checkpointFormat, n.optimiser.Steps
	meta, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return durable.Write(filepath.Join(dir, checkpointFile), func(w io.Writer) error {
		return tensorfile.Encode(w, tensorfile.File{Tensors: n.state(), Meta: map[string]string{"progress": string(meta)}})
	})
}

// resume restores the run from its checkpoint, if there is one. It refuses a
// folder that holds the work of another run.
func resume(dir string, n *network, run string) (progress, error) {
	path := filepath.Join(dir, checkpointFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, model.ConfigFile)); err == nil {
			return progress{}, fmt.Errorf("%s already holds a model: choose another folder, or replace it with --restart", dir)
		}
		return progress{Run: run}, nil
	}
	if err != nil {
		return progress{}, err
	}
	p, err := restore(data, n, run)
	if err != nil {
		return p, fmt.Errorf("%s: %w; choose another folder, or start again with --restart", path, err)
	}
	return p, nil
}

func restore(data []byte, n *network, run string) (p progress, err error) {
	file, err := tensorfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(file.Meta["progress"]), &p)
	}
	switch {
	case err != nil:
		return p, fmt.Errorf("the checkpoint is damaged: %w", err)
	case p.Format != checkpointFormat:
		return p, fmt.Errorf("the checkpoint has format %d, and this version of argmine reads %d", p.Format, checkpointFormat)
	case p.Run != run:
		return p, errors.New("the checkpoint was made with another recipe, seed or data")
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
