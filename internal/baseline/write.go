package baseline

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

// write stores a model with all that it needs to mine.
func (l *learner) write(dir string, c config, set weights.Set) (err error) {
	if c.WeightsSHA256, err = model.WriteTensors(filepath.Join(dir, model.WeightsFile), tensorfile.File{Tensors: set}); err != nil {
		return err
	}
	for i, in := range c.Inputs {
		if err := l.shelf.place(in, filepath.Join(dir, inputName(i)+tensorExt)); err != nil {
			return err
		}
	}
	if c.Components != "" {
		if err := copyModel(filepath.Join(dir, componentsDir), l.options.Model(l.recipe.Components)); err != nil {
			return err
		}
	}
	return model.WriteConfig(dir, c)
}

// copyModel copies the files of a model folder, and nothing else that may lie in it.
func copyModel(dir string, fsys fs.FS) error {
	names, _ := fs.Glob(fsys, "input-*"+tensorExt) // these fail only on a bad pattern
	added, _ := fs.Glob(fsys, "input-*/*"+tensorExt)
	for _, name := range slices.Concat(names, added, []string{model.WeightsFile, model.ConfigFile}) {
		if err := os.MkdirAll(filepath.Join(dir, path.Dir(name)), 0o777); err != nil {
			return err
		}
		if err := copyFile(filepath.Join(dir, name), fsys, name); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(path string, fsys fs.FS, name string) error {
	from, err := fsys.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	return outfile.Replace(path, func(w io.Writer) error {
		_, err := io.Copy(w, from)
		return err
	})
}
