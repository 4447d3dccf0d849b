package main

import (
	. "github.com/mmcloughlin/avo/build"
)

func axpy() {
	function("axpy", "func(y []float32, a float32, x []float32)")
	y, a, x := base("y"), scalar("a"), base("x")
	each(length("y"), func(l lanes) {
		v := l.load(y)
		VFMADD231PS(l.load(x), a, v)
		l.store(v, y)
	})
	finish()
}

func dot() {
	function("dot", "func(x, y []float32) float32")
	x, y, n := base("x"), base("y"), length("x")
	sums := []vec{zero(), zero(), zero(), zero()}
	countdown(n, 32, func() {
		for i, sum := range sums {
			VFMADD231PS(at(y, 32*i), load(at(x, 32*i)), sum)
		}
		LEAQ(at(x, 128), x)
		LEAQ(at(y, 128), y)
	})
	total := sums[0]
	for _, sum := range sums[1:] {
		VADDPS(sum, total, total)
	}
	each(n, func(l lanes) { VFMADD231PS(l.load(x), l.load(y), total) })
	reduce(total, VADDPS)
	VZEROUPPER()
	Store(total.AsX(), ReturnIndex(0))
	RET()
}

func adamW() {
	function("adamW", "func(w, grad, mean, square []float32, gradScale, beta1, beta2, rate, eps, keep float32)")
	w, grad, mean, square := base("w"), base("grad"), base("mean"), base("square")
	gradScale, beta1, beta2 := scalar("gradScale"), scalar("beta1"), scalar("beta2")
	rate, eps, keep, nothing := scalar("rate"), scalar("eps"), scalar("keep"), zero()
	each(length("w"), func(l lanes) {
		g, m, s, v := l.load(grad), l.load(mean), l.load(square), l.load(w)
		VMULPS(gradScale, g, g)
		VSUBPS(g, m, m)
		VFMADD213PS(g, beta1, m)
		VMULPS(g, g, g)
		VSUBPS(g, s, s)
		VFMADD213PS(g, beta2, s)
		l.store(m, mean)
		l.store(s, square)
		VSQRTPS(s, s)
		VADDPS(eps, s, s)
		VDIVPS(s, m, m)
		VMULPS(keep, v, v)
		VFNMADD231PS(rate, m, v)
		l.store(v, w)
		l.store(nothing, grad)
	})
	finish()
}

func layerNorm() {
	function("layerNorm", "func(dst, x, gain, bias []float32, eps float32) (mean, scale float32)")
	dst, x, gain, bias, n := base("dst"), base("x"), base("gain"), base("bias"), length("x")
	count := zero()
	VCVTSI2SSQ(n, count.AsX(), count.AsX())
	VBROADCASTSS(count.AsX(), count)
	mean, variance, scale := zero(), zero(), load(constant(1))
	each(n, func(l lanes) { VADDPS(l.load(x), mean, mean) })
	reduce(mean, VADDPS)
	VDIVPS(count, mean, mean)
	each(n, func(l lanes) {
		v := l.loadOr(x, mean)
		VSUBPS(mean, v, v)
		VFMADD231PS(v, v, variance)
	})
	reduce(variance, VADDPS)
	VDIVPS(count, variance, variance)
	eps, _ := Param("eps").Resolve()
	VADDPS(broadcast(eps.Addr), variance, variance)
	VSQRTPS(variance, variance)
	VDIVPS(variance, scale, scale)
	each(n, func(l lanes) {
		v := l.load(x)
		VSUBPS(mean, v, v)
		VMULPS(scale, v, v)
		VFMADD213PS(l.load(bias), l.load(gain), v)
		l.store(v, dst)
	})
	VZEROUPPER()
	Store(mean.AsX(), Return("mean"))
	Store(scale.AsX(), Return("scale"))
	RET()
}

func layerNormBackward() {
	function("layerNormBackward", "func(dx, dGain, dy, x, gain []float32, mean, scale float32)")
	dx, dGain, dy, x, gain, n := base("dx"), base("dGain"), base("dy"), base("x"), base("gain"), length("dx")
	mean, scale, count, along, shift := scalar("mean"), scalar("scale"), zero(), zero(), zero()
	VCVTSI2SSQ(n, count.AsX(), count.AsX())
	VBROADCASTSS(count.AsX(), count)
	standardised := func(l lanes) vec {
		v := l.load(x)
		VSUBPS(mean, v, v)
		VMULPS(scale, v, v)
		return v
	}
	each(n, func(l lanes) {
		g, d, weight, sum := standardised(l), l.load(dy), l.load(gain), l.load(dGain)
		VMULPS(d, g, g)
		VADDPS(g, sum, sum)
		l.store(sum, dGain)
		VFMADD231PS(g, weight, along)
		VFMADD231PS(d, weight, shift)
	})
	for _, total := range []vec{along, shift} {
		reduce(total, VADDPS)
		VDIVPS(count, total, total)
	}
	each(n, func(l lanes) {
		g, sum := l.load(dy), l.load(dx)
		VFMSUB213PS(shift, l.load(gain), g)
		VFNMADD231PS(standardised(l), along, g)
		VFMADD231PS(scale, g, sum)
		l.store(sum, dx)
	})
	finish()
}
