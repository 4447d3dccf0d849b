package tensorfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"unsafe"
)

// A safetensors file is the header's length (8 bytes, little-endian), the
// header (a JSON object of entries by name), and then the tensors' bytes.
const metaKey = "__metadata__"

type entry struct {
	name    string
	DType   dtype  `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"` // half-open, from the end of the header
}

var errLFSPointer = errors.New(`this is a Git LFS pointer, not the weights: run "git lfs pull" in that folder`)

func isLFSPointer(data []byte) bool {
	return bytes.HasPrefix(data, []byte("version https://git-lfs"))
}

// Decode reads a safetensors file. Every floating-point type becomes F32, and
// integer tensors other than I8 (buffers such as position_ids) are left out.
// I8 tensors alias data.
func Decode(data []byte) (File, error) {
	if isLFSPointer(data) {
		return File{}, errLFSPointer
	}
	if len(data) < 8 || binary.LittleEndian.Uint64(data) > uint64(len(data)-8) {
		return File{}, errors.New("not a safetensors file, or cut short in its header")
	}
	split := 8 + int(binary.LittleEndian.Uint64(data))
	entries, meta, err := parseHeader(data[8:split])
	if err != nil {
		return File{}, fmt.Errorf("damaged safetensors header: %w", err)
	}
	body := data[split:]
	f := File{Tensors: make(map[string]Tensor, len(entries)), Meta: meta}
	next := 0
	for _, e := range entries {
		if err := e.check(next, len(body)); err != nil {
			return File{}, fmt.Errorf("tensor %q: %w", e.name, err)
		}
		raw := body[next:e.Offsets[1]]
		next += len(raw)
		if e.DType.kept() {
			f.Tensors[e.name] = e.DType.tensor(e.Shape, raw)
		}
	}
	if next != len(body) {
		return File{}, fmt.Errorf("damaged: %d bytes follow the last tensor", len(body)-next)
	}
	return f, nil
}

// parseHeader returns the entries in the order of their bytes.
func parseHeader(header []byte) (entries []entry, meta map[string]string, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(header, &fields); err != nil {
		return nil, nil, err
	}
	for name, raw := range fields {
		if name == metaKey {
			err = json.Unmarshal(raw, &meta)
		} else {
			entries = append(entries, entry{name: name})
			err = json.Unmarshal(raw, &entries[len(entries)-1])
		}
		if err != nil {
			return nil, nil, fmt.Errorf("%q: %w", name, err)
		}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(slices.Compare(a.Offsets[:], b.Offsets[:]), cmp.Compare(a.name, b.name))
	})
	return entries, meta, nil
}

// check makes sure that e begins at start and fits in a body of size bytes.
// Tensors may not overlap, which is what bounds the memory they decode to.
func (e entry) check(start, size int) error {
	width := e.DType.size()
	if width == 0 {
		return fmt.Errorf("unsupported element type %q", e.DType)
	}
	if e.Offsets[0] != start || e.Offsets[1] < start {
		return fmt.Errorf("damaged: its bytes %v do not follow those of the tensor before, which end at %d", e.Offsets, start)
	}
	if e.Offsets[1] > size {
		return fmt.Errorf("the file is cut short: the tensor ends at byte %d of %d", e.Offsets[1], size)
	}
	if n, ok := elements(e.Shape, math.MaxInt/width); !ok || n*width != e.Offsets[1]-start {
		return fmt.Errorf("damaged: shape %v of %s does not fill its %d bytes", e.Shape, e.DType, e.Offsets[1]-start)
	}
	return nil
}

// Encode writes f as safetensors. The same f always gives the same bytes.
func Encode(w io.Writer, f File) error {
	entries, err := layOut(f)
	if err != nil {
		return err
	}
	fields := make(map[string]any, len(entries)+1)
	if len(f.Meta) > 0 {
		fields[metaKey] = f.Meta
	}
	for _, e := range entries {
		fields[e.name] = e
	}
	header, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	header = append(header, bytes.Repeat([]byte{' '}, -len(header)&7)...)

	// A bufio.Writer keeps its first error for Flush.
	out := bufio.NewWriter(w)
	buf := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	_, _ = out.Write(append(buf, header...))
	for _, e := range entries {
		t := f.Tensors[e.name]
		for chunk := range slices.Chunk(t.F32, 1<<14) {
			buf = buf[:0]
			for _, v := range chunk {
				buf = binary.LittleEndian.AppendUint32(buf, math.Float32bits(v))
			}
			_, _ = out.Write(buf)
		}
		_, _ = out.Write(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(t.I8))), len(t.I8)))
	}
	return out.Flush()
}

// layOut places the tensors by name, F32 before I8 so that each is aligned.
func layOut(f File) ([]entry, error) {
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(f.Tensors)) {
		t := f.Tensors[name]
		n, ok := elements(t.Shape, math.MaxInt)
		switch {
		case name == metaKey:
			return nil, fmt.Errorf("a tensor cannot be named %q", name)
		case t.F32 != nil && t.I8 != nil:
			return nil, fmt.Errorf("tensor %q has both F32 and I8 values", name)
		case !ok || n != len(t.F32)+len(t.I8):
			return nil, fmt.Errorf("tensor %q has shape %v but %d values", name, t.Shape, len(t.F32)+len(t.I8))
		}
		e := entry{name: name, DType: f32, Shape: append([]int{}, t.Shape...)}
		if t.I8 != nil {
			e.DType = i8
		}
		e.Offsets[1] = n * e.DType.size()
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.DType.size() - a.DType.size() })
	next := 0
	for i, e := range entries {
		entries[i].Offsets = [2]int{next, next + e.Offsets[1]}
		next += e.Offsets[1]
	}
	return entries, nil
}
