package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile has one unrolled variant for each number of rows, so edges cost no copy.
func tile() {
	function("tile", "func(rows, k int, a []float32, aRow, aCol int, b []float32, bRow int, c []float32, cRow int, add bool)")
	rows := integer("rows")
	for n := 6; n >= 1; n-- {
		next := newLabel()
		if n > 1 {
			CMPQ(rows, U8(n))
			JNE(LabelRef(next))
		}
		tileRows(n)
		finish()
		if n > 1 {
			Label(next)
		}
	}
}

func tileRows(rows int) {
	k, upper, aRow, aCol := integer("k"), base("a"), stride("aRow"), stride("aCol")
	b, bRow, lower := base("b"), stride("bRow"), GP64()
	LEAQ(Mem{Base: upper, Index: aRow, Scale: 2}, lower)
	ADDQ(aRow, lower)
	sums := make([][2]vec, rows)
	for i := range sums {
		sums[i] = [2]vec{zero(), zero()}
	}
	multiply := func(aOffset, bOffset int) {
		left, right := load(at(b, bOffset)), load(at(b, bOffset+32))
		PREFETCHT0(at(b, bOffset+1024))
		for i, sum := range sums {
			src := at([]reg.Register{upper, lower}[i/3], aOffset)
			if i%3 > 0 {
				src = src.Idx(aRow, uint8(i%3))
			}
			x := broadcast(src)
			VFMADD231PS(left, x, sum[0])
			VFMADD231PS(right, x, sum[1])
		}
	}
	step := func() {
		multiply(0, 0)
		ADDQ(aCol, upper)
		ADDQ(aCol, lower)
		ADDQ(bRow, b)
	}
	// With packed operands the strides are constants, and four steps share their additions.
	unrolled := func(aBytes int) {
		skip := newLabel()
		CMPQ(aCol, U8(aBytes))
		JNE(LabelRef(skip))
		CMPQ(bRow, U8(64))
		JNE(LabelRef(skip))
		countdown(k, 4, func() {
			for u := range 4 {
				multiply(u*aBytes, u*64)
			}
			ADDQ(U8(4*aBytes), upper)
			ADDQ(U8(4*aBytes), lower)
			ADDQ(U32(4*64), b)
		})
		Label(skip)
	}
	c, cRow, store := base("c"), stride("cRow"), newLabel()
	ahead := copyOf(c)
	for range sums {
		PREFETCHT0(at(ahead, 0))
		PREFETCHT0(at(ahead, 60))
		ADDQ(cRow, ahead)
	}
	if rows == 6 {
		unrolled(4)
		unrolled(4 * rows)
	}
	countdown(k, 2, func() { step(); step() })
	countdown(k, 1, step)

	add := Load(Param("add"), GP8())
	TESTB(add, add)
	JZ(LabelRef(store))
	row := copyOf(c)
	for _, sum := range sums {
		VADDPS(at(row, 0), sum[0], sum[0])
		VADDPS(at(row, 32), sum[1], sum[1])
		ADDQ(cRow, row)
	}
	Label(store)
	for _, sum := range sums {
		VMOVUPS(sum[0], at(c, 0))
		VMOVUPS(sum[1], at(c, 32))
		ADDQ(cRow, c)
	}
}

func transposeStrip() {
	function("transposeStrip", "func(dst, src []float32, srcRow, k int)")
	dst, src, srcRow, k := base("dst"), base("src"), stride("srcRow"), integer("k")
	countdown(k, 4, func() {
		// Row i goes to the low half of rows[i] and row i+4 to its high half.
		var rows, pairs [4]vec
		p := copyOf(src)
		for i := range rows {
			rows[i] = YMM()
			VMOVUPS(at(p, 0), rows[i].AsX())
			VINSERTF128(U8(1), Mem{Base: p, Index: srcRow, Scale: 4}, rows[i], rows[i])
			ADDQ(srcRow, p)
		}
		for i := range 2 {
			pairs[i], pairs[i+2] = YMM(), YMM()
			VUNPCKLPS(rows[2*i+1], rows[2*i], pairs[i])
			VUNPCKHPS(rows[2*i+1], rows[2*i], pairs[i+2])
		}
		for i := range 4 {
			column := YMM()
			VSHUFPS(U8([]int{0x44, 0xee}[i%2]), pairs[i/2*2+1], pairs[i/2*2], column)
			VMOVUPS(column, at(dst, 64*i))
		}
		ADDQ(U8(16), src)
		ADDQ(U32(256), dst)
	})
	finish()
}

func gatherTiles() {
	function("gatherTiles", "func(dst, src []float32, srcRow, k int)")
	dst, src, srcRow, k := base("dst"), base("src"), stride("srcRow"), integer("k")
	tileBytes := copyOf(k)
	IMUL3Q(U8(24), k, tileBytes)
	countdown(k, 1, func() {
		// The processor's own prefetcher does not follow so long a stride.
		for _, offset := range []int{0, 64, 128, 188} {
			PREFETCHT0(at(src, offset).Idx(srcRow, 8))
		}
		to := copyOf(dst)
		for i := range 8 {
			four, two := XMM(), XMM()
			VMOVUPS(at(src, 24*i), four)
			VMOVQ(at(src, 24*i+16), two)
			VMOVUPS(four, at(to, 0))
			VMOVQ(two, at(to, 16))
			ADDQ(tileBytes, to)
		}
		ADDQ(srcRow, src)
		ADDQ(U8(24), dst)
	})
	finish()
}

func packStrip() {
	function("packStrip", "func(dst, src []float32, srcRow, k int)")
	dst, src, srcRow, k := base("dst"), base("src"), stride("srcRow"), integer("k")
	countdown(k, 1, func() {
		PREFETCHT0(at(src, 60).Idx(srcRow, 8))
		VMOVUPS(load(at(src, 0)), at(dst, 0))
		VMOVUPS(load(at(src, 32)), at(dst, 32))
		ADDQ(srcRow, src)
		ADDQ(U8(64), dst)
	})
	finish()
}

func vecMat() {
	function("vecMat", "func(y, x, w []float32)")
	y, n, x, k, w := base("y"), length("y"), base("x"), length("x"), base("w")
	wRow := copyOf(n)
	SHLQ(Imm(2), wRow)
	sweep := func(column reg.Register, term func(factor vec, row reg.Register)) {
		next, left := copyOf(x), copyOf(k)
		countdown(left, 1, func() {
			term(broadcast(at(next, 0)), column)
			ADDQ(U8(4), next)
			ADDQ(wRow, column)
		})
	}
	countdown(n, 64, func() {
		var sums [8]vec
		for i := range sums {
			sums[i] = load(at(y, 32*i))
		}
		sweep(copyOf(w), func(factor vec, row reg.Register) {
			for i, sum := range sums {
				VFMADD231PS(at(row, 32*i), factor, sum)
			}
		})
		for i, sum := range sums {
			VMOVUPS(sum, at(y, 32*i))
		}
		ADDQ(U32(256), y)
		ADDQ(U32(256), w)
	})
	each(n, func(l lanes) {
		sum := l.load(y)
		sweep(copyOf(w), func(factor vec, row reg.Register) { VFMADD231PS(l.load(row), factor, sum) })
		l.store(sum, y)
	})
	finish()
}
