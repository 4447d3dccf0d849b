package kernel

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomMatrix returns a view with a gap after each row or column.
func randomMatrix(rng *rand.Rand, rows, cols int, spread float64, columnMajor bool) Matrix {
	if columnMajor {
		return randomMatrix(rng, cols, rows, spread, false).T()
	}
	return Dense(rows, cols+3, normal(rng, rows*(cols+3), spread)).Block(0, 0, rows, cols)
}

func naiveMul(c, a, b Matrix, add bool) {
	for i := range c.Rows {
		for j := range c.Cols {
			var sum float64
			if add {
				sum = float64(c.Row(i)[j])
			}
			for p := range a.Cols {
				sum += float64(a.Data[i*a.RowStride+p*a.ColStride]) * float64(b.Data[p*b.RowStride+j*b.ColStride])
			}
			c.Row(i)[j] = float32(sum)
		}
	}
}

func clone(m Matrix) Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func TestMulMatchesTheDefinitionForAnyShape(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		shapes := [][3]int{{1, 1, 1}, {0, 3, 4}, {3, 0, 4}, {3, 0, 16}, {3, 4, 0}, {6, 16, 16}, {100, 401, 213}}
		for range 60 {
			shapes = append(shapes, [3]int{1 + rng.IntN(55), 1 + rng.IntN(70), 1 + rng.IntN(50)})
		}
		for _, s := range shapes {
			for variant := range 8 {
				a := randomMatrix(rng, s[0], s[1], 1, variant&1 != 0)
				b := randomMatrix(rng, s[1], s[2], 1/math.Sqrt(float64(s[1])), variant&2 != 0)
				want, add := randomMatrix(rng, s[0], s[2], 1, false), variant&4 != 0
				got, threaded := clone(want), clone(want)
				naiveMul(want, a, b, add)
				Mul(got, a, b, add, 1)
				Mul(threaded, a, b, add, 3)
				mustAgree(t, fmt.Sprint(s, variant), got.Data, want.Data, tolerance)
				mustAgree(t, fmt.Sprint(s, variant, " on three threads"), threaded.Data, got.Data, 0)
			}
		}
	})
}

func TestAffineAddsTheBiasToEveryRow(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		const rows, in, out = 55, 200, 401
		a, b, bias := randomMatrix(rng, rows, in, 1, false), randomMatrix(rng, in, out, 0.1, true), normal(rng, out, 1)
		want := Dense(rows, out, slices.Repeat(bias, rows))
		got, packed := Dense(rows, out, normal(rng, rows*out, 1)), Dense(rows, out, normal(rng, rows*out, 1))
		naiveMul(want, a, b, true)
		Affine(got, a, b, bias, 2)
		AffinePacked(packed, a, Pack(b), bias, 1)
		mustAgree(t, "Affine", got.Data, want.Data, tolerance)
		mustAgree(t, "AffinePacked", packed.Data, got.Data, 0)
	})
}

func TestVecMatMatchesTheDefinition(t *testing.T) {
	onEachBackend(t, func(t *testing.T, rng *rand.Rand) {
		for n := 1; n < 150; n += 7 {
			x, w, got := normal(rng, 9, 1), normal(rng, 9*n, 1), normal(rng, n+8, 1)
			want := slices.Clone(got)
			naiveMul(Dense(1, n, want), Dense(1, 9, x), Dense(9, n, w), true)
			VecMat(got[:n], x, w)
			mustAgree(t, fmt.Sprint(n), got, want, tolerance)
		}
	})
}

// BenchmarkPeak runs the tiles on operands that stay in L1, which is as fast as a core goes.
func BenchmarkPeak(b *testing.B) {
	const depth, int8Rows = 192, 48
	rng := rand.New(rand.NewPCG(1, 2))
	x, w, y := normal(rng, int8Rows*2*depth, 1), normal(rng, 2*depth*panelCols, 1), make([]float32, int8Rows*panelCols)
	var inputs Int8Inputs
	inputs.Set(Dense(int8Rows, 2*depth, x))
	weights := packFloats(Dense(panelCols, 2*depth, w), make([]float32, panelCols))
	measure := func(name string, rows, k int, run func()) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(2*rows*k*panelCols*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
		})
	}
	measure("fp32", tileRows, depth, func() { active.tile(tileRows, depth, x, depth, 1, w, panelCols, y, panelCols, false) })
	measure("int8", int8Rows, 2*depth, func() { MulInt8(Dense(int8Rows, panelCols, y), &inputs, weights) })
}

func BenchmarkMul(b *testing.B) {
	const rows, in, out = 900, 384, 1536
	rng := rand.New(rand.NewPCG(1, 2))
	x, w, y := Dense(rows, in, normal(rng, rows*in, 1)), Dense(out, in, normal(rng, out*in, 1)), Dense(rows, out, normal(rng, rows*out, 1))
	weights := packFloats(w, make([]float32, out))
	var inputs Int8Inputs
	result := make([]float32, rows*out)
	like := func(m Matrix) Matrix { return Dense(m.Rows, m.Cols, result) }
	products := []struct {
		name string
		run  func()
	}{
		{"forward", func() { Mul(like(y), x, w.T(), false, 1) }},
		{"input-gradient", func() { Mul(like(x), y, w, false, 1) }},
		{"weight-gradient", func() { Mul(like(w), y.T(), x, false, 1) }},
		{"int8", func() {
			for i := 0; i < rows; i += 60 {
				inputs.Set(x.Block(i, 0, 60, in))
				MulInt8(like(y).Block(0, 0, 60, out), &inputs, weights)
			}
		}},
	}
	for _, backend := range []backend{fastest(), portable} {
		for _, p := range products {
			b.Run(backend.name+"/"+p.name, func(b *testing.B) {
				using(backend, func() {
					for b.Loop() {
						p.run()
					}
				})
				b.ReportMetric(2*rows*in*out*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		}
	}
}
