package tensorfile

import (
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// The files under testdata come from bench/fixtures.py. These hold the same tensors.
var storedAs = map[string]string{
	"all.safetensors": "model.safetensors",
	"zip.bin":         "pytorch_model.bin",
	"dict.bin":        "pytorch_model.bin",
	"legacy.bin":      "pytorch_model.bin",
}

func fixture(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func readAs(name string, data []byte) (File, error) {
	return ReadPretrained(fstest.MapFS{name: {Data: data}})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

// checkConsistent holds for whatever is read from a file of size bytes.
func checkConsistent(t *testing.T, f File, size int) {
	t.Helper()
	total := 0
	for _, tensor := range f.Tensors {
		total += len(tensor.F32) + len(tensor.I8)
	}
	if total > maxGrowth*size {
		t.Fatalf("%d values from %d bytes", total, size)
	}
	delete(f.Tensors, metaKey)
	if err := Encode(io.Discard, f); err != nil { // it compares each shape with its values
		t.Fatal(err)
	}
}

func TestReadsWhatPythonWrote(t *testing.T) {
	// Every tensor is a view of a 4 by 6 matrix whose element i is i/4 - 2.
	pick := func(shape []int, indices ...int) Tensor {
		values := make([]float32, len(indices))
		for j, i := range indices {
			values[j] = float32(i)/4 - 2
		}
		return Tensor{Shape: shape, F32: values}
	}
	all, small := make([]int, 24), make([]int8, 24)
	for i := range all {
		all[i], small[i] = i, int8(i-8)
	}
	base := pick([]int{4, 6}, all...)
	want := map[string]Tensor{
		"base": base, "tied": base, "half": base, "brain": base, "double": base,
		"transposed": pick([]int{6, 4}, 0, 6, 12, 18, 1, 7, 13, 19, 2, 8, 14, 20, 3, 9, 15, 21, 4, 10, 16, 22, 5, 11, 17, 23),
		"permuted":   pick([]int{4, 2, 3}, 0, 4, 8, 12, 16, 20, 1, 5, 9, 13, 17, 21, 2, 6, 10, 14, 18, 22, 3, 7, 11, 15, 19, 23),
		"rows":       pick([]int{2, 6}, all[6:18]...),
		"stepped":    pick([]int{3, 3}, 6, 8, 10, 12, 14, 16, 18, 20, 22),
		"repeated":   pick([]int{2, 6}, slices.Repeat(all[:6], 2)...),
		"scalar":     pick([]int{}, 15),
		"empty":      pick([]int{0, 6}),
		"small":      {Shape: []int{4, 6}, I8: small},
	}
	for file, name := range storedAs {
		got, err := readAs(name, fixture(t, file))
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		if !reflect.DeepEqual(got.Tensors, want) {
			t.Errorf("%s:\n got %v\nwant %v", file, got.Tensors, want)
		}
		if &got.Tensors["base"].F32[0] == &got.Tensors["tied"].F32[0] {
			t.Errorf("%s: tied tensors share memory, so training one would change the other", file)
		}
	}
}

func TestChoiceOfFile(t *testing.T) {
	both := fstest.MapFS{"model.safetensors": {Data: fixture(t, "all.safetensors")}, "pytorch_model.bin": {}}
	if _, err := ReadPretrained(both); err != nil {
		t.Errorf("safetensors was not preferred: %v", err)
	}
	_, err := readAs("tf_model.h5", nil)
	wantError(t, err, "needs model.safetensors or pytorch_model.bin")
}

func TestDamageNeverPanics(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for file, name := range storedAs {
		data := fixture(t, file)
		for size := 0; size < len(data); size += 3 {
			_, err := readAs(name, data[:size])
			wantError(t, err, name+": ")
		}
		for range 2000 {
			damaged := slices.Clone(data)
			damaged[rng.IntN(len(data))] = byte(rng.Uint32())
			if f, err := readAs(name, damaged); err == nil {
				checkConsistent(t, f, len(data))
			}
		}
	}
}
