// Package progress keeps a progress bar at the foot of a terminal, below
// whatever else is written there.
package progress

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	quiet   = 400 * time.Millisecond // a shorter run shows no bar
	refresh = 200 * time.Millisecond
	erase   = "\r\x1b[K"
)

// Bar shows a count, its rate and the time left. It is safe for concurrent use.
// A nil Bar shows nothing.
type Bar struct {
	w     io.Writer
	width func() int
	start time.Time
	timer *time.Timer

	mu              sync.Mutex
	count           int
	share           float64
	skipped         int // records that took no time, and their share
	skippedShare    float64
	drawn, finished bool
	midLine         bool // other output has not ended its line
}

// newBar starts a bar on a terminal whose width, in columns, may change.
func newBar(terminal io.Writer, width func() int) *Bar {
	b := &Bar{w: terminal, width: width, start: time.Now(), share: -1}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.timer = time.AfterFunc(quiet, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if !b.finished {
			b.draw()
			b.timer.Reset(refresh)
		}
	})
	return b
}

// Step counts one record. share is how much of the work is then done, from 0
// to 1, or -1 if that is not known. A skipped record does not count in the rate.
func (b *Bar) Step(share float64, skipped bool) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.count, b.share = b.count+1, share
	if skipped {
		b.skipped, b.skippedShare, b.start = b.count, share, time.Now()
	}
}

func (b *Bar) draw() {
	if !b.midLine {
		fmt.Fprint(b.w, erase+b.line(time.Since(b.start), b.width()))
		b.drawn = true
	}
}

func (b *Bar) clear() {
	if b.drawn {
		fmt.Fprint(b.w, erase)
		b.drawn = false
	}
}

func (b *Bar) line(elapsed time.Duration, width int) string {
	text := fmt.Sprintf("%d records  %.0f/s", b.count, float64(b.count-b.skipped)/max(elapsed.Seconds(), 1e-3))
	if b.share >= 0 {
		if done := b.share - b.skippedShare; done > 0 {
			left := time.Duration(float64(elapsed) * min((1-b.share)/done, 1e5))
			text += fmt.Sprintf("  %v left", left.Round(time.Second))
		}
		text = fmt.Sprintf("%3d%%  %s", int(100*b.share), text)
		if cells := min(30, width-50); cells >= 10 {
			full := int(b.share * float64(cells))
			text = "[" + strings.Repeat("=", full) + strings.Repeat(" ", cells-full) + "] " + text
		}
	}
	return text[:min(len(text), max(width-1, 0))] // a line that wraps cannot be erased
}

// Finish removes the bar.
func (b *Bar) Finish() {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.finished = true
	b.timer.Stop()
	b.clear()
}

// Above returns a writer to w, which shares the bar's terminal, that writes above the bar.
func (b *Bar) Above(w io.Writer) io.Writer {
	if b == nil {
		return w
	}
	return above{b, w}
}

type above struct {
	bar *Bar
	w   io.Writer
}

func (a above) Write(p []byte) (int, error) {
	b := a.bar
	b.mu.Lock()
	defer b.mu.Unlock()
	drawn := b.drawn
	b.clear()
	n, err := a.w.Write(p)
	if n > 0 {
		b.midLine = p[n-1] != '\n'
	}
	if drawn {
		b.draw()
	}
	return n, err
}
