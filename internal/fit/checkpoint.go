package fit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

const (
	checkpointFile   = "checkpoint.safetensors"
	checkpointFormat = 1
)

// state is how far a run has come. With the weights and the optimiser's
// moments it is all there is: every random draw follows from the seed and step.
type state struct {
	Format int    `json:"format"`
	Recipe string `json:"recipe"`
	Data   string `json:"data"` // a digest of the texts and their labels

	Steps     int     `json:"steps"`
	Epochs    int     `json:"epochs"` // finished and scored
	EpochLoss float64 `json:"epoch_loss"`
	BestEpoch int     `json:"best_epoch"`
	BestScore float64 `json:"best_score"`
	Halvings  int     `json:"halvings,omitempty"`
}

// Finished reports whether a folder holds the model of a run that came to its end.
func Finished(dir string) bool {
	_, noModel := os.Stat(filepath.Join(dir, model.ConfigFile))
	_, noCheckpoint := os.Stat(filepath.Join(dir, checkpointFile))
	return noModel == nil && noCheckpoint != nil
}

// RefuseFinished returns an error if a run would replace a finished model unasked.
func (o Options) RefuseFinished() error {
	if !o.Restart && Finished(o.Output) {
		return fmt.Errorf("%s already holds a model: choose another folder, or replace it with --restart", o.Output)
	}
	return nil
}

// tensors returns all that changes in training, sharing its memory.
func (r *run) tensors() weights.Set {
	set := r.learner.State()
	for _, s := range r.Optimiser.Slots {
		set.Put(s.Name, s.Rows, s.Cols, s.Data)
		set.Put("mean."+s.Name, s.Rows, s.Cols, s.Mean)
		set.Put("square."+s.Name, s.Rows, s.Cols, s.Square)
	}
	return set
}

func (r *run) checkpoint() error {
	r.saved, r.progress.Steps = time.Now(), r.Optimiser.Steps
	meta, err := json.Marshal(r.progress)
	if err != nil {
		return err
	}
	return outfile.Replace(filepath.Join(r.Output, checkpointFile), func(w io.Writer) error {
		return tensorfile.Encode(w, tensorfile.File{Tensors: r.tensors(), Meta: map[string]string{"progress": string(meta)}})
	})
}

// resume restores the run from its checkpoint, if there is one. It refuses a
// folder that holds the work of another run.
func (r *run) resume() error {
	path := filepath.Join(r.Output, checkpointFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r.RefuseFinished()
	}
	if err != nil {
		return err
	}
	if err := r.restore(data); err != nil {
		return fmt.Errorf("%s: %w; choose another folder, or start again with --restart", path, err)
	}
	return nil
}

func (r *run) restore(data []byte) error {
	var p state
	file, err := tensorfile.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(file.Meta["progress"]), &p)
	}
	theirs, _ := r.Normalise([]byte(p.Recipe))
	ours, _ := r.Normalise([]byte(r.Recipe))
	switch {
	case err != nil:
		return fmt.Errorf("the checkpoint is damaged: %w", err)
	case p.Format != checkpointFormat:
		return fmt.Errorf("the checkpoint has format %d, and this version of argmine reads %d", p.Format, checkpointFormat)
	case theirs == "" || theirs != ours:
		return errors.New("the checkpoint was made with another recipe or seed")
	case p.Data != r.progress.Data:
		return errors.New("the checkpoint was made with other texts or labels")
	}
	for name, t := range r.tensors() {
		stored, err := weights.Set(file.Tensors).Float(name, t.Shape[0], t.Shape[1])
		if err != nil {
			return fmt.Errorf("the checkpoint is damaged: %w", err)
		}
		copy(t.F32, stored)
	}
	r.progress, r.Optimiser.Steps = p, p.Steps
	return nil
}
