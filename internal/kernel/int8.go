package kernel

import "math"

// quadLimit bounds the positive weights, and the negative ones, of a quad: the
// four weights whose products with inputs of up to 255 share a 16-bit sum.
const quadLimit = 128

// quadLoad returns the greatest one-signed sum in any quad of row. Each run of
// eight weights holds two quads: {0,1,4,5} and {2,3,6,7}.
func quadLoad[T int8 | float32, Sum int32 | float32](row []T) Sum {
	var load Sum
	for ; len(row) > 0; row = row[min(8, len(row)):] {
		var run [8]T
		copy(run[:], row)
		for i := 0; i < 4; i += 2 {
			a, b, c, d := Sum(run[i]), Sum(run[i+1]), Sum(run[i+4]), Sum(run[i+5])
			positive := max(a, 0) + max(b, 0) + max(c, 0) + max(d, 0)
			load = max(load, positive, positive-(a+b+c+d))
		}
	}
	return load
}

// QuantizeWeights writes row as scale*dst, with the finest scale at which no
// quad passes its limit. That keeps about 7.3 bits of a typical row.
func QuantizeWeights(dst []int8, row []float32) (scale float32) {
	scale = quadLoad[float32, float32](row) / 127
	for scale > 0 && scale <= math.MaxFloat32 {
		for i, v := range row {
			dst[i] = int8(math.Round(float64(v / scale)))
		}
		if quadLoad[int8, int32](dst[:len(row)]) <= quadLimit {
			return scale
		}
		scale = math.Nextafter32(scale*1.005, float32(math.Inf(1)))
	}
	clear(dst[:len(row)])
	return 0
}

// Int8Weights is a linear layer, packed for [MulInt8].
type Int8Weights struct {
	in, out int
	// Each panel of sixteen outputs is laid out as (in/4, 16, 4).
	panels []int8
	// Each panel has sixteen sums of weights, sixteen scales and sixteen biases.
	terms []float32
}

// Outputs returns the number of columns that the layer gives.
func (w *Int8Weights) Outputs() int { return w.out }

// PackInt8 packs the row-major weights w (len(scales),in), which have a scale
// and a bias for each row. A row that [QuantizeWeights] could not have made is
// quantised again.
func PackInt8(w []int8, scales, bias []float32, in int) *Int8Weights {
	out, depth := len(scales), roundUp(in, 8)
	p := &Int8Weights{in, out, make([]int8, roundUp(out, panelCols)*depth), make([]float32, 3*roundUp(out, panelCols))}
	row := make([]int8, depth)
	for o, scale := range scales {
		copy(row, w[o*in:][:in])
		if quadLoad[int8, int32](row) > quadLimit {
			wide := make([]float32, in)
			for i := range wide {
				wide[i] = float32(row[i])
			}
			scale *= QuantizeWeights(row, wide)
		}
		first, j := o-o%panelCols, o%panelCols
		panel, sum := p.panels[first*depth+4*j:], 0
		for i := 0; i < depth; i += 4 {
			four := [4]int8(row[i:])
			*(*[4]int8)(panel[i*panelCols:]) = four
			sum += int(four[0]) + int(four[1]) + int(four[2]) + int(four[3])
		}
		terms := p.terms[3*first+j:]
		terms[0], terms[panelCols], terms[2*panelCols] = float32(sum), scale, bias[o]
	}
	return p
}

// Int8Inputs is a matrix whose rows are each quantised to 256 levels between
// their least and greatest value. The zero value is ready for use and reuse.
type Int8Inputs struct {
	rows, cols int
	data       []uint8   // rows padded to four, columns to eight
	ranges     []float32 // step and least value of each row
	edge       [4 * panelCols]float32
}

// Set quantises the row-major matrix x.
func (q *Int8Inputs) Set(x Matrix) {
	depth, padded := roundUp(x.Cols, 8), roundUp(x.Rows, 4)
	q.rows, q.cols = x.Rows, x.Cols
	q.data, q.ranges = resize(q.data, padded*depth), resize(q.ranges, 2*padded)
	for i := range x.Rows {
		q.ranges[2*i], q.ranges[2*i+1] = active.quantize(q.data[i*depth:], x.Row(i))
	}
}

// MulInt8 sets the row-major matrix c to x times the transpose of w, plus its
// bias. Each row of c depends on the same row of x alone.
func MulInt8(c Matrix, x *Int8Inputs, w *Int8Weights) {
	if c.Rows != x.rows || x.cols != w.in || c.Cols != w.out || c.ColStride != 1 {
		panic("kernel: shapes of an int8 product do not match")
	}
	c.check()
	depth := roundUp(w.in, 8)
	for j := 0; j < w.out; j += panelCols {
		panel, terms, cols, whole := w.panels[j*depth:], w.terms[3*j:], min(panelCols, w.out-j), 0
		if cols == panelCols && c.Rows >= 4 {
			whole = c.Rows &^ 3
			active.tileInt8(whole, depth, x.data, x.ranges, panel, terms, c.Data[j:], c.RowStride)
		}
		for i := whole; i < c.Rows; i += 4 {
			active.tileInt8(4, depth, x.data[i*depth:], x.ranges[2*i:], panel, terms, x.edge[:], panelCols)
			storeEdge(c.Block(i, j, min(4, c.Rows-i), cols), x.edge[:], false)
		}
	}
}
