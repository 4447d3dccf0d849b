package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func packFloats(w Matrix, bias []float32) *Int8Weights {
	weights, scales := make([]int8, w.Rows*w.Cols), make([]float32, w.Rows)
	for i := range scales {
		scales[i] = QuantizeWeights(weights[i*w.Cols:], w.Row(i))
	}
	return PackInt8(weights, scales, bias, w.Cols)
}

func mulInt8(c, x Matrix, w *Int8Weights) {
	var inputs Int8Inputs
	inputs.Set(x)
	MulInt8(c, &inputs, w)
}

func TestInt8ProductIsCloseToFloatAndAgreesWithItsTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		rows, in, out := 1+rng.IntN(14), 1+rng.IntN(400), 1+rng.IntN(50)
		x, w := randomMatrix(rng, rows, in, 1, false), randomMatrix(rng, out, in, 1/math.Sqrt(float64(in)), false)
		bias, exact := normal(rng, out, 1), randomMatrix(rng, rows, out, 1, false)
		got, twin, packed := clone(exact), clone(exact), packFloats(w, bias)
		for i := range rows {
			copy(exact.Row(i), bias)
		}
		naiveMul(exact, x, w.T(), true)
		mulInt8(got, x, packed)
		using(portable, func() { mulInt8(twin, x, packed) })
		mustAgree(t, fmt.Sprint("twin ", rows, in, out), got.Data, twin.Data, tolerance)
		mustAgree(t, fmt.Sprint("float ", rows, in, out), got.Data, exact.Data, 0.08)
	}
}

func TestFullRangeWeightsDoNotOverflow(t *testing.T) {
	onEachBackend(t, func(t *testing.T, _ *rand.Rand) {
		const in = 64
		x := slices.Repeat([]float32{1}, in)
		x[0] = 0 // so that the ones are quantised to 255
		w := slices.Concat(slices.Repeat([]int8{127}, in), slices.Repeat([]int8{-128}, in), make([]int8, in))
		got := make([]float32, 3)
		mulInt8(Dense(1, 3, got), Dense(1, in, x), PackInt8(w, []float32{1, 1, 0}, []float32{0, 0, 2}, in))
		mustAgree(t, "product", got, []float32{127 * (in - 1), -128 * (in - 1), 2}, 0.01)
	})
}
