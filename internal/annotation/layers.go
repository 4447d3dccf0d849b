package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/argmine/argmine/agreement"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
	"github.com/argmine/argmine/internal/score"
)

// Study returns the labels of the texts that at least two annotators have, as
// ratings of sentences and, under the scheme of spans, of tokens and relations.
func (s *Set) Study() *ratings.Study {
	study := s.study
	texts := slices.DeleteFunc(slices.Clone(s.texts), func(t *text) bool { return len(t.copies) < 2 })
	if len(texts) == 0 {
		texts = s.texts // the table then says why nothing is defined
	} else if n := len(s.texts) - len(texts); n > 0 {
		study.Warnings = append(slices.Clip(study.Warnings), fmt.Sprintf("left out, for having one annotator only: %d of %s", n, page.Count(len(s.texts), "text")))
	}
	study.Read = append(slices.Clip(study.Read), page.Count(len(texts), "text")+" compared.")
	study.Layers = []*ratings.Layer{rateSentences(texts)}
	if s.Scheme == Spans {
		tokens := rateTokens(texts)
		tokens.Disputes = ratePieces(texts)
		relations := rateLinks(texts, func(t *text) ([]span, [][]int) { return alignSpans(t.copies) })
		tokens.About = "Each word is claim, evidence or none. The words of a span are not independent, so these intervals are too narrow."
		relations.About = "Each ordered pair of spans is support, attack or none, as rated by those who marked both spans."
		tokens.Overlap, relations.Overlap = overlaps(texts)
		if study.Layers = append(study.Layers, tokens); hasLinks(texts) {
			study.Layers = append(study.Layers, relations)
		}
	}
	return &study
}

func hasLinks(texts []*text) bool {
	return slices.ContainsFunc(texts, func(t *text) bool {
		return slices.ContainsFunc(t.copies, func(c labelling) bool { return len(c.links) > 0 })
	})
}

// sheet gathers a layer.
type sheet struct {
	ratings []agreement.Rating
	items   map[string]ratings.Item
}

// rate adds an item with each copy's label, which is empty for no rating.
func (s *sheet) rate(t *text, part, quote string, label func(c int) string) {
	key, before := ratings.Key(t.name, part), len(s.ratings)
	for i, c := range t.copies {
		if given := label(i); given != "" {
			s.ratings = append(s.ratings, agreement.Rating{Item: key, Annotator: c.annotator, Label: given})
		}
	}
	if s.items == nil {
		s.items = map[string]ratings.Item{}
	}
	if len(s.ratings) > before && quote+t.group != "" {
		s.items[key] = ratings.Item{Text: quote, Group: t.group}
	}
}

func (s *sheet) layer(name string) *ratings.Layer {
	layer, err := ratings.NewLayer(name, []string{"document", "part"}, s.ratings, s.items)
	if err != nil {
		panic(err) // texts and their parts have names of their own, and an annotator has one copy of each
	}
	return layer
}

func sentencePart(i int) string { return "sentence " + strconv.Itoa(i+1) }

func (t *text) part(s stretch) string {
	start, end := t.points(s)
	return strconv.Itoa(start) + "-" + strconv.Itoa(end)
}

func rateSentences(texts []*text) *ratings.Layer {
	var out sheet
	for _, t := range texts {
		for i, s := range t.sentences() {
			if s.size() > 0 {
				out.rate(t, sentencePart(i), t.quote(s.stretch), func(c int) string { return t.copies[c].sentenceLabel(s.stretch) })
			}
		}
	}
	return out.layer(ratings.Sentences)
}

func rateTokens(texts []*text) *ratings.Layer {
	var out sheet
	for _, t := range texts {
		for word := range t.words {
			out.rate(t, strconv.Itoa(word), "", func(c int) string { return t.copies[c].wordLabel(word) })
		}
	}
	return out.layer(ratings.Tokens)
}

// pieces cuts a text wherever a sentence or anyone's span starts or ends, so
// that each annotator has one label for each piece. Mere punctuation is no piece.
func (t *text) pieces() (pieces []stretch) {
	cuts := []int{0, len(t.words)}
	for _, s := range t.sentences() {
		cuts = append(cuts, s.first, s.end)
	}
	for _, c := range t.copies {
		for _, s := range c.spans {
			cuts = append(cuts, s.first, s.end)
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	for i := range len(cuts) - 1 {
		if piece := (stretch{cuts[i], cuts[i+1]}); !t.isPunctuation(piece) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

func ratePieces(texts []*text) *ratings.Layer {
	var out sheet
	for _, t := range texts {
		for _, piece := range t.pieces() {
			out.rate(t, t.part(piece), t.quote(piece), func(c int) string { return t.copies[c].wordLabel(piece.first) })
		}
	}
	return out.layer(Spans)
}

// alignSpans finds the units that annotators' spans stand for: spans are one
// unit if they share 75% of the longer one's words, whatever their types.
// unitOf has the unit of each span of each copy.
func alignSpans(copies []labelling) (units []span, unitOf [][]int) {
	unitOf = make([][]int, len(copies))
	for c, own := range copies {
		for _, s := range own.spans {
			best, most := len(units), 0
			for u, unit := range units {
				if n := s.shared(unit.stretch); n > most && 4*n >= 3*max(s.size(), unit.size()) && !slices.Contains(unitOf[c], u) {
					best, most = u, n
				}
			}
			if unitOf[c] = append(unitOf[c], best); best == len(units) {
				units = append(units, s)
			}
		}
	}
	return units, unitOf
}

func (t *text) linkPart(source, target span) string {
	return t.part(source.stretch) + " → " + t.part(target.stretch)
}

// rateLinks makes an item of each ordered pair of a text's units. It is rated by
// those who marked both ends, and left out if nobody did. A span's unit may be -1.
func rateLinks(texts []*text, align func(*text) (units []span, unitOf [][]int)) *ratings.Layer {
	var out sheet
	for _, t := range texts {
		units, unitOf := align(t)
		labels := make([]map[[2]int]string, len(t.copies))
		for c, own := range t.copies {
			labels[c] = map[[2]int]string{}
			for i, source := range unitOf[c] {
				for j, target := range unitOf[c] {
					// Several of an annotator's spans may be one unit. Then any link counts.
					if ends := [2]int{source, target}; labels[c][ends] == "" || labels[c][ends] == none {
						labels[c][ends] = cmp.Or(string(own.links[[2]int{i, j}]), none)
					}
				}
			}
		}
		done := map[string]bool{} // one annotator's two spans may have the same words
		for i, source := range units {
			for j, target := range units {
				if part := t.linkPart(source, target); i != j && !done[part] {
					done[part] = true
					out.rate(t, part, "“"+t.quote(source.stretch)+"” → “"+t.quote(target.stretch)+"”", func(c int) string { return labels[c][[2]int{i, j}] })
				}
			}
		}
	}
	return out.layer(ratings.Relations)
}

// overlaps scores every annotator against every other, as a model is scored against gold labels.
func overlaps(texts []*text) (spans, links []ratings.Overlap) {
	var first, second []argument.Document
	for _, t := range texts {
		docs := make([]argument.Document, len(t.copies))
		for i, c := range t.copies {
			docs[i] = t.document(c.spans, c.links)
			for _, earlier := range docs[:i] {
				first, second = append(first, earlier), append(second, docs[i])
			}
		}
	}
	has := func(count func(argument.Document) int) bool {
		return slices.ContainsFunc(slices.Concat(first, second), func(doc argument.Document) bool { return count(doc) > 0 })
	}
	if has(func(doc argument.Document) int { return len(doc.Components) }) {
		scores := score.Components(first, second)
		spans = []ratings.Overlap{
			{Key: "span_f1", Name: "Spans of one type that share 75% of their words", F1: scores.SpanF1 / 100},
			{Key: "exact_f1", Name: "Spans of one type with the same words", F1: scores.ExactF1 / 100},
		}
	}
	if has(func(doc argument.Document) int { return len(doc.Relations) }) {
		links = []ratings.Overlap{{Key: "link_f1", Name: "Links of one type between matching spans", F1: score.Relations(first, second).Micro / 100}}
	}
	return spans, links
}
