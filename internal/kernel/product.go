package kernel

import (
	"sync"

	"github.com/argmine/argmine/internal/parallel"
)

// A product is cut into blocks, one for each task, and a block into tiles that
// fit the registers. A panel of b, (blockDepth,panelCols), stays in L1.
const (
	tileRows   = 6
	panelCols  = 16
	blockRows  = 8 * tileRows
	blockCols  = 24 * panelCols
	blockDepth = 192

	// minParallelWork is the number of multiplications below which waking
	// another core costs more than it saves.
	minParallelWork = 1 << 21
)

// Packed is the right-hand side of a product, in panels of sixteen columns.
type Packed struct {
	rows, cols             int
	rowStride, panelStride int
	data                   []float32
}

// Pack copies b into the layout that [AffinePacked] reads.
func Pack(b Matrix) *Packed {
	p := new(Packed)
	p.fill(b, 1)
	return p
}

func (p *Packed) fill(b Matrix, threads int) {
	b.check()
	*p = Packed{b.Rows, b.Cols, panelCols, b.Rows * panelCols, resize(p.data, b.Rows*roundUp(b.Cols, panelCols))}
	if threads == 1 {
		p.fillColumns(b, 0, b.Cols)
		return
	}
	parallel.Blocks(threads, b.Cols, 4*panelCols, func(from, to int) { p.fillColumns(b, from, to) })
}

func (p *Packed) fillColumns(b Matrix, from, to int) {
	for col := from; col < to; col += panelCols {
		panel, cols := p.data[col*b.Rows:][:p.panelStride], min(panelCols, to-col)
		if cols < panelCols {
			clear(panel)
		}
		if b.ColStride == 1 && cols == panelCols && b.Rows > 0 {
			active.packStrip(panel, b.Data[col:], b.RowStride, b.Rows)
			continue
		}
		if b.ColStride == 1 {
			for i := range b.Rows {
				copy(panel[i*panelCols:][:cols], b.Data[i*b.RowStride+col:])
			}
			continue
		}
		fastRows, fastCols := b.Rows&^3, cols&^7
		for j := 0; j < fastCols; j += 8 {
			active.transposeStrip(panel[j:], b.Data[(col+j)*b.ColStride:], b.ColStride, fastRows)
		}
		for j := range cols {
			column, i := b.Data[(col+j)*b.ColStride:][:b.Rows], 0
			if j < fastCols {
				i = fastRows
			}
			for ; i < len(column); i++ {
				panel[i*panelCols+j] = column[i]
			}
		}
	}
}

// workspace is the scratch memory of one task.
type workspace struct {
	left   [blockRows * blockDepth]float32
	edge   [tileRows * panelCols]float32
	packed Packed
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// Mul sets the row-major matrix c to a*b, or adds a*b to it.
func Mul(c, a, b Matrix, add bool, threads int) { mul(c, a, b, start{add: add}, threads) }

// Affine sets the row-major matrix c to a*b, plus bias in each row.
func Affine(c, a, b Matrix, bias []float32, threads int) { mul(c, a, b, start{true, bias}, threads) }

// AffinePacked is [Affine] for a right-hand side that is used many times.
func AffinePacked(c, a Matrix, b *Packed, bias []float32, threads int) {
	mulPacked(c, a, b, start{true, bias}, threads)
}

// start is what a product is added to: nothing, the result as it is, or a bias in each row.
type start struct {
	add  bool
	bias []float32
}

func mul(c, a, b Matrix, from start, threads int) {
	if b.ColStride == 1 && b.Cols%panelCols == 0 && (a.Rows <= 2*tileRows || b.Rows*b.Cols <= 2048) {
		// Too little reuse to pay for a copy.
		b.check()
		mulPacked(c, a, &Packed{b.Rows, b.Cols, b.RowStride, panelCols, b.Data}, from, threads)
		return
	}
	if a.Rows*a.Cols*b.Cols < minParallelWork {
		threads = 1
	}
	w := workspaces.Get().(*workspace)
	if b.Rows > 0 {
		w.packed.fill(b, threads)
	} else {
		w.packed.rows, w.packed.cols = 0, b.Cols
	}
	mulPacked(c, a, &w.packed, from, threads)
	workspaces.Put(w)
}

func mulPacked(c, a Matrix, b *Packed, from start, threads int) {
	if c.Rows != a.Rows || a.Cols != b.rows || c.Cols != b.cols || c.ColStride != 1 {
		panic("kernel: shapes of a product do not match")
	}
	a.check()
	c.check()
	if a.Cols == 0 && !from.add {
		for i := range c.Rows {
			clear(c.Row(i))
		}
	}
	down, across := (c.Rows+blockRows-1)/blockRows, (c.Cols+blockCols-1)/blockCols
	if threads == 1 || c.Rows*c.Cols*a.Cols < minParallelWork {
		for i := range down * across {
			mulBlock(c, a, b, i%down*blockRows, i/down*blockCols, from)
		}
		return
	}
	shared := *b // only this copy escapes, so the serial path does not allocate
	parallel.For(threads, down*across, func(i int) { mulBlock(c, a, &shared, i%down*blockRows, i/down*blockCols, from) })
}

// mulBlock computes the block of c that starts at (row,col).
func mulBlock(c, a Matrix, b *Packed, row, col int, from start) {
	w := workspaces.Get().(*workspace)
	rows, end := min(blockRows, c.Rows-row), min(col+blockCols, c.Cols)
	for i := 0; i < rows && from.bias != nil; i++ {
		copy(c.Row(row + i)[col:end], from.bias[col:end])
	}
	for p := 0; p < a.Cols; p += blockDepth {
		k := min(blockDepth, a.Cols-p)
		left := a.Block(row, p, rows, k)
		stripStride := left.RowStride
		if left.ColStride > 1 && k > 64 && rows == blockRows {
			// Read in place, so long a stride would map to a few cache sets.
			active.gatherTiles(w.left[:], left.Data, left.ColStride, k)
			left.Data, left.ColStride, stripStride = w.left[:], tileRows, k
		}
		for j := col; j < end; j += panelCols {
			panel := b.data[j/panelCols*b.panelStride+p*b.rowStride:]
			for i := 0; i < rows; i += tileRows {
				n, strip := min(tileRows, rows-i), left.Data[i*stripStride:]
				if j+panelCols <= end {
					out := c.Data[(row+i)*c.RowStride+j:]
					active.tile(n, k, strip, left.RowStride, left.ColStride, panel, b.rowStride, out, c.RowStride, from.add || p > 0)
					continue
				}
				active.tile(n, k, strip, left.RowStride, left.ColStride, panel, b.rowStride, w.edge[:], panelCols, false)
				storeEdge(c.Block(row+i, j, n, end-j), w.edge[:], from.add || p > 0)
			}
		}
	}
	workspaces.Put(w)
}

// storeEdge moves a tile that was computed aside into c, which is smaller.
func storeEdge(c Matrix, tile []float32, add bool) {
	for i := range c.Rows {
		if add {
			Axpy(c.Row(i), 1, tile[i*panelCols:])
		} else {
			copy(c.Row(i), tile[i*panelCols:])
		}
	}
}
