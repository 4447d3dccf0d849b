package tensorfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/nlpodyssey/gopickle/types"
)

// legacyMagic is the pickled number that opens a file from before PyTorch 1.6.
const legacyMagic = "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19."

// maxGrowth bounds a checkpoint's elements, and its unzipped bytes, per byte of
// the file. Tied weights and compression give honest files a little growth.
const maxGrowth = 4

// checkpoint is a file from torch.save: named views, and the storages they look into.
type checkpoint struct {
	views    map[string]*view
	storages map[string][]byte
}

// decodeCheckpoint reads a state dictionary saved by PyTorch, as a zip or in
// the legacy format. Each tensor gets its own copy of its values.
func decodeCheckpoint(data []byte) (File, error) {
	var c checkpoint
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		err = c.readZip(data)
	case bytes.HasPrefix(data, []byte(legacyMagic)):
		err = c.readLegacy(data[len(legacyMagic):])
	case isLFSPointer(data):
		err = errLFSPointer
	default:
		err = errors.New("not a file from torch.save, or from a version before PyTorch 0.4")
	}
	if err != nil {
		return File{}, err
	}
	f := File{Tensors: make(map[string]Tensor, len(c.views))}
	budget := maxGrowth * len(data)
	for name, v := range c.views {
		if !v.storage.dtype.kept() {
			continue
		}
		n, ok := elements(v.shape, budget)
		if !ok {
			return File{}, fmt.Errorf("tensor %q: damaged: shape %v is too large for a file of %d bytes", name, v.shape, len(data))
		}
		budget -= n
		raw, err := v.gather(c.storages[v.storage.key], n)
		if err != nil {
			return File{}, fmt.Errorf("tensor %q: %w", name, err)
		}
		if v.storage.dtype == i8 {
			raw = bytes.Clone(raw)
		}
		f.Tensors[name] = v.storage.dtype.tensor(v.shape, raw)
	}
	return f, nil
}

// readViews reads the pickled state dictionary at the start of data.
func (c *checkpoint) readViews(data []byte) (rest []byte, err error) {
	value, rest, err := unpickle(data)
	if err != nil {
		return nil, err
	}
	items, ok := dictItems(value)
	if !ok {
		return nil, errors.New("it does not hold a dictionary of tensors: save the model with save_pretrained")
	}
	c.views, c.storages = map[string]*view{}, map[string][]byte{}
	for _, item := range items {
		name, okName := item.Key.(string)
		v, okView := item.Value.(*view)
		if !okName || !okView {
			return nil, fmt.Errorf("its entry %.80q is not a tensor: save the model with save_pretrained", name)
		}
		c.views[name] = v
	}
	return rest, nil
}

// readZip reads FOLDER/data.pkl, and the storages in FOLDER/data/KEY.
func (c *checkpoint) readZip(data []byte) error {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return fmt.Errorf("the file is damaged or cut short: %w", err)
	}
	members := map[string][]byte{}
	budget := uint64(maxGrowth * len(data))
	for _, f := range archive.File {
		if f.UncompressedSize64 > budget {
			return fmt.Errorf("damaged: %q claims %d bytes in a file of %d", f.Name, f.UncompressedSize64, len(data))
		}
		budget -= f.UncompressedSize64
		_, name, _ := strings.Cut(f.Name, "/")
		if members[name], err = unzip(f); err != nil {
			return fmt.Errorf("damaged: %q: %w", f.Name, err)
		}
	}
	if string(members["byteorder"]) == "big" {
		return errors.New("saved on a big-endian machine: convert the model to safetensors")
	}
	if members["data.pkl"] == nil {
		return errors.New("a zip file, but not from torch.save: it has no data.pkl")
	}
	if _, err := c.readViews(members["data.pkl"]); err != nil {
		return err
	}
	for _, v := range c.views {
		c.storages[v.storage.key] = members["data/"+v.storage.key]
	}
	return nil
}

func unzip(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content := make([]byte, f.UncompressedSize64)
	if _, err := io.ReadFull(r, content); err != nil {
		return nil, err
	}
	if f.CRC32 != 0 { // torch.save can be told to leave checksums out
		_, err = io.Copy(io.Discard, r) // reaching the end checks it
	}
	return content, err
}

// readLegacy reads what follows the magic number: pickles of the format's version,
// the machine, the state dictionary and the storages' keys, and then for each
// key a count of elements (8 bytes, little-endian) and the elements.
func (c *checkpoint) readLegacy(data []byte) (err error) {
	for range 2 {
		if _, data, err = unpickle(data); err != nil {
			return err
		}
	}
	if data, err = c.readViews(data); err != nil {
		return err
	}
	widths := map[string]int{}
	for _, v := range c.views {
		widths[v.storage.key] = v.storage.dtype.size()
	}
	value, data, err := unpickle(data)
	if err != nil {
		return err
	}
	keys, ok := value.(*types.List)
	if !ok {
		return errors.New("damaged: it has no list of storages")
	}
	for _, item := range *keys {
		key, _ := item.(string)
		width := widths[key]
		if width == 0 {
			return fmt.Errorf("damaged: no tensor uses storage %.40q", key)
		}
		if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64((len(data)-8)/width) {
			return fmt.Errorf("the file is cut short in storage %.40q", key)
		}
		end := 8 + int(binary.LittleEndian.Uint64(data))*width
		c.storages[key], data = data[8:end], data[end:]
	}
	return nil
}
