package baseline

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/weights"
)

// cacheFormat is the version of the files of cached features.
const cacheFormat = "1"

// cache remembers what a frozen encoder made of each text. Every flush adds a
// whole file to its folder, so processes can share one, and a kill spoils nothing.
type cache struct {
	encoderReader
	dir string

	mu           sync.Mutex
	known, fresh weights.Set
}

// openCache skips any file that it cannot use: those features are made again.
func openCache(r encoderReader, dir string) *cache {
	c, fsys := &cache{encoderReader: r, dir: dir, known: weights.Set{}, fresh: weights.Set{}}, os.DirFS(dir)
	names, _ := fs.Glob(fsys, "*"+tensorExt) // fails only on a bad pattern
	for _, name := range names {
		if file, err := readTensors(fsys, name, name); err == nil && file.Meta["format"] == cacheFormat {
			maps.Copy(c.known, file.Tensors)
		}
	}
	return c
}

func (c *cache) read(x *text) ([]float32, error) {
	h, rows := sha256.New(), 0
	for _, u := range x.units {
		fmt.Fprintln(h, len(u.text), u.text)
		rows += len(u.words)
	}
	if !c.perWord {
		rows = len(x.units)
	}
	key := fmt.Sprintf("%x", h.Sum(nil))
	c.mu.Lock()
	features, err := c.known.Float(key, rows, c.width())
	c.mu.Unlock()
	if err == nil {
		return features, nil
	}
	if features, err = c.encoderReader.read(x); err == nil && rows > 0 {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.known.Put(key, rows, c.width(), features)
		c.fresh[key] = c.known[key]
	}
	return features, err
}

func (c *cache) flush() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.fresh) == 0 {
		return nil
	}
	name := fmt.Sprintf("%.16s-%d%s", slices.Min(slices.Collect(maps.Keys(c.fresh))), os.Getpid(), tensorExt)
	_, err := model.WriteTensors(filepath.Join(c.dir, name), tensorfile.File{Tensors: c.fresh, Meta: map[string]string{"format": cacheFormat}})
	clear(c.fresh)
	return err
}
