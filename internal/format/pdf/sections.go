package pdf

import (
	"regexp"
	"slices"
	"strings"
)

const numbering = `(?:(?:\d{1,2}|[IVX]{1,4})\.?\s*\|?\s*)?`

var (
	abstractStart = regexp.MustCompile(`^(?:A ?[Bb] ?[Ss] ?[Tt] ?[Rr] ?[Aa] ?[Cc] ?[Tt]|S(?:ummary|UMMARY))(?:$|\s*[:.—–-]\s*|\s+([A-Z]))`)
	// A structured abstract need not say that it is one.
	structuredStart = regexp.MustCompile(`^(?i:background|objectives?|purpose|aims?|importance|context)(?:$|:| [A-Z])`)
	abstractEnd     = regexp.MustCompile(`^(?:(?i:key ?words?|index terms|ccs concepts|jel (?:classification|codes?))\b|(?:1|I)\.?\s*\|?\s*[A-Z][A-Za-z ]{5,30}$|(?i:references)$)`)
	opening         = regexp.MustCompile(`^(?i:introduction|background|main text)$`)
	concluding      = regexp.MustCompile(`^(?:C(?i:onclusions?)|I(?i:nterpretation))\b`)

	wanted = regexp.MustCompile(`^` + numbering + `([A-Z][A-Za-z]+ )?(?i:results?|findings|discussions?|conclusions?|concluding remarks)(?i: (?:and|&) [a-z ]{4,30})?$`)
	other  = regexp.MustCompile(`^` + numbering + `(?i:introduction|background|related work|(?:materials?|patients|subjects|data) and methods|methods?(?: and materials)?|` +
		`methodology|experimental(?: section| procedures)?|references|bibliography|literature cited|acknowledge?ments?|funding|appendix.{0,40}|abbreviations|declarations?|` +
		`(?:supplementary|supporting) (?:materials?|information|data)|author(?:s['’]?)? contributions?|conflicts? of interests?|competing interests?|` +
		`declaration of [a-z ]+|data availability(?: statement)?|credit authorship contribution statement)$`)
	numbered = regexp.MustCompile(`^(?:\d{1,2}|[IVX]{1,4})\.? [A-Z][^.,]{3,60}$`)
	caption  = regexp.MustCompile(`^(?i:fig(?:ure|\.)?|table) ?S?\d+ ?[.:|]`)
	lead     = regexp.MustCompile(`^` + numbering)
)

// paper is a PDF's lines in reading order.
type paper struct {
	lines []line
	words map[string]bool // every word that no line end cuts, in lower case
}

// abstract returns the abstract's lines and the index of the line after them.
// guessed says that no heading marked them.
func (p paper) abstract() (lines []line, end int, guessed bool) {
	find := func(pattern *regexp.Regexp) int {
		return slices.IndexFunc(p.lines, func(l line) bool { return l.page < frontPages && pattern.MatchString(l.text) })
	}
	start := find(abstractStart)
	if start >= 0 {
		first := p.lines[start]
		if first.text = abstractStart.ReplaceAllString(first.text, "$1"); first.text != "" {
			lines = append(lines, first)
		}
		start++
	} else if start = find(structuredStart); start < 0 || p.lines[start].page > 0 || find(concluding) < start {
		start, guessed = p.firstParagraph(), true
	}
	own := dominant(append(slices.Clone(lines), p.lines[start:min(start+5, len(p.lines))]...))
	const longest = 6000 // bytes
	size, concluded := 0, false
	for end = start; end < len(p.lines) && size < longest; end++ {
		l := p.lines[end]
		// "Introduction" can also be the abstract's own first heading.
		if abstractEnd.MatchString(l.text) && size > 0 || opening.MatchString(l.text) && size > 100 {
			break
		}
		if size > 300 && endsSentence(lines[len(lines)-1].text) && p.leavesAbstract(end, own, concluded, guessed) {
			break
		}
		if l.near(own) || isHeading(l.text) && l.size > own.size {
			lines, size = append(lines, l), size+len(l.text)
			concluded = concluded || concluding.MatchString(l.text)
		}
	}
	return lines, end, guessed
}

// leavesAbstract reports whether the body starts at line i, with no heading to say so.
func (p paper) leavesAbstract(i int, own style, concluded, guessed bool) bool {
	next := p.lines[i:min(i+4, len(p.lines))]
	if len(next) == 4 && !slices.ContainsFunc(next, func(l line) bool { return l.style == own || l.size < 0.85*own.size }) {
		return true
	}
	if concluded && (other.MatchString(next[0].text) || next[0].page > p.lines[i-1].page) {
		return true
	}
	return guessed && next[0].top-p.lines[i-1].top > 1.9*own.size
}

// firstParagraph returns the start of the first run of lines that reads like prose.
func (p paper) firstParagraph() int {
	for i := 0; i < len(p.lines) && p.lines[i].page == p.lines[0].page; {
		start, lower, words := i, 0, 0
		for ; i < len(p.lines) && p.lines[i].near(p.lines[start].style) && (i == start || p.lines[i].top-p.lines[i-1].top < 1.9*p.lines[i].size); i++ {
			for word := range strings.FieldsSeq(p.lines[i].text) {
				if words++; strings.ToLower(word) == word {
					lower++
				}
			}
		}
		if words >= 30 && lower*4 >= words*3 {
			return start
		}
	}
	return len(p.lines)
}

type section struct {
	label string
	lines []line
}

// sections returns the results, discussion and conclusions, from line start on.
func (p paper) sections(start int) []section {
	if start == len(p.lines) {
		start = 0
	}
	lines := p.lines[start:]
	body := dominant(lines)
	var found []section
	var heading style // of the open section's heading
	open := false
	for i, l := range lines {
		// A heading stands out from the body, or at least follows a whole sentence.
		standsOut := l.size >= 0.9*body.size && isHeading(l.text) && (l.style != body || i == 0 || endsSentence(lines[i-1].text))
		switch {
		case standsOut && wanted.MatchString(l.text):
			found, heading, open = append(found, section{label: lead.ReplaceAllString(l.text, "")}), l.style, true
		case other.MatchString(l.text) && (standsOut || l.style != body && l.size >= 0.8*body.size && isHeading(l.text)),
			l.style == heading && heading != body && numbered.MatchString(l.text):
			open = false
		case open:
			found[len(found)-1].lines = append(found[len(found)-1].lines, l)
		}
	}
	for i := range found {
		found[i].lines = prose(found[i].lines, body)
	}
	return found
}

// prose keeps the lines of running text: no tables, captions, boxes or notes.
// A subheading leaves an empty line, which ends a paragraph.
func prose(lines []line, body style) []line {
	var kept []line
	for i := 0; i < len(lines); {
		start := i
		for i < len(lines) && lines[i].style == lines[start].style {
			i++
		}
		run := lines[start:i]
		stopped := len(kept) == 0 || endsSentence(kept[len(kept)-1].text)
		switch first := run[0]; {
		case first.style == body:
			kept = append(kept, withoutCaptions(run)...)
		case caption.MatchString(first.text):
		case stopped && len(run) <= 2 && first.size >= 0.95*body.size && !endsSentence(run[len(run)-1].text) && (first.size != body.size || len(first.text) < 50):
			kept = append(kept, line{})
		case first.size == body.size && len(run) <= 2: // mostly italics or symbols
			kept = append(kept, run...)
		}
	}
	return kept
}

// withoutCaptions drops captions that are set in the body's own type.
func withoutCaptions(lines []line) []line {
	var kept []line
	inside := false
	for i, l := range lines {
		apart := i == 0 || l.top < lines[i-1].top || l.top-lines[i-1].top > 1.9*l.size
		if apart {
			inside = caption.MatchString(l.text)
		}
		if !inside {
			kept = append(kept, l)
		}
	}
	return kept
}

// dominant returns the style that most of the text has.
func dominant(lines []line) style {
	var best style
	sizes := map[style]int{}
	for _, l := range lines {
		if sizes[l.style] += len(l.text); sizes[l.style] > sizes[best] {
			best = l.style
		}
	}
	return best
}

func isHeading(text string) bool {
	return text != "" && len(text) < 60 && !endsSentence(text) && (text[0] < 'a' || text[0] > 'z')
}

func endsSentence(text string) bool {
	text = strings.TrimRight(text, `)]"”’ `)
	return text == "" || strings.ContainsAny(text[len(text)-1:], ".?!")
}
