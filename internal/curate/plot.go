package curate

import (
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"
)

// series is one kind of finding in the histogram. The colours are Okabe and
// Ito's, which stay apart for colour-blind readers and in grey.
type series struct {
	name, colour string
	counts       [bins]int
	total        int
}

func (s *Stats) series() []series {
	return []series{
		{"Evidence", "#0072b2", s.Total.EvidencePositions, s.Total.Evidence},
		{"Claims", "#e69f00", s.Total.ClaimPositions, s.Total.Claims + s.Total.MajorClaims},
	}
}

func (s series) percent(bin int) float64 {
	return 100 * float64(s.counts[bin]) / float64(max(1, s.total))
}

func (s *Stats) highest() (percent float64) {
	for _, one := range s.series() {
		percent = max(percent, one.percent(slices.Index(one.counts[:], slices.Max(one.counts[:]))))
	}
	return percent
}

func binName(bin int) string {
	return fmt.Sprintf("%.1f to %.1f", float64(bin)/bins, float64(bin+1)/bins)
}

// bars draws the histogram in characters.
func (s *Stats) bars() []string {
	const width = 24
	lines := []string{fmt.Sprintf("%-12s%-*s%s", "Position", width+9, "Evidence", "Claims")}
	for bin := range bins {
		line := binName(bin)
		for _, one := range s.series() {
			bar := strings.Repeat("#", int(math.Round(width*one.percent(bin)/max(1, s.highest()))))
			line += fmt.Sprintf("  %5.1f%% %-*s", one.percent(bin), width, bar)
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// Plot draws the histogram of positions as SVG. It holds only numbers from the corpus.
func (s *Stats) Plot() template.HTML {
	const width, height, left, right, top, bottom = 720.0, 400.0, 64.0, 696.0, 72.0, 340.0
	step := 10.0
	if s.highest() > 60 {
		step = 20
	}
	ceiling := step * max(1, math.Ceil(s.highest()/step))
	x := func(bin float64) float64 { return left + (right-left)*bin/bins }
	y := func(percent float64) float64 { return bottom - (bottom-top)*percent/ceiling }

	var b strings.Builder
	draw := func(format string, args ...any) { fmt.Fprintf(&b, format+"\n", args...) }
	const title = "Position of claims and evidence in the abstract"
	draw(`<svg xmlns="http://www.w3.org/2000/svg" width="%g" height="%g" viewBox="0 0 %[1]g %[2]g" role="img" font-family="sans-serif" font-size="13" fill="#1c2128">`, width, height)
	draw(`<title>%s</title><rect width="100%%" height="100%%" fill="#fff"/>`, title)
	draw(`<text x="%g" y="26" font-size="16" font-weight="bold">%s</text>`, left, title)
	for percent := 0.0; percent <= ceiling; percent += step {
		draw(`<path d="M%g %.1fH%g" stroke="#d5dae0"/><text x="%g" y="%.1f" text-anchor="end">%g%%</text>`, left, y(percent), right, left-8, y(percent)+4, percent)
	}
	for i, one := range s.series() {
		legend := left + 180*float64(i)
		draw(`<rect x="%g" y="42" width="12" height="12" fill="%s"/><text x="%g" y="53">%s (n = %d)</text>`, legend, one.colour, legend+18, one.name, one.total)
		for bin := range bins {
			from, percent := float64(bin)+0.08+0.42*float64(i), one.percent(bin)
			draw(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"><title>%s, %s: %d (%.1f%%)</title></rect>`,
				x(from), y(percent), x(0.42)-left, bottom-y(percent), one.colour, one.name, binName(bin), one.counts[bin], percent)
		}
	}
	for bin := 0.0; bin <= bins; bin++ {
		draw(`<path d="M%.1f %gv5" stroke="#57606a"/><text x="%.1[1]f" y="%[3]g" text-anchor="middle">%.1f</text>`, x(bin), bottom, bottom+20, bin/bins)
	}
	draw(`<path d="M%g %gH%g" stroke="#57606a"/>`, left, bottom, right)
	draw(`<text x="%g" y="%g" text-anchor="middle">Sentence position (0 is the first, 1 the last)</text>`, x(bins/2), bottom+44)
	draw(`<text transform="translate(16 %g) rotate(-90)" text-anchor="middle">Share of each kind</text></svg>`, y(ceiling/2))
	return template.HTML(b.String())
}
