package main

import "math"

// The routines here take whole vectors. Their callers in Go see to the rest.

// reduce folds the lanes of v with a pairwise instruction.
func reduce(pairwise string, v int) {
	op(pairwise, v, v, v)
	op(pairwise, v, v, v)
}

// polynomial sets V2 to the polynomial in x whose count coefficients, highest
// power first, are in the registers from first. It uses V3.
func polynomial(x, first, count int) {
	move(2, first)
	for c := first + 1; c < first+count; c++ {
		move(3, c)
		op("fmla", 3, 2, x)
		move(2, 3)
	}
}

func extremes() {
	function("extremes", 32)
	emit("MOVD x_base+0(FP), R0")
	emit("MOVD x_len+8(FP), R1")
	constants(1, math.MaxFloat32, -math.MaxFloat32)
	countdown("R1", 4, func() {
		emit("VLD1.P 16(R0), [V0.S4]")
		op("fmin", 1, 1, 0)
		op("fmax", 2, 2, 0)
	})
	reduce("fminp", 1)
	reduce("fmaxp", 2)
	emit("FMOVS F1, least+24(FP)")
	emit("FMOVS F2, most+28(FP)")
	emit("RET")
}

func quantize() {
	function("quantize", 56)
	emit("MOVD dst_base+0(FP), R0")
	emit("MOVD x_base+24(FP), R2")
	emit("MOVD x_len+32(FP), R1")
	scalar(4, "least+48")
	scalar(5, "inverse+52")
	countdown("R1", 8, func() {
		emit("VLD1.P 32(R2), [V0.S4, V1.S4]")
		for v := range 2 {
			op("fsub", v, v, 4)
			op("fmul", v, v, 5)
			op("fcvtns", v, v)
		}
		emit("VUZP1 V1.H8, V0.H8, V0.H8")
		emit("VUZP1 V0.B16, V0.B16, V0.B16")
		emit("VST1.P [V0.B8], 8(R0)")
	})
	emit("RET")
}

func axpy() {
	function("axpy", 56)
	emit("MOVD y_base+0(FP), R0")
	emit("MOVD y_len+8(FP), R1")
	emit("MOVD x_base+32(FP), R2")
	scalar(2, "a+24")
	countdown("R1", 4, func() {
		emit("VLD1 (R0), [V0.S4]")
		emit("VLD1.P 16(R2), [V1.S4]")
		op("fmla", 0, 1, 2)
		emit("VST1.P [V0.S4], 16(R0)")
	})
	emit("RET")
}

func dot() {
	function("dot", 52)
	emit("MOVD x_base+0(FP), R0")
	emit("MOVD x_len+8(FP), R1")
	emit("MOVD y_base+24(FP), R2")
	zero(4)
	zero(5)
	countdown("R1", 8, func() {
		emit("VLD1.P 32(R0), [V0.S4, V1.S4]")
		emit("VLD1.P 32(R2), [V2.S4, V3.S4]")
		op("fmla", 4, 0, 2)
		op("fmla", 5, 1, 3)
	})
	op("fadd", 4, 4, 5)
	reduce("faddp", 4)
	emit("FMOVS F4, ret+48(FP)")
	emit("RET")
}

// gelu finds the normal distribution's tail by Abramowitz and Stegun 26.2.19.
func gelu() {
	function("gelu", 48)
	emit("MOVD dst_base+0(FP), R0")
	emit("MOVD x_base+24(FP), R2")
	emit("MOVD x_len+32(FP), R1")
	constants(8, 0, 0.5, 10)
	constants(16, 5.3830e-6, 4.88906e-5, 3.80036e-5, 3.2776263e-3, 2.11410061e-2, 4.98673470e-2, 1)
	countdown("R1", 4, func() {
		emit("VLD1.P 16(R2), [V0.S4]")
		op("fabs", 1, 0)
		op("fmin", 1, 1, 10)
		polynomial(1, 16, 7)
		for range 4 {
			op("fmul", 2, 2, 2)
		}
		op("fdiv", 2, 9, 2)
		op("fmax", 0, 0, 8)
		op("fmls", 0, 1, 2)
		emit("VST1.P [V0.S4], 16(R0)")
	})
	emit("RET")
}

// exp finds e^x as 2^n times a polynomial of the remainder (Cephes expf).
func exp() {
	function("exp", 32)
	emit("MOVD x_base+0(FP), R0")
	emit("MOVD x_len+8(FP), R1")
	scalar(6, "shift+24")
	scalar(7, "scale+28")
	constants(8, -80, 80, math.Log2E, 0.693359375, -2.12194440e-4)
	constants(16, 1.3981999507e-3, 8.3334519073e-3, 4.1665795894e-2, 1.6666665459e-1, 0.5, 1, 1)
	countdown("R1", 4, func() {
		emit("VLD1 (R0), [V0.S4]")
		op("fsub", 0, 0, 6)
		op("fmul", 0, 0, 7)
		op("fmax", 0, 0, 8)
		op("fmin", 0, 0, 9)
		op("fmul", 1, 0, 10)
		op("frintn", 1, 1)
		op("fmls", 0, 1, 11)
		op("fmls", 0, 1, 12)
		polynomial(0, 16, 7)
		op("fcvtns", 1, 1)
		emit("VSHL $23, V1.S4, V1.S4")
		emit("VADD V1.S4, V2.S4, V2.S4")
		emit("VST1.P [V2.S4], 16(R0)")
	})
	emit("RET")
}
