package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tileInt8 adds two VPMADDUBSW results in 16 bits before it widens them, which
// takes three multiplies for 64 products and not four. The weights are scaled so
// that such a sum cannot overflow: see kernel.QuantizeWeights.
func tileInt8() {
	function("tileInt8", "func(rows, k int, a []uint8, ranges []float32, w []int8, terms, c []float32, cRow int)")
	rows, k, a, ranges := integer("rows"), integer("k"), base("a"), base("ranges")
	terms, c, cRow := base("terms"), base("c"), stride("cRow")
	k3 := GP64()
	LEAQ(Mem{Base: k, Index: k, Scale: 2}, k3)
	ones := load(bits(0x00010001))
	countdown(rows, 4, func() {
		var sums [4][2]vec
		for i := range sums {
			sums[i] = [2]vec{zero(), zero()}
		}
		w := base("w")
		countdown(copyOf(k), 8, func() {
			starts := []Mem{at(a, 0), at(a, 0).Idx(k, 1), at(a, 0).Idx(k, 2), at(a, 0).Idx(k3, 1)}
			accumulateInt8(starts, w, ones, sums)
			ADDQ(U8(8), a)
			ADDQ(U32(128), w)
		})
		ADDQ(k3, a)
		for i, row := range sums {
			step, least := broadcast(at(ranges, 8*i)), broadcast(at(ranges, 8*i+4))
			for j, sum := range row {
				VCVTDQ2PS(sum, sum)
				VMULPS(step, sum, sum)
				VFMADD231PS(at(terms, 32*j), least, sum)
				out := load(at(terms, 128+32*j))
				VFMADD231PS(at(terms, 64+32*j), sum, out)
				VMOVUPS(out, at(c, 32*j))
			}
			ADDQ(cRow, c)
		}
		ADDQ(U8(32), ranges)
	})
	finish()
}

// accumulateInt8 adds eight inputs of four rows to their sixteen sums.
func accumulateInt8(rows []Mem, w reg.Register, ones vec, sums [4][2]vec) {
	weights := []Op{load(at(w, 0)), load(at(w, 32)), load(at(w, 64)), at(w, 96)}
	for i, row := range rows {
		first, second, left, extra := YMM(), YMM(), YMM(), YMM()
		VPBROADCASTD(row, first)
		VPBROADCASTD(row.Offset(4), second)
		VPMADDUBSW(weights[0], first, left)
		VPMADDUBSW(weights[2], second, extra)
		VPMADDUBSW(weights[1], first, first)
		VPMADDUBSW(weights[3], second, second)
		VPADDW(extra, left, left)
		VPADDW(second, first, first)
		VPMADDWD(ones, left, left)
		VPMADDWD(ones, first, first)
		VPADDD(left, sums[i][0], sums[i][0])
		VPADDD(first, sums[i][1], sums[i][1])
	}
}

func quantize() {
	function("quantize", "func(dst []uint8, x []float32) (step, least float32)")
	dst, x, n := base("dst"), base("x"), length("x")
	least, most := load(constant(math.MaxFloat32)), load(constant(-math.MaxFloat32))
	each(n, func(l lanes) {
		VMINPS(l.loadOr(x, least), least, least)
		VMAXPS(l.loadOr(x, most), most, most)
	})
	reduce(least, VMINPS)
	reduce(most, VMAXPS)
	step, inverse := YMM(), load(constant(1))
	VSUBPS(least, most, step)
	VDIVPS(constant(255), step, step)
	VMAXPS(constant(1e-30), step, step)
	VDIVPS(step, inverse, inverse)
	each(n, func(l lanes) {
		v, high := l.loadOr(x, least), XMM()
		VSUBPS(least, v, v)
		VMULPS(inverse, v, v)
		VCVTPS2DQ(v, v)
		VEXTRACTI128(U8(1), v, high)
		VPACKSSDW(high, v.AsX(), high)
		VPACKUSWB(high, high, high)
		VMOVQ(high, Mem{Base: dst, Index: l.index, Scale: 1})
	})
	VZEROUPPER()
	Store(step.AsX(), Return("step"))
	Store(least.AsX(), Return("least"))
	RET()
}
