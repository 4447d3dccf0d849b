package encoder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/nn/nntest"
	"github.com/argmine/argmine/internal/weights"
)

func randomEncoders(tb testing.TB, c Config) (*Encoder, *Int8, []*nn.Param) {
	tb.Helper()
	b, set := nn.Random(1), weights.Set{}
	e := New(c, b)
	params, _ := b.Params()
	for _, p := range params {
		set.Put(p.Name, p.Rows, p.Cols, p.Data)
	}
	quantized, err := NewInt8(c, set.Quantized())
	if err != nil {
		tb.Fatal(err)
	}
	return e, quantized, params
}

func randomSentences(c Config, count int) (ids []int32, lengths []int) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range count {
		lengths = append(lengths, 10+rng.IntN(50))
		for range lengths[len(lengths)-1] {
			ids = append(ids, rng.Int32N(int32(c.Vocabulary)))
		}
	}
	return ids, lengths
}

func TestGradientOfTheEncoder(t *testing.T) {
	e, _, params := randomEncoders(t, Config{5, 8, 8, 2, 2, 12, 1e-5, 0})
	e.Dropout = 0.1
	nntest.Check(t, params, func(tape *nn.Tape) float64 {
		return nntest.Loss(tape, e.Encode(tape, []int32{1, 4, -1, 2, 0, 3, 1}, []int{4, 3}))
	})
}

func TestInt8IsCloseToFloatAndIgnoresNeighbours(t *testing.T) {
	c := Config{100, 64, 60, 2, 3, 130, 1e-5, 0}
	e, quantized, _ := randomEncoders(t, c)
	ids, lengths := randomSentences(c, 9)
	exact, got := e.Encode(new(nn.Tape), ids, lengths), quantized.Encode(new(nn.Tape), ids, lengths)
	for i := range exact.Rows {
		a, b := exact.Row(i), got.Row(i)
		if cosine := float64(kernel.Dot(a, b)) / math.Sqrt(float64(kernel.Dot(a, a)*kernel.Dot(b, b))); !(cosine > 0.999) {
			t.Fatalf("piece %d: cosine with float32 is %g", i, cosine)
		}
	}
	from := 0
	for _, n := range lengths {
		alone := quantized.Encode(new(nn.Tape), ids[from:from+n], []int{n})
		if !slices.Equal(alone.Data, got.Data[from*c.Width:(from+n)*c.Width]) {
			t.Fatalf("the sequence at %d differs when encoded alone", from)
		}
		from += n
	}
}

// The shape is MiniLM-L6's, on one core.
func BenchmarkEncode(b *testing.B) {
	c := Config{1000, 512, 384, 6, 12, 1536, 1e-12, 0}
	ids, lengths := randomSentences(c, 24)
	e, quantized, params := randomEncoders(b, c)
	var tape nn.Tape
	run := func(name string, pass func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				tape.Reset()
				pass()
			}
			b.ReportMetric(float64(b.N*len(ids))/b.Elapsed().Seconds(), "pieces/s")
		})
	}
	run("int8", func() { quantized.Encode(&tape, ids, lengths) })
	run("float32", func() { e.Encode(&tape, ids, lengths) })
	var optimiser nn.Optimiser
	for _, p := range params[4:] {
		optimiser.Add(p, 1e-5)
	}
	e.Dropout = 0.1
	run("training", func() {
		tape.Train(1)
		tape.Collect(e.Encode(&tape, ids, lengths), &nn.Tensor{Grad: slices.Repeat([]float32{1e-3, -1e-3}, len(ids)*c.Width/2)})
		tape.Backward()
		optimiser.Step(1, 1)
	})
}
