package tensorfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

func encode(tb testing.TB, f File) []byte {
	tb.Helper()
	var buf bytes.Buffer
	if err := Encode(&buf, f); err != nil {
		tb.Fatal(err)
	}
	return buf.Bytes()
}

func TestRoundTrip(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		f := File{Tensors: map[string]Tensor{}, Meta: map[string]string{"version": "1"}}
		for i := range rng.IntN(6) {
			shape, n := make([]int, rng.IntN(4)), 1
			for axis := range shape {
				shape[axis] = rng.IntN(40)
				n *= shape[axis]
			}
			floats, ints := make([]float32, n), make([]int8, n)
			for j := range n {
				floats[j], ints[j] = float32(rng.NormFloat64()), int8(rng.Uint32())
			}
			f.Tensors[strconv.Itoa(i)] = []Tensor{{Shape: shape, F32: floats}, {Shape: shape, I8: ints}}[rng.IntN(2)]
		}
		data := encode(t, f)
		got, err := Decode(data)
		if err != nil || !reflect.DeepEqual(got, f) {
			t.Fatalf("came back changed, error %v", err)
		}
		if !bytes.Equal(encode(t, got), data) {
			t.Fatal("encoding twice gave different bytes")
		}
	}
}

func withHeader(header string, size int) []byte {
	data := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
	return append(append(data, header...), make([]byte, size)...)
}

func TestEncodeLayout(t *testing.T) {
	got := encode(t, File{Tensors: map[string]Tensor{"a": {Shape: []int{1}, I8: []int8{-1}}, "b": {F32: []float32{1}}}})
	header := `{"a":{"dtype":"I8","shape":[1],"data_offsets":[4,5]},"b":{"dtype":"F32","shape":[],"data_offsets":[0,4]}}       `
	if want := append(withHeader(header, 0), 0, 0, 0x80, 0x3f, 0xff); !bytes.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestEncodeErrors(t *testing.T) {
	for want, tensors := range map[string]map[string]Tensor{
		"shape [3] but 2 values": {"w": {Shape: []int{3}, F32: make([]float32, 2)}},
		"both F32 and I8":        {"w": {Shape: []int{2}, F32: []float32{1}, I8: []int8{1}}},
		"cannot be named":        {metaKey: {F32: []float32{1}}},
	} {
		wantError(t, Encode(io.Discard, File{Tensors: tensors}), want)
	}
	r, w := io.Pipe()
	r.Close()
	if err := Encode(w, File{}); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("writing to a closed pipe gave %v", err)
	}
}

func TestDecodeErrors(t *testing.T) {
	one := func(dtype, shape, offsets string) string {
		return `{"dtype":"` + dtype + `","shape":` + shape + `,"data_offsets":` + offsets + `}`
	}
	pair := one("F32", "[2]", "[0,8]")
	for _, c := range []struct {
		want string
		data []byte
	}{
		{"not a safetensors file", []byte("<html>Sign in</html>")},
		{"git lfs pull", []byte("version https://git-lfs.github.com/spec/v1\n")},
		{"damaged safetensors header", withHeader(`{"w":`, 0)},
		{`header: "w"`, withHeader(`{"w":7}`, 0)},
		{`"w": the file is cut short`, withHeader(`{"w":`+pair+`}`, 7)},
		{"1 bytes follow", withHeader(`{"w":`+pair+`}`, 9)},
		{"do not follow", withHeader(`{"v":`+pair+`,"w":`+pair+`}`, 8)},
		{"does not fill", withHeader(`{"w":`+one("F32", "[-2,-1]", "[0,8]")+`}`, 8)},
		{"does not fill", withHeader(`{"w":`+one("F32", "[65536,65536,65536,65536]", "[0,0]")+`}`, 0)},
		{`type "F8_E4M3"`, withHeader(`{"w":`+one("F8_E4M3", "[1]", "[0,1]")+`}`, 1)},
	} {
		_, err := Decode(c.data)
		wantError(t, err, c.want)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(fixture(f, "all.safetensors"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := Decode(data); err == nil {
			checkConsistent(t, file, len(data))
		}
	})
}
