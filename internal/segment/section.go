package segment

import "strings"

type section struct {
	Span
	label string
	topic topic
}

// peelHeadings moves the headings at the start of each piece out of its span.
func peelHeadings(text string, pieces []piece) {
	// Faint headings count only in a text with headings of two kinds or more.
	var kinds [Kinds]bool
	whole := make([]Span, len(pieces))
	distinct, faint := 0, false
	for i := range pieces {
		whole[i] = pieces[i].Span
		pieces[i].peel(text, formFaint)
		for _, h := range pieces[i].heads {
			faint = faint || h.form == formFaint
			if kind := h.topic.kind(); kind != KindNone && kind != KindOther && !kinds[kind] {
				kinds[kind] = true
				distinct++
			}
		}
	}
	if faint && distinct < 2 {
		for i := range pieces {
			pieces[i].Span, pieces[i].heads = whole[i], nil
			pieces[i].peel(text, formPlain)
		}
	}
	restoreSubjects(pieces, whole)
}

// restoreSubjects puts back a heading such as "Funding:" or "Availability:" that
// stands between the results and the conclusions, where it names what a result is about.
func restoreSubjects(pieces []piece, whole []Span) {
	var subjects []int
	inResults := false
	for i, p := range pieces {
		if len(p.heads) == 0 {
			continue
		}
		switch h := p.heads[len(p.heads)-1]; {
		case h.topic == topicNotice && inResults && !strings.Contains(h.label, " "):
			subjects = append(subjects, i)
		case h.topic.kind() == KindConclusions:
			for _, j := range subjects {
				pieces[j].Span, pieces[j].heads = whole[j], nil
			}
			subjects, inResults = nil, false
		default:
			inResults = h.topic == topicResults
		}
	}
}

// peel takes off the headings that are at least as sure as least. Only a
// lead-in such as "Abstract" can be followed by one without a colon.
func (p *piece) peel(text string, least form) {
	if s := text[p.Start:p.End]; len(s) > 2 && s[1] == ' ' && (s[0] == '-' || s[0] == '*') && capitalised(s[2:]) {
		p.Start += 2
	}
	for {
		s := text[p.Start:p.End]
		number := 0 // of "2. Methods"
		if token := run(s, notSpace); isEnumerator(token) {
			number = len(s) - len(trimLeft(s[len(token):]))
		}
		h, size := matchHeading(s[number:])
		if h.form < least || number > 0 && h.form != formPlain {
			return
		}
		if n := len(p.heads); n > 0 {
			last := p.heads[n-1].topic
			if last.hides() || h.topic == topicNotice && last == topicResults || last != topicAbstract && last != topicSummary && (!h.colon || h.form != formPlain) {
				return
			}
		}
		p.heads = append(p.heads, h)
		p.Start += number + size
	}
}

// groupSections gives each piece the kind of the heading it is under, hides
// those under a heading such as "Funding", and returns the sections.
func groupSections(text string, pieces []piece) []section {
	var sections []section
	var open section // its topic is unknown while none is open
	closeSection := func() {
		if !open.Empty() {
			sections = append(sections, open)
		}
		open = section{}
	}
	prose := false // whether any of the authors' prose has been seen
	for i := range pieces {
		p := &pieces[i]
		if len(p.heads) == 0 && !open.Empty() && !continues(open.topic, p, text, prose) {
			closeSection()
		}
		for _, h := range p.heads {
			if open.topic == topicNotice && h.topic == topicOther && h.form == formFaint {
				continue // "URL:" under "TRIAL REGISTRATION:"
			}
			leadIn := h.topic == topicAbstract || h.topic == topicSummary && len(sections) == 0 && (open.topic == topicUnknown || open.topic == topicTitle)
			closeSection()
			if !leadIn {
				open = section{label: strings.Join(strings.Fields(h.label), " "), topic: h.topic}
			}
		}
		if open.topic != topicUnknown {
			p.kind, p.hidden = open.topic.kind(), open.topic.hides()
			if open.topic == topicTitle {
				p.kind = KindNone // as a title without the word is
			}
			if !p.Empty() {
				if open.Empty() {
					open.Start = p.Start
				}
				open.End = p.End
			}
		}
		prose = prose || !p.Empty() && !p.hidden && open.topic != topicTitle
	}
	closeSection()
	return sections
}

// continues reports whether p belongs to a section that already has a sentence.
// Most sections run to the next heading, but one that hides its text must not
// swallow an abstract that follows it.
func continues(t topic, p *piece, text string, prose bool) bool {
	switch t {
	case topicTitle:
		return false
	case topicKeywords:
		return !p.newPara && prose && strings.Count(text[p.Start:p.End], " ") < 3
	case topicNotice:
		return !p.newPara && prose
	}
	return true
}

// applySections gives each piece the kind of the given section that it ends in.
// The sections are sorted by their start.
func applySections(pieces []piece, sections []section) {
	for i := range pieces {
		p := &pieces[i]
		for len(sections) > 0 && sections[0].End < p.End {
			sections = sections[1:]
		}
		if len(sections) == 0 {
			return
		}
		s := sections[0]
		if s.Start >= p.End || strings.TrimSpace(s.label) == "" || s.topic == topicAbstract || s.topic == topicTitle {
			continue
		}
		p.kind, p.hidden = s.topic.kind(), p.hidden || s.topic.hides()
	}
}
