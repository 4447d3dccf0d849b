package weights

import (
	"math"
	"strings"
	"testing"
)

func TestLargeMatricesBecomeInt8AndComeBackClose(t *testing.T) {
	data := make([]float32, 64*64)
	for i := range data {
		data[i] = float32(math.Sin(float64(i*i))) * float32(i/64) // each row has its own scale, and the first is zero
	}
	set := Set{}
	set.Put("large", 64, 64, data)
	set.Put("small", 2, 2, data[:4])
	set = set.Quantized()
	if set["large"].I8 == nil || set["small"].I8 != nil {
		t.Fatal("only the large matrix must be int8")
	}
	got, err := set.Float("large", 64, 64)
	if err != nil {
		t.Fatal(err)
	}
	for i := range data {
		if math.Abs(float64(got[i]-data[i])) > float64(i/64)/60 { // half a step, for a quad of four full weights
			t.Fatalf("element %d is %g, want %g", i, got[i], data[i])
		}
	}
}

func TestUnusableTensorsAreNamed(t *testing.T) {
	set := Set{}
	set.Put("wide", 1, 3, make([]float32, 3))
	set.Put("broken", 1, 2, []float32{0, float32(math.NaN())})
	for name, want := range map[string]string{"absent": "absent is missing", "wide": "wide has shape [1 3]", "broken": "broken holds NaN"} {
		if _, err := set.Float(name, 1, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
