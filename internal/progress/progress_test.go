package progress

import (
	"io"
	"strings"
	"testing"
	"time"
)

func TestLine(t *testing.T) {
	for _, c := range []struct {
		bar   *Bar
		width int
		want  string
	}{
		{&Bar{count: 500, share: 0.25}, 70, "[=====               ]  25%  500 records  50/s  30s left"},
		{&Bar{count: 500, share: 0.75, skipped: 400, skippedShare: 0.5}, 50, " 75%  500 records  10/s  10s left"},
		{&Bar{count: 500, share: -1}, 80, "500 records  50/s"},
		{&Bar{count: 500, share: -1}, 8, "500 rec"},
	} {
		if got := c.bar.line(10*time.Second, c.width); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestOutputGoesAboveTheBar(t *testing.T) {
	var screen strings.Builder
	b := &Bar{w: &screen, width: func() int { return 10 }, share: -1}
	b.draw()
	for _, s := range []string{"one\n", "half"} {
		_, _ = io.WriteString(b.Above(&screen), s)
	}
	b.draw()
	bar := erase + "0 records"
	if want := bar + erase + "one\n" + bar + erase + "half"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}

func TestNoBarOffATerminal(t *testing.T) {
	var log strings.Builder
	if b := OnTerminal(&log); b != nil || b.Above(&log) != io.Writer(&log) {
		t.Error("got a bar")
	}
}
