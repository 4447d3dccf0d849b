// Command avx2 writes the kernel package's amd64 assembly. The generators are a
// module of their own so that the product does not depend on the assembler.
package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	tile()
	transposeStrip()
	packStrip()
	gatherTiles()
	vecMat()
	tileInt8()
	quantize()
	axpy()
	dot()
	adamW()
	gelu()
	geluBackward()
	sigmoid()
	softmax()
	layerNorm()
	layerNormBackward()
	addKept()
	Generate()
}

// vec is eight float32 lanes.
type vec = reg.VecVirtual

func function(name, signature string) {
	TEXT(name+"AVX2", NOSPLIT, signature)
	Pragma("noescape")
}

func finish() {
	VZEROUPPER()
	RET()
}

func base(slice string) reg.Register    { return Load(Param(slice).Base(), GP64()) }
func length(slice string) reg.Register  { return Load(Param(slice).Len(), GP64()) }
func integer(param string) reg.Register { return Load(Param(param), GP64()) }

// stride loads a count of float32 elements as a count of bytes.
func stride(param string) reg.Register {
	r := integer(param)
	SHLQ(Imm(2), r)
	return r
}

func at(r reg.Register, offset int) Mem { return Mem{Base: r, Disp: offset} }

func zero() vec {
	v := YMM()
	VXORPS(v, v, v)
	return v
}

func broadcast(src Op) vec {
	v := YMM()
	VBROADCASTSS(src, v)
	return v
}

func scalar(param string) vec { return broadcast(Load(Param(param), XMM())) }

var constants = map[uint32]Mem{}

// bits returns a memory operand with b in every lane.
func bits(b uint32) Mem {
	if _, ok := constants[b]; !ok {
		constants[b] = GLOBL(fmt.Sprintf("x%08x", b), RODATA|NOPTR)
		for i := range 4 {
			DATA(8*i, U64(uint64(b)<<32|uint64(b)))
		}
	}
	return constants[b]
}

func constant(f float64) Mem { return bits(math.Float32bits(float32(f))) }

func load(src Op) vec {
	v := YMM()
	VMOVUPS(src, v)
	return v
}

var labels int

func newLabel() string {
	labels++
	return fmt.Sprintf("l%d", labels)
}

// countdown runs body while n is at least step, taking step off each time.
func countdown(n reg.Register, step int, body func()) {
	top, end := newLabel(), newLabel()
	CMPQ(n, U8(step))
	JL(LabelRef(end))
	Label(top)
	body()
	SUBQ(U8(step), n)
	CMPQ(n, U8(step))
	JGE(LabelRef(top))
	Label(end)
}

func copyOf(r reg.Register) reg.Register {
	c := GP64()
	MOVQ(r, c)
	return c
}
