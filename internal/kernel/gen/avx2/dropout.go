package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// words returns a memory operand with four 64-bit values.
func words(name string, value func(i uint64) uint64) Mem {
	table := GLOBL(name, RODATA|NOPTR)
	for i := range 4 {
		DATA(8*i, U64(value(uint64(i))))
	}
	return table
}

// mixer returns what sets each 64-bit lane of z to (z ^ z>>shift) * factor.
func mixer(shift uint8, factor uint64) func(z vec) {
	low := words(fmt.Sprintf("mixLow%d", shift), func(uint64) uint64 { return factor })
	high := words(fmt.Sprintf("mixHigh%d", shift), func(uint64) uint64 { return factor >> 32 })
	return func(z vec) {
		a, b := YMM(), YMM()
		VPSRLQ(U8(shift), z, a)
		VPXOR(a, z, z)
		VPSRLQ(U8(32), z, a)
		VPMULUDQ(low, a, a)
		VPMULUDQ(high, z, b)
		VPMULUDQ(low, z, z)
		VPADDQ(a, b, a)
		VPSLLQ(U8(32), a, a)
		VPADDQ(a, z, z)
	}
}

// addKept runs four SplitMix64 generators side by side, for sixteen elements at a time.
func addKept() {
	const gamma = 0x9e3779b97f4a7c15
	starts := words("mixStarts", func(i uint64) uint64 { return 4 * i * gamma })
	advance := words("mixAdvance", func(uint64) uint64 { return 16 * gamma & (1<<64 - 1) })
	first, second := mixer(30, 0xbf58476d1ce4e5b9), mixer(27, 0x94d049bb133111eb)

	function("addKept", "func(dst, src []float32, state uint64, threshold uint32, scale float32)")
	dst, src, scale, state, threshold := base("dst"), base("src"), scalar("scale"), YMM(), YMM()
	VMOVQ(integer("state"), state.AsX())
	VPBROADCASTQ(state.AsX(), state)
	VPADDQ(starts, state, state)
	VMOVD(Load(Param("threshold"), GP32()), threshold.AsX())
	VPBROADCASTD(threshold.AsX(), threshold)
	countdown(length("dst"), 16, func() {
		z, other := load(state), YMM()
		first(z)
		second(z)
		VPSRLQ(U8(31), z, other)
		VPXOR(other, z, z)
		VEXTRACTI128(U8(1), z, other.AsX())
		for i, draws := range []vec{z, other} {
			VPMOVZXWD(draws.AsX(), draws)
			VPCMPGTD(draws, threshold, draws)
			VANDNPS(scale, draws, draws)
			VMULPS(at(src, 32*i), draws, draws)
			VADDPS(at(dst, 32*i), draws, draws)
			VMOVUPS(draws, at(dst, 32*i))
		}
		VPADDQ(advance, state, state)
		ADDQ(U8(64), src)
		ADDQ(U8(64), dst)
	})
	finish()
}
