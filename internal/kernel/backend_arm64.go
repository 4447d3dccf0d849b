//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// fastest keeps the twins for the routines that take little of the time.
func fastest() backend {
	b := portable
	b.name = "neon"
	b.tile, b.vecMat, b.quantize = tileNEON, vecMatARM, quantizeARM
	b.axpy, b.dot, b.gelu, b.sigmoid, b.softmax = axpyARM, dotARM, geluARM, sigmoidARM, softmaxARM
	if cpu.ARM64.HasASIMDDP {
		b.name, b.tileInt8 = "neon+dotprod", tileInt8NEON
	}
	return b
}

//go:noescape
func tileNEON(rows, k int, a []float32, aRow, aCol int, b []float32, bRow int, c []float32, cRow int, add bool)

//go:noescape
func tileInt8NEON(rows, k int, a []uint8, ranges []float32, w []int8, terms, c []float32, cRow int)

// The routines below take a multiple of four elements, or for quantize and dot, eight.

//go:noescape
func extremesNEON(x []float32) (least, most float32)

//go:noescape
func quantizeNEON(dst []uint8, x []float32, least, inverse float32)

//go:noescape
func axpyNEON(y []float32, a float32, x []float32)

//go:noescape
func dotNEON(x, y []float32) float32

//go:noescape
func geluNEON(dst, x []float32)

//go:noescape
func expNEON(x []float32, shift, scale float32)

func vecMatARM(y, x, w []float32) {
	whole := len(y) / panelCols * panelCols
	for j := 0; j < whole && len(x) > 0; j += panelCols {
		tileNEON(1, len(x), x, 0, 1, w[j:], len(y), y[j:], 0, true)
	}
	for p := 0; p < len(x) && whole < len(y); p++ {
		axpyGo(y[whole:], x[p], w[p*len(y)+whole:])
	}
}

func extremesARM(x []float32) (least, most float32) {
	least, most = extremesNEON(x[:len(x)&^3])
	for _, v := range x[len(x)&^3:] {
		least, most = min(least, v), max(most, v)
	}
	return least, most
}

func quantizeARM(dst []uint8, x []float32) (step, least float32) {
	least, most := extremesARM(x)
	step, whole := max((most-least)/255, 1e-30), len(x)&^7
	quantizeNEON(dst, x[:whole], least, 1/step)
	if whole < len(x) {
		tail := [8]float32{least, least, least, least, least, least, least, least}
		copy(tail[:], x[whole:])
		quantizeNEON(dst[whole:][:8], tail[:], least, 1/step)
	}
	return step, least
}

func axpyARM(y []float32, a float32, x []float32) {
	whole := len(y) &^ 3
	axpyNEON(y[:whole], a, x)
	axpyGo(y[whole:], a, x[whole:])
}

func dotARM(x, y []float32) float32 {
	whole := len(x) &^ 7
	return dotNEON(x[:whole], y) + dotGo(x[whole:], y[whole:])
}

func geluARM(dst, x []float32) {
	whole := len(x) &^ 3
	geluNEON(dst, x[:whole])
	geluGo(dst[whole:], x[whole:])
}

// expARM replaces x with exp((x-shift)*scale).
func expARM(x []float32, shift, scale float32) {
	whole := len(x) &^ 3
	expNEON(x[:whole], shift, scale)
	var tail [4]float32
	if copy(tail[:], x[whole:]) > 0 {
		expNEON(tail[:], shift, scale)
		copy(x[whole:], tail[:])
	}
}

func sigmoidARM(x []float32, stretch, shift float32) {
	expARM(x, 0, -stretch)
	for i, v := range x {
		x[i] = stretch/(1+v) + shift
	}
}

func softmaxARM(x []float32, scale float32) {
	_, most := extremesARM(x)
	expARM(x, most, scale)
	var total float32
	for _, v := range x {
		total += v
	}
	inverse := 1 / total
	for i := range x {
		x[i] *= inverse
	}
}
