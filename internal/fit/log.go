package fit

import (
	"fmt"
	"time"

	"github.com/argmine/argmine/internal/progress"
)

const eraseLine = "\r\x1b[K"

// rewrites reports whether the log is a terminal, where the status rewrites one line.
func (o Options) rewrites() bool {
	terminal, ok := progress.AsTerminal(o.Log)
	return ok && terminal.Escapes()
}

// Printf writes a line to the log.
func (o Options) Printf(format string, args ...any) {
	if o.rewrites() {
		format = eraseLine + format
	}
	fmt.Fprintf(o.Log, format+"\n", args...)
}

// Status says how far some long work has come, as often as that is worth saying.
type Status struct {
	options      Options
	rewrites     bool
	began, shown time.Time
}

// Status starts the clock on some work.
func (o Options) Status() *Status { return &Status{o, o.rewrites(), time.Now(), time.Now()} }

// Show is told how many equal parts have been done since the start, and how many are left.
func (s *Status) Show(done, left int, format string, args ...any) {
	if since := time.Since(s.shown); since < time.Second/4 || !s.rewrites && since < time.Minute {
		return
	}
	s.shown = time.Now()
	remaining := time.Since(s.began) / time.Duration(max(done, 1)) * time.Duration(left)
	line := fmt.Sprintf("%s, %s left", fmt.Sprintf(format, args...), remaining.Round(time.Second))
	if s.rewrites {
		fmt.Fprint(s.options.Log, eraseLine+line)
		return
	}
	s.options.Printf("%s", line)
}
