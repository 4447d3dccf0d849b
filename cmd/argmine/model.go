package main

import (
	"fmt"
	"io/fs"
	"os"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/models/small"
)

// bundledModels are the models in the binary. A folder with such a name is "./small".
var bundledModels = map[string]fs.FS{"small": small.FS()}

// openModel reads the model that a --model flag names.
func openModel[M any](name string, read func(fs.FS) (M, error)) (m M, err error) {
	fsys := bundledModels[name]
	if fsys == nil {
		if info, err := os.Stat(name); err != nil || !info.IsDir() {
			return m, fmt.Errorf(`model %s: there is no such folder; give "small" or a folder made by argmine train`, name)
		}
		fsys = os.DirFS(name)
	}
	if m, err = read(fsys); err != nil {
		return m, fmt.Errorf("model %s: %w", name, err)
	}
	return m, nil
}

func loadMiner(name string, opts ...argmine.Option) (*argmine.Miner, error) {
	return openModel(name, func(fsys fs.FS) (*argmine.Miner, error) { return argmine.Load(fsys, opts...) })
}

func loadModel(name string) (baseline.Predictor, error) { return openModel(name, baseline.Open) }
