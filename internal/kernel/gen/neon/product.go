package main

// tile keeps its sums in V8 to V31, a row of b in V0 to V3, and elements of a in V4 to V7.
func tile() {
	function("tile", 121)
	for _, load := range []string{
		"rows+0(FP), R0", "k+8(FP), R1", "a_base+16(FP), R2", "aRow+40(FP), R8", "aCol+48(FP), R9",
		"b_base+56(FP), R10", "bRow+80(FP), R11", "c_base+88(FP), R12", "cRow+112(FP), R13",
	} {
		emit("MOVD %s", load)
	}
	emit("MOVBU add+120(FP), R14")
	for _, stride := range []int{8, 9, 11, 13} {
		emit("LSL $2, R%d", stride)
	}
	for rows := 6; rows > 1; rows-- {
		next := newLabel()
		emit("CMP $%d, R0", rows)
		emit("BNE %s", next)
		tileRows(rows)
		label(next)
	}
	tileRows(1)
}

// tileRows has the rows of a in R2 upwards.
func tileRows(rows int) {
	for i := 1; i < rows; i++ {
		emit("ADD R8, R%d, R%d", 1+i, 2+i)
	}
	for v := range 4 * rows {
		zero(8 + v)
	}
	countdown("R1", 1, func() {
		emit("VLD1.P (R10)(R11), %s", four(0))
		for i := range rows {
			emit("VLD1R.P (R%d)(R9), [V%d.S4]", 2+i, 4+i%4)
			for j := range 4 {
				op("fmla", 8+4*i+j, j, 4+i%4)
			}
		}
	})
	for i := range rows {
		store := newLabel()
		emit("CBZ R14, %s", store)
		emit("VLD1 (R12), %s", four(0))
		for j := range 4 {
			op("fadd", 8+4*i+j, 8+4*i+j, j)
		}
		label(store)
		emit("VST1.P %s, (R12)(R13)", four(8+4*i))
	}
	emit("RET")
}

// tileInt8 takes 128 off each input, since SDOT multiplies signed bytes, and
// starts each sum at 128 times the sum of its weights to make up for it.
// The sums are in V16 to V31.
func tileInt8() {
	function("tileInt8", 144)
	for _, load := range []string{
		"rows+0(FP), R0", "k+8(FP), R1", "a_base+16(FP), R2", "ranges_base+40(FP), R8",
		"w_base+64(FP), R9", "terms_base+88(FP), R10", "c_base+112(FP), R12", "cRow+136(FP), R13",
	} {
		emit("MOVD %s", load)
	}
	emit("LSL $2, R13")
	emit("VMOVI $128, V15.B16")
	countdown("R0", 4, func() {
		emit("VLD1 (R10), %s", four(0))
		for j := range 4 {
			op("fcvtns", j, j)
			for i := range 4 {
				emit("VSHL $7, V%d.S4, V%d.S4", j, 16+4*i+j)
			}
		}
		for i := 1; i < 4; i++ {
			emit("ADD R1, R%d, R%d", 1+i, 2+i)
		}
		emit("MOVD R9, R6")
		emit("MOVD R1, R7")
		countdown("R7", 8, accumulateInt8)
		emit("MOVD R5, R2")
		storeInt8()
	})
	emit("RET")
}

// accumulateInt8 adds eight inputs of the rows at R2 to R5, with the weights at R6.
func accumulateInt8() {
	for i := range 4 {
		emit("VLD1.P 8(R%d), [V%d.B8]", 2+i, 8+i)
		emit("VEOR V15.B16, V%[1]d.B16, V%[1]d.B16", 8+i)
	}
	for group := range 2 {
		emit("VLD1.P 64(R6), %s", four(4*group))
		for i := range 4 {
			for j := range 4 {
				sdot(16+4*i+j, 4*group+j, 8+i, group)
			}
		}
	}
}

func storeInt8() {
	emit("MOVD R10, R6")
	for term := range 3 { // the sums of weights, the scales and the biases
		emit("VLD1.P 64(R6), %s", four(4*term))
	}
	for i := range 4 {
		emit("VLD2R.P 8(R8), [V12.S4, V13.S4]") // the row's step and least value
		for j := range 4 {
			sum := 16 + 4*i + j
			op("scvtf", sum, sum)
			op("fmul", 14, sum, 12)
			op("fmla", 14, j, 13)
			move(sum, 8+j)
			op("fmla", sum, 14, 4+j)
		}
		emit("VST1.P %s, (R12)(R13)", four(16+4*i))
	}
}
