package tensorfile

import (
	"archive/zip"
	"bytes"
	"reflect"
	"strings"
	"testing"
)

// legacyFile wraps a pickled state dictionary whose one storage, "0", holds the floats 1 and 2.
func legacyFile(state string) []byte {
	return []byte(legacyMagic + "M\xe9\x03.}." + state + ".]U\x010a." + "\x02\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x80\x3f\x00\x00\x00\x40")
}

// pickledVector takes the opcodes of three integers.
func pickledVector(offset, length, stride string) string {
	return "ctorch._utils\n_rebuild_tensor_v2\n((U\x07storagectorch\nFloatStorage\nU\x010U\x03cpuK\x02NtQ" +
		offset + length + "\x85" + stride + "\x85\x89NtR"
}

func TestCheckpointFromPython2(t *testing.T) {
	f, err := decodeCheckpoint(legacyFile("ccollections\nOrderedDict\n]](U\x01w" + pickledVector("K\x00", "K\x02", "K\x01") + "ea\x85R"))
	if want := (Tensor{Shape: []int{2}, F32: []float32{1, 2}}); err != nil || !reflect.DeepEqual(f.Tensors["w"], want) {
		t.Errorf("got %v and error %v, want %v", f.Tensors, err, want)
	}
}

func zipped(t *testing.T, name, content string) []byte {
	t.Helper()
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	w, err := archive.Create(name)
	if err == nil {
		_, err = w.Write([]byte(content))
	}
	if err != nil || archive.Close() != nil {
		t.Fatal("cannot zip", err)
	}
	return buf.Bytes()
}

func TestCheckpointRefusals(t *testing.T) {
	const huge = "J\xff\xff\xff\x7f"
	vector := func(offset, length, stride string) []byte {
		return legacyFile("}U\x01w" + pickledVector(offset, length, stride) + "s")
	}
	for _, c := range []struct {
		want string
		data []byte
	}{
		{`asks for "torch.nn.modules.linear.Linear"`, fixture(t, "module.bin")},
		{`asks for "datetime.date"`, legacyFile("cdatetime\ndate\n)R")},
		{`asks for "copy_reg._reconstructor"`, legacyFile("ccopy_reg\n_reconstructor\n")}, // gopickle alone would allow it
		{"opcode 0x93", legacyFile("U\x01aU\x01b\x93")},
		{"pickle has no end", legacyFile("X\xff\xff\xff\xff")},
		{"far too long", legacyFile(strings.Repeat("(", maxOpcodes))},
		{"damaged pickle", legacyFile("}(Nu")},
		{"dictionary of tensors", legacyFile("]")},
		{`entry "epoch" is not a tensor`, legacyFile("}U\x05epochK\x01s")},
		{"reaches beyond", vector("K\x01", "K\x02", "K\x01")},
		{"reaches beyond", vector("K\x00", "K\x02", huge)},
		{"too large", vector("K\x00", huge, "K\x00")},
		{"malformed tensor", vector("K\x01", "K\x02", "J\xff\xff\xff\xff")},
		{"no data.pkl", zipped(t, "notes.txt", "ferns")},
		{"big-endian", zipped(t, "model/byteorder", "big")},
		{"claims 1000000 bytes", zipped(t, "model/data.pkl", strings.Repeat("N", 1e6))},
		{"checksum", bytes.Replace(fixture(t, "zip.bin"), []byte("tied"), []byte("tide"), 1)},
		{"git lfs pull", []byte("version https://git-lfs.github.com/spec/v1\n")},
		{"not a file from torch.save", []byte("<html>")},
	} {
		_, err := decodeCheckpoint(c.data)
		wantError(t, err, c.want)
	}
}

func FuzzDecodeCheckpoint(f *testing.F) {
	f.Add(fixture(f, "zip.bin"))
	f.Add(fixture(f, "legacy.bin"))
	f.Add(legacyFile("}U\x01w" + pickledVector("K\x00", "K\x02", "K\x01") + "s"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := decodeCheckpoint(data); err == nil {
			checkConsistent(t, file, len(data))
		}
	})
}
