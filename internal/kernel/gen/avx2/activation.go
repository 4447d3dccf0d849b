package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// exp returns e^x as 2^n times a polynomial of the remainder (Cephes expf), and
// overwrites x. The input is clamped so that the result is a normal number.
func exp(x vec) vec {
	VMAXPS(constant(-80), x, x)
	VMINPS(constant(80), x, x)
	n := YMM()
	VMULPS(constant(math.Log2E), x, n)
	VROUNDPS(U8(0), n, n)
	VFNMADD231PS(constant(0.693359375), n, x)
	VFNMADD231PS(constant(-2.12194440e-4), n, x)
	p := polynomial(x, 1.3981999507e-3, 8.3334519073e-3, 4.1665795894e-2, 1.6666665459e-1, 0.5, 1, 1)
	VCVTPS2DQ(n, n)
	VPSLLD(U8(23), n, n)
	VPADDD(n, p, p)
	return p
}

// normalTail returns |x|, capped at 10, and the normal distribution's upper tail
// there, by Abramowitz and Stegun 26.2.19 (absolute error 1.5e-7).
func normalTail(x vec) (size, tail vec) {
	size, tail = YMM(), load(constant(0.5))
	VANDPS(bits(0x7fffffff), x, size)
	VMINPS(constant(10), size, size)
	p := polynomial(size, 5.3830e-6, 4.88906e-5, 3.80036e-5, 3.2776263e-3, 2.11410061e-2, 4.98673470e-2, 1)
	for range 4 {
		VMULPS(p, p, p)
	}
	VDIVPS(p, tail, tail)
	return size, tail
}

func gelu() {
	function("gelu", "func(dst, x []float32)")
	dst, x, nothing := base("dst"), base("x"), zero()
	each(length("x"), func(l lanes) {
		v := l.load(x)
		size, tail := normalTail(v)
		VMAXPS(v, nothing, v)
		VFNMADD231PS(size, tail, v)
		l.store(v, dst)
	})
	finish()
}

func geluBackward() {
	function("geluBackward", "func(dx, dy, x []float32)")
	dx, dy, x := base("dx"), base("dy"), base("x")
	each(length("x"), func(l lanes) {
		// The slope is tail - |x|*density below zero, and one minus that above.
		v, power, above := l.load(x), YMM(), load(constant(1))
		size, slope := normalTail(v)
		VMULPS(size, size, power)
		VMULPS(constant(-0.5), power, power)
		VMULPS(constant(1/math.Sqrt(2*math.Pi)), size, size)
		VFNMADD231PS(exp(power), size, slope)
		VSUBPS(slope, above, above)
		VBLENDVPS(v, slope, above, slope)
		sum := l.load(dx)
		VFMADD231PS(l.load(dy), slope, sum)
		l.store(sum, dx)
	})
	finish()
}

func sigmoid() {
	function("sigmoid", "func(x []float32, stretch, shift float32)")
	x, stretch, shift := base("x"), scalar("stretch"), scalar("shift")
	each(length("x"), func(l lanes) {
		v := zero()
		VFNMADD231PS(l.load(x), stretch, v)
		v = exp(v)
		VADDPS(constant(1), v, v)
		VDIVPS(v, stretch, v)
		VADDPS(shift, v, v)
		l.store(v, x)
	})
	finish()
}

func softmax() {
	function("softmax", "func(x []float32, scale float32)")
	x, n, scale := base("x"), length("x"), scalar("scale")
	most, total, inverse := load(constant(-math.MaxFloat32)), zero(), load(constant(1))
	each(n, func(l lanes) { VMAXPS(l.loadOr(x, most), most, most) })
	reduce(most, VMAXPS)
	each(n, func(l lanes) {
		v := l.load(x)
		VSUBPS(most, v, v)
		VMULPS(scale, v, v)
		v = exp(v)
		l.clip(v)
		VADDPS(v, total, total)
		l.store(v, x)
	})
	reduce(total, VADDPS)
	VDIVPS(total, inverse, inverse)
	each(n, func(l lanes) {
		v := l.load(x)
		VMULPS(inverse, v, v)
		l.store(v, x)
	})
	finish()
}
