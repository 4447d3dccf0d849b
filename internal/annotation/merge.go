package annotation

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/ratings"
)

// Decide chooses the label of each item of a layer, and gives each annotator's
// weight in what is left to settle.
type Decide func(*ratings.Layer) (labels map[string]string, weight func(annotator string) float64)

// Merge returns the texts with gold labels, and a study whose layers are those
// that decide was given: the sentences, or the pieces of spans and then the
// links between the gold spans.
func (s *Set) Merge(decide Decide) ([]argument.Document, *ratings.Study) {
	study := s.study
	study.Warnings = slices.Clone(study.Warnings)
	choose := func(layer *ratings.Layer) (map[string]string, func(string) float64) {
		study.Layers = append(study.Layers, layer)
		return decide(layer)
	}
	docs := make([]argument.Document, len(s.texts))
	if s.Scheme == Sentences {
		labels, _ := choose(rateSentences(s.texts))
		for i, t := range s.texts {
			docs[i] = t.withRoles(labels)
		}
	} else {
		labels, weight := choose(ratePieces(s.texts))
		gold := map[*text][]span{}
		for _, t := range s.texts {
			gold[t] = t.joinPieces(labels, weight)
		}
		var links map[string]string
		if hasLinks(s.texts) {
			links, _ = choose(rateLinks(s.texts, func(t *text) ([]span, [][]int) { return gold[t], t.nearest(gold[t]) }))
		}
		for i, t := range s.texts {
			docs[i] = t.withLinks(gold[t], links, func(message string) { study.Warnings = append(study.Warnings, message) })
		}
	}
	alone := 0
	for i, t := range s.texts {
		names := make([]string, len(t.copies))
		for c := range names {
			names[c] = t.copies[c].annotator
		}
		docs[i].Meta = slices.DeleteFunc(slices.Clone(docs[i].Meta), func(f argument.Field) bool { return f.Name == "annotators" })
		docs[i].Meta = append(docs[i].Meta, argument.Field{Name: "annotators", Value: strings.Join(names, ", ")})
		if len(names) == 1 {
			alone++
		}
	}
	if alone > 0 {
		study.Warnings = append(study.Warnings, fmt.Sprintf("only one annotator labelled %d of the %d texts", alone, len(docs)))
	}
	return docs, &study
}

func (t *text) withRoles(labels map[string]string) argument.Document {
	doc := t.doc
	doc.Sentences = []argument.Sentence{}
	for i, s := range t.sentences() {
		role := cmp.Or(labels[ratings.Key(t.name, sentencePart(i))], none)
		doc.Sentences = append(doc.Sentences, argument.Sentence{Start: s.from, End: s.to, Role: argument.Role(role)})
	}
	return doc
}

// joinPieces makes spans of the labelled pieces. Neighbours of one type are one
// span unless more annotators part them than join them; on a draw, only the
// end of a sentence parts them.
func (t *text) joinPieces(labels map[string]string, weight func(string) float64) (spans []span) {
	// joined weighs those who have two words in one span against those who mark either otherwise.
	joined := func(a, b int) (balance float64) {
		for _, c := range t.copies {
			if c.owners[a] == c.owners[b] && c.owners[a] >= 0 {
				balance += weight(c.annotator)
			} else if c.owners[a] >= 0 || c.owners[b] >= 0 {
				balance -= weight(c.annotator)
			}
		}
		return balance
	}
	sentences, open := t.sentences(), false
	for _, piece := range t.pieces() {
		kind := argument.ComponentType(labels[ratings.Key(t.name, t.part(piece))])
		if kind != argument.Claim && kind != argument.Evidence {
			open = false
			continue
		}
		if last := len(spans) - 1; open && spans[last].kind == kind {
			end := spans[last].end
			parted := slices.ContainsFunc(sentences, func(s sentence) bool { return end <= s.end && s.end <= piece.first })
			if balance := joined(end-1, piece.first); balance > 0 || balance == 0 && !parted {
				spans[last].end = piece.end
				continue
			}
		}
		spans, open = append(spans, span{stretch: piece, kind: kind}), true
	}
	for i := range spans {
		floor, ceiling := 0, len(t.words)
		if i > 0 {
			floor = spans[i-1].end
		}
		if i+1 < len(spans) {
			ceiling = spans[i+1].first
		}
		s := &spans[i]
		for s.first > floor && t.keeps(s.first, s.first-1, weight) {
			s.first--
		}
		for s.end < ceiling && t.keeps(s.end-1, s.end, weight) {
			s.end++
		}
		s.main = s.kind == argument.Claim && t.isMain(s.stretch, weight)
	}
	return spans
}

// keeps reports whether the word beyond a span's edge is punctuation that at
// least half of those who marked the edge took along.
func (t *text) keeps(edge, beyond int, weight func(string) float64) bool {
	var with, without float64
	for _, c := range t.copies {
		if c.owners[edge] >= 0 && c.owners[edge] == c.owners[beyond] {
			with += weight(c.annotator)
		} else if c.owners[edge] >= 0 {
			without += weight(c.annotator)
		}
	}
	return with > 0 && with >= without && t.isPunctuation(stretch{beyond, beyond + 1})
}

// isMain reports whether most of those who marked a claim made it a major one.
func (t *text) isMain(claim stretch, weight func(string) float64) bool {
	balance, middle := 0.0, (claim.first+claim.end)/2
	for _, c := range t.copies {
		if i := c.owners[middle]; i >= 0 && c.spans[i].main {
			balance += weight(c.annotator)
		} else if i >= 0 && c.spans[i].kind == argument.Claim {
			balance -= weight(c.annotator)
		}
	}
	return balance > 0
}

// nearest returns, for each span of each copy, the gold span that shares most
// of its words, and at least half of the shorter one's; or -1.
func (t *text) nearest(gold []span) [][]int {
	unitOf := make([][]int, len(t.copies))
	for c, own := range t.copies {
		for _, s := range own.spans {
			best, most := -1, 0
			for u, unit := range gold {
				if n := s.shared(unit.stretch); n > most && 2*n >= min(s.size(), unit.size()) {
					best, most = u, n
				}
			}
			unitOf[c] = append(unitOf[c], best)
		}
	}
	return unitOf
}

func (t *text) withLinks(spans []span, labels map[string]string, warn func(string)) argument.Document {
	links := map[[2]int]argument.RelationType{}
	for i, source := range spans {
		for j, target := range spans {
			part := t.linkPart(source, target)
			switch label := labels[ratings.Key(t.name, part)]; {
			case label == "" || label == none:
			case source.kind == argument.Claim && target.kind == argument.Evidence:
				warn(fmt.Sprintf("%s: the %s link %s is left out, because a claim cannot point at evidence", t.name, label, part))
			default:
				links[[2]int{i, j}] = argument.RelationType(label)
			}
		}
	}
	return t.document(spans, links)
}
