package tensorfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"
)

// maxOpcodes bounds the memory that unpickling takes. A tensor needs about 30.
const maxOpcodes = 1 << 18

var errPickleCut = errors.New("the file is damaged or cut short: its pickle has no end")

// unpickle reads the pickle at the start of data, and returns the bytes after it.
func unpickle(data []byte) (value any, rest []byte, err error) {
	screened, rest, err := screen(data)
	if err != nil {
		return nil, nil, err
	}
	defer func() {
		// gopickle indexes and hashes what a pickle gives it without checking.
		if r := recover(); r != nil {
			err = fmt.Errorf("damaged pickle: %v", r)
		}
	}()
	u := pickle.NewUnpickler(bytes.NewReader(screened))
	u.FindClass = func(module, name string) (any, error) { return allowedName(module[1:] + "." + name) }
	u.PersistentLoad = loadStorageRef
	if value, err = u.Load(); err != nil {
		return nil, nil, fmt.Errorf("unreadable pickle: %w", err)
	}
	return value, rest, nil
}

// screen returns a copy of the first pickle in data that is safe for gopickle,
// which allocates whatever length a pickle declares and resolves a few names by
// itself. Only the opcodes of torch.save pass, lengths are checked against the
// data, and each module's name gains a leading dot so that it reaches FindClass.
func screen(data []byte) (screened, rest []byte, err error) {
	for range maxOpcodes {
		if len(data) == 0 {
			return nil, nil, errPickleCut
		}
		op := data[0]
		n, err := argumentLength(op, data[1:])
		if err != nil {
			return nil, nil, err
		}
		screened = append(screened, op)
		if op == 'c' {
			screened = append(screened, '.')
		}
		screened, data = append(screened, data[1:1+n]...), data[1+n:]
		if op == '.' {
			return screened, data, nil
		}
	}
	return nil, nil, errors.New("its pickle is far too long to be an encoder's weights")
}

// argumentLength returns how many bytes of data belong to an opcode of pickle protocol 2.
func argumentLength(op byte, data []byte) (int, error) {
	var n uint64
	switch {
	case strings.IndexByte("().NQR]abestu}\x81\x85\x86\x87\x88\x89", op) >= 0:
	case strings.IndexByte("Khq\x80", op) >= 0:
		n = 1
	case op == 'M':
		n = 2
	case op == 'J' || op == 'j' || op == 'r':
		n = 4
	case op == 'G':
		n = 8
	case op == 'U' || op == 0x8a:
		n = counted(data, 1)
	case op == 'T' || op == 'X':
		n = counted(data, 4)
	case op == 'c': // a module and a name, a line each
		module, rest, _ := bytes.Cut(data, []byte{'\n'})
		name, _, _ := bytes.Cut(rest, []byte{'\n'})
		n = uint64(len(module) + len(name) + 2)
	default:
		return 0, fmt.Errorf("damaged, or not plain weights from torch.save (pickle opcode %#02x): convert the model to safetensors", op)
	}
	if n > uint64(len(data)) {
		return 0, errPickleCut
	}
	return int(n), nil
}

// counted returns the length of a little-endian count of width bytes together with what it counts.
func counted(data []byte, width int) uint64 {
	var n uint64
	for i, b := range data[:min(width, len(data))] {
		n |= uint64(b) << (8 * i)
	}
	return n + uint64(width)
}

var storageTypes = map[string]dtype{
	"torch.DoubleStorage": f64, "torch.FloatStorage": f32, "torch.HalfStorage": f16, "torch.BFloat16Storage": bf16,
	"torch.LongStorage": "I64", "torch.IntStorage": "I32", "torch.ShortStorage": "I16",
	"torch.CharStorage": i8, "torch.ByteStorage": "U8", "torch.BoolStorage": "BOOL",
}

// allowedName resolves the few Python names that a file of plain weights needs.
func allowedName(name string) (any, error) {
	switch name {
	case "collections.OrderedDict":
		return callable(newOrderedDict), nil
	case "torch._utils._rebuild_tensor_v2":
		return callable(newView), nil
	}
	if d, ok := storageTypes[name]; ok {
		return d, nil
	}
	return nil, fmt.Errorf("it asks for %.80q, and only plain weights are loaded: convert the model to safetensors", name)
}

type callable func(args ...any) (any, error)

func (c callable) Call(args ...any) (any, error) { return c(args...) }

// orderedDict is Python's OrderedDict.
type orderedDict struct {
	types.Dict
	pairs types.List // Python 2 passes the items to the constructor, as [key, value] lists
}

func newOrderedDict(args ...any) (any, error) {
	d := &orderedDict{}
	if len(args) > 0 {
		pairs, ok := args[0].(*types.List)
		if !ok {
			return nil, errors.New("malformed OrderedDict")
		}
		d.pairs = *pairs
	}
	return d, nil
}

// PySetState ignores attributes, such as a state dictionary's _metadata.
func (*orderedDict) PySetState(any) error { return nil }

// dictItems returns the items of a dict or an OrderedDict.
func dictItems(value any) (items types.Dict, ok bool) {
	switch d := value.(type) {
	case *types.Dict:
		return *d, true
	case *orderedDict:
		for _, item := range d.pairs {
			pair, ok := item.(*types.List)
			if !ok || pair.Len() != 2 {
				return nil, false
			}
			items.Set(pair.Get(0), pair.Get(1))
		}
		return append(items, d.Dict...), true
	}
	return nil, false
}
