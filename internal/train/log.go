package train

import (
	"fmt"
	"io"
	"time"
)

// logger prints a run's messages, and between them its status.
type logger struct {
	w        io.Writer
	terminal bool // the status rewrites one line
}

const eraseLine = "\r\x1b[K"

func (l logger) printf(format string, args ...any) {
	if l.terminal {
		format = eraseLine + format
	}
	fmt.Fprintf(l.w, format+"\n", args...)
}

// statusInterval is how often the status is worth printing.
func (l logger) statusInterval() time.Duration {
	if l.terminal {
		return 250 * time.Millisecond
	}
	return time.Minute
}

func (l logger) status(format string, args ...any) {
	if l.terminal {
		fmt.Fprintf(l.w, eraseLine+format, args...)
		return
	}
	l.printf(format, args...)
}
