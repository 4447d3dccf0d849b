package kernel

import "slices"

// Matrix is a view of a slice: element (i,j) is Data[i*RowStride+j*ColStride].
// One of the strides is 1.
type Matrix struct {
	Rows, Cols           int
	RowStride, ColStride int
	Data                 []float32
}

// Dense views data as a row-major matrix.
func Dense(rows, cols int, data []float32) Matrix {
	return Matrix{Rows: rows, Cols: cols, RowStride: cols, ColStride: 1, Data: data[:rows*cols]}
}

// T returns the transpose of m, without copying.
func (m Matrix) T() Matrix {
	return Matrix{Rows: m.Cols, Cols: m.Rows, RowStride: m.ColStride, ColStride: m.RowStride, Data: m.Data}
}

// Block returns the part of m that starts at (row,col), without copying.
func (m Matrix) Block(row, col, rows, cols int) Matrix {
	m.Data = m.Data[row*m.RowStride+col*m.ColStride:]
	m.Rows, m.Cols = rows, cols
	return m
}

// Row returns row i of a row-major matrix.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.RowStride:][:m.Cols] }

// check panics unless all of m lies within its slice. Assembly relies on it.
func (m Matrix) check() {
	if m.Rows > 0 && m.Cols > 0 {
		_ = m.Data[(m.Rows-1)*m.RowStride+(m.Cols-1)*m.ColStride]
	}
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// resize returns a slice of n elements with any content, reusing s if it can.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
