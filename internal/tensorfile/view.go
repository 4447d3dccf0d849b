package tensorfile

import (
	"errors"
	"fmt"

	"github.com/nlpodyssey/gopickle/types"
)

const maxRank = 8

// storageRef names a flat array that a checkpoint keeps outside its pickle.
type storageRef struct {
	key   string
	dtype dtype
}

// loadStorageRef reads ("storage", type, key, device, length), to which the
// legacy format adds a window on the storage: None in every file since PyTorch 0.4.
func loadStorageRef(id any) (any, error) {
	if t, ok := id.(*types.Tuple); ok && t.Len() >= 5 && t.Get(0) == "storage" {
		d, okType := t.Get(1).(dtype)
		key, okKey := t.Get(2).(string)
		if okType && okKey && (t.Len() == 5 || t.Get(5) == nil) {
			return storageRef{key, d}, nil
		}
	}
	return nil, errors.New("it refers to something other than a plain storage: convert the model to safetensors")
}

// view is a PyTorch tensor: element (i, j, ...) is at offset + i*strides[0] +
// j*strides[1] + ... in a storage that other views may share.
type view struct {
	storage        storageRef
	offset         int
	shape, strides []int
}

// newView stands in for _rebuild_tensor_v2(storage, offset, shape, strides, ...).
func newView(args ...any) (any, error) {
	if len(args) >= 4 {
		storage, okStorage := args[0].(storageRef)
		offset, okOffset := args[1].(int)
		shape, okShape := naturals(args[2])
		strides, okStrides := naturals(args[3])
		if okStorage && okOffset && okShape && okStrides && offset >= 0 && len(shape) == len(strides) {
			return &view{storage, offset, shape, strides}, nil
		}
	}
	return nil, errors.New("malformed tensor")
}

func naturals(value any) ([]int, bool) {
	t, ok := value.(*types.Tuple)
	if !ok || t.Len() > maxRank {
		return nil, false
	}
	out := make([]int, t.Len())
	for i, v := range *t {
		if out[i], ok = v.(int); !ok || out[i] < 0 {
			return nil, false
		}
	}
	return out, true
}

// gather returns the bytes of the view's n elements in row-major order. They may alias storage.
func (v *view) gather(storage []byte, n int) ([]byte, error) {
	if n == 0 {
		return nil, nil
	}
	width := v.storage.dtype.size()
	room := len(storage)/width - 1 - v.offset // elements after the first
	contiguous, step := true, 1
	for axis := len(v.shape) - 1; axis >= 0 && room >= 0; axis-- {
		if reach := v.shape[axis] - 1; reach > 0 {
			room -= reach * min(v.strides[axis], room/reach+1) // min keeps the product from overflowing
			contiguous = contiguous && v.strides[axis] == step
			step *= v.shape[axis]
		}
	}
	if room < 0 {
		return nil, fmt.Errorf("damaged: shape %v reaches beyond its %d bytes of data", v.shape, len(storage))
	}
	if contiguous {
		return storage[v.offset*width:][:n*width], nil
	}
	out := make([]byte, 0, n*width)
	for i := range n {
		at := v.offset
		for axis := len(v.shape) - 1; axis >= 0; axis-- {
			at += i % v.shape[axis] * v.strides[axis]
			i /= v.shape[axis]
		}
		out = append(out, storage[at*width:][:width]...)
	}
	return out, nil
}
