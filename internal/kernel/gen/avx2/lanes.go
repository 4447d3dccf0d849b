package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// lanes is one step of an element-wise loop: eight elements, or a masked tail.
type lanes struct {
	index reg.Register
	mask  vec // nil except on the tail
}

var maskTable *Mem

// each emits body for every group of eight of n elements and again for the
// tail, so that a kernel takes any length and never touches memory past it.
func each(n reg.Register, body func(lanes)) {
	if maskTable == nil {
		table := GLOBL("tailMask", RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(1<<64-1))
		}
		for i := range 4 {
			DATA(32+8*i, U64(0))
		}
		maskTable = &table
	}
	index, left, end := GP64(), copyOf(n), newLabel()
	XORQ(index, index)
	countdown(left, 8, func() {
		body(lanes{index: index})
		ADDQ(U8(8), index)
	})
	NEGQ(left)
	JZ(LabelRef(end))
	table := GP64()
	LEAQ(*maskTable, table)
	body(lanes{index, load(Mem{Base: table, Index: left, Scale: 4, Disp: 32})})
	Label(end)
}

func (l lanes) at(p reg.Register) Mem { return Mem{Base: p, Index: l.index, Scale: 4} }

// load reads zero in the lanes past the end.
func (l lanes) load(p reg.Register) vec {
	if l.mask == nil {
		return load(l.at(p))
	}
	v := YMM()
	VMASKMOVPS(l.at(p), l.mask, v)
	return v
}

// loadOr reads fill in the lanes past the end.
func (l lanes) loadOr(p reg.Register, fill vec) vec {
	v := l.load(p)
	if l.mask != nil {
		VBLENDVPS(l.mask, v, fill, v)
	}
	return v
}

// clip zeroes the lanes of v past the end.
func (l lanes) clip(v vec) {
	if l.mask != nil {
		VANDPS(l.mask, v, v)
	}
}

func (l lanes) store(v vec, p reg.Register) {
	if l.mask == nil {
		VMOVUPS(v, l.at(p))
		return
	}
	VMASKMOVPS(v, l.mask, l.at(p))
}

// reduce folds the lanes of v with op and leaves the result in all of them.
func reduce(v vec, op func(...Op)) {
	t := YMM()
	VPERM2F128(U8(1), v, v, t)
	op(t, v, v)
	VPERMILPS(U8(0x4e), v, t)
	op(t, v, v)
	VPERMILPS(U8(0xb1), v, t)
	op(t, v, v)
}

// polynomial evaluates coefficients, highest power first, at x.
func polynomial(x vec, coefficients ...float64) vec {
	p := load(constant(coefficients[0]))
	for _, c := range coefficients[1:] {
		VFMADD213PS(constant(c), x, p)
	}
	return p
}
