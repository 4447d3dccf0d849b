package kernel

import (
	"math"
	"slices"
)

var portable = backend{
	name: "portable",
	tile: tileGo, transposeStrip: transposeStripGo, packStrip: packStripGo, gatherTiles: gatherTilesGo, vecMat: vecMatGo,
	tileInt8: tileInt8Go, quantize: quantizeGo,
	axpy: axpyGo, dot: dotGo, adamW: adamWGo, layerNorm: layerNormGo, layerNormBackward: layerNormBackwardGo, addKept: addKeptGo,
	gelu: geluGo, geluBackward: geluBackwardGo, sigmoid: sigmoidGo, softmax: softmaxGo,
}

// tileGo sets c (rows,16), or adds to it, the product of a (rows,k) and b (k,16),
// for one to six rows. The other integers are strides.
func tileGo(rows, k int, a []float32, aRow, aCol int, b []float32, bRow int, c []float32, cRow int, add bool) {
	for i := range rows {
		for j := 0; j < panelCols; j += 8 {
			var s0, s1, s2, s3, s4, s5, s6, s7 float32
			for p := range k {
				x, w := a[i*aRow+p*aCol], (*[8]float32)(b[p*bRow+j:])
				s0, s1, s2, s3 = s0+x*w[0], s1+x*w[1], s2+x*w[2], s3+x*w[3]
				s4, s5, s6, s7 = s4+x*w[4], s5+x*w[5], s6+x*w[6], s7+x*w[7]
			}
			out := c[i*cRow+j:][:8]
			if !add {
				clear(out)
			}
			axpyGo(out, 1, []float32{s0, s1, s2, s3, s4, s5, s6, s7})
		}
	}
}

// transposeStripGo writes src (8,k) into the first eight columns of dst (k,16).
// k is a multiple of four.
func transposeStripGo(dst, src []float32, srcRow, k int) {
	for j := range 8 {
		for p, v := range src[j*srcRow:][:k] {
			dst[p*panelCols+j] = v
		}
	}
}

// packStripGo copies src (k,16) into the dense dst.
func packStripGo(dst, src []float32, srcRow, k int) {
	for p := range k {
		copy(dst[p*panelCols:][:panelCols], src[p*srcRow:])
	}
}

// gatherTilesGo writes each six columns of src (k,48) as a dense (k,6) part of dst.
func gatherTilesGo(dst, src []float32, srcRow, k int) {
	for p := range k {
		row := (*[blockRows]float32)(src[p*srcRow:])
		for i := 0; i < blockRows; i += tileRows {
			to, from := (*[tileRows]float32)(dst[i*k+p*tileRows:]), (*[tileRows]float32)(row[i:])
			to[0], to[1], to[2], to[3], to[4], to[5] = from[0], from[1], from[2], from[3], from[4], from[5]
		}
	}
}

func vecMatGo(y, x, w []float32) {
	for p, factor := range x {
		axpyGo(y, factor, w[p*len(y):])
	}
}

// tileInt8Go sets c (rows,16) from quantised inputs a (rows,k) with their ranges
// (rows,2), and one panel of an [Int8Weights] with its terms. rows is a multiple
// of four, and k of eight.
func tileInt8Go(rows, k int, a []uint8, ranges []float32, w []int8, terms, c []float32, cRow int) {
	for i := 0; i < rows; i += 2 {
		// Two rows share each multiplication, one in each half of an int64.
		var sums [panelCols]int64
		upper, lower := a[i*k:][:k], a[(i+1)*k:][:k]
		for p := 0; p < k; p += 4 {
			x0, x1 := int64(upper[p])|int64(lower[p])<<32, int64(upper[p+1])|int64(lower[p+1])<<32
			x2, x3 := int64(upper[p+2])|int64(lower[p+2])<<32, int64(upper[p+3])|int64(lower[p+3])<<32
			group := (*[4 * panelCols]int8)(w[p*panelCols:])
			for j := range sums {
				sums[j] += x0*int64(group[4*j]) + x1*int64(group[4*j+1]) + x2*int64(group[4*j+2]) + x3*int64(group[4*j+3])
			}
		}
		for j, both := range sums {
			low := int32(both)
			for r, sum := range [2]int32{low, int32((both - int64(low)) >> 32)} {
				step, least := ranges[2*(i+r)], ranges[2*(i+r)+1]
				c[(i+r)*cRow+j] = (float32(sum)*step+least*terms[j])*terms[panelCols+j] + terms[2*panelCols+j]
			}
		}
	}
}

// quantizeGo writes x as least + step*dst, and zeroes dst up to a multiple of eight.
func quantizeGo(dst []uint8, x []float32) (step, least float32) {
	least = slices.Min(x)
	step = max((slices.Max(x)-least)/255, 1e-30)
	inverse := 1 / step
	for i, v := range x {
		dst[i] = uint8(math.RoundToEven(float64((v - least) * inverse)))
	}
	clear(dst[len(x):roundUp(len(x), 8)])
	return step, least
}

func axpyGo(y []float32, a float32, x []float32) {
	for i, v := range x[:len(y)] {
		y[i] += a * v
	}
}

func dotGo(x, y []float32) float32 {
	var sum float64
	for i, v := range y[:len(x)] {
		sum += float64(x[i] * v)
	}
	return float32(sum)
}

func adamWGo(w, grad, mean, square []float32, gradScale, beta1, beta2, rate, eps, keep float32) {
	for i := range w {
		g := grad[i] * gradScale
		mean[i] = g + beta1*(mean[i]-g)
		square[i] = g*g + beta2*(square[i]-g*g)
		w[i] = keep*w[i] - rate*mean[i]/(float32(math.Sqrt(float64(square[i])))+eps)
		grad[i] = 0
	}
}

func layerNormGo(dst, x, gain, bias []float32, eps float32) (mean, scale float32) {
	var sum, squares float64
	for _, v := range x {
		sum += float64(v)
	}
	mean = float32(sum / float64(len(x)))
	for _, v := range x {
		squares += float64((v - mean) * (v - mean))
	}
	scale = float32(1 / math.Sqrt(squares/float64(len(x))+float64(eps)))
	for i, v := range x {
		dst[i] = (v-mean)*scale*gain[i] + bias[i]
	}
	return mean, scale
}

func layerNormBackwardGo(dx, dGain, dy, x, gain []float32, mean, scale float32) {
	n := len(dx)
	dGain, dy, x, gain = dGain[:n], dy[:n], x[:n], gain[:n]
	var along, shift float32 // the gradient's components along the standardised row and along ones
	for j, v := range x {
		g := dy[j] * (v - mean) * scale
		dGain[j] += g
		along, shift = along+g*gain[j], shift+dy[j]*gain[j]
	}
	along, shift = along*scale/float32(n), shift/float32(n)
	for j, v := range x {
		dx[j] += scale * (dy[j]*gain[j] - shift - (v-mean)*along)
	}
}

// addKeptGo adds scale*src[i] to dst[i] unless a 16-bit draw is below threshold.
// Each SplitMix64 output gives four draws. The assembly takes a multiple of sixteen.
func addKeptGo(dst, src []float32, state uint64, threshold uint32, scale float32) {
	factors := [2]float32{scale, 0}
	var bits uint64
	for i, v := range src[:len(dst)] {
		if i%4 == 0 {
			bits = state + uint64(i)*splitMixGamma
			bits = (bits ^ bits>>30) * 0xbf58476d1ce4e5b9
			bits = (bits ^ bits>>27) * 0x94d049bb133111eb
			bits ^= bits >> 31
		}
		dst[i] += v * factors[(bits&0xffff-uint64(threshold))>>63]
		bits >>= 16
	}
}

func normalCDF(x float64) float64 { return 0.5 + 0.5*math.Erf(x/math.Sqrt2) }

func geluGo(dst, x []float32) {
	for i, v := range x {
		dst[i] = v * float32(normalCDF(float64(v)))
	}
}

func geluBackwardGo(dx, dy, x []float32) {
	for i := range x {
		v := float64(x[i])
		dx[i] += dy[i] * float32(normalCDF(v)+v*math.Exp(-v*v/2)/math.Sqrt(2*math.Pi))
	}
}

// sigmoidGo replaces x with stretch*logistic(stretch*x) + shift.
func sigmoidGo(x []float32, stretch, shift float32) {
	for i, v := range x {
		x[i] = stretch/float32(1+math.Exp(float64(-stretch*v))) + shift
	}
}

func softmaxGo(x []float32, scale float32) {
	most := slices.Max(x)
	var total float32
	for i, v := range x {
		x[i] = float32(math.Exp(float64((v - most) * scale)))
		total += x[i]
	}
	for i := range x {
		x[i] /= total
	}
}
