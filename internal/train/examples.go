package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/segment"
)

// item is a labelled passage, from which each epoch draws a variation.
type item struct {
	data     *Data
	whole    heads.Example
	untitled *heads.Example // the same without its title, if it has one
}

// itemsOf returns the passages of a corpus's training texts.
func itemsOf(docs []argument.Document, data *Data, builder passage.Builder) []item {
	tasks := fit.TasksOf(docs)
	var items []item
	for _, doc := range docs {
		if !tasks.Relations { // brat cannot tell "no links" from "links not labelled"
			doc.Relations = nil
		}
		sentences := segment.Split(&doc).Sentences
		passages := builder.Build(doc.Text, sentences)
		for _, p := range passages {
			items = append(items, item{data: data, whole: heads.ExampleOf(&doc, p)})
		}
		if data.Titled && len(passages) == 1 && len(passages[0].Sentences) > 1 {
			sentences[0].Body = segment.Span{}
			items[len(items)-1].untitled = untitled(&doc, builder.Build(doc.Text, sentences))
		}
	}
	return items
}

func untitled(doc *argument.Document, passages []*passage.Passage) *heads.Example {
	if len(passages) != 1 {
		return nil
	}
	return new(heads.ExampleOf(doc, passages[0]))
}

// epochItems returns an epoch's items in order. A corpus with a share below one
// is gone through over several epochs, so that all of it is seen equally often.
func epochItems(corpora [][]item, seed uint64, epoch int) []item {
	var items []item
	for c, all := range corpora {
		if len(all) == 0 {
			continue
		}
		count := int(math.Ceil(all[0].data.Share * float64(len(all))))
		var order []int
		for i := epoch * count; i < (epoch+1)*count; i++ {
			if order == nil || i%len(all) == 0 {
				order = rand.New(rand.NewPCG(seed, uint64(1+c)<<48+uint64(i/len(all)))).Perm(len(all))
			}
			items = append(items, all[order[i%len(all)]])
		}
	}
	rand.New(rand.NewPCG(seed, 1<<40+uint64(epoch))).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// draw returns a variation of the item, followed perhaps by its opening, which
// shares its pieces and so costs no second pass through the encoder.
func (it item) draw(rng *rand.Rand, dropout Dropout) []heads.Example {
	e := it.whole
	if it.untitled != nil && rng.Float32() < dropout.Titles {
		e = *it.untitled
	}
	e.Weight = it.data.Weight
	if rng.Float32() < dropout.Headings {
		bare := *e.Passage
		bare.Sentences = slices.Clone(bare.Sentences)
		for i := range bare.Sentences {
			bare.Sentences[i].Kind = segment.KindNone
		}
		e.Passage = &bare
	}
	if n := firstFinding(e); n > 0 && rng.Float64() < it.data.Openings {
		return []heads.Example{e, opening(e, n-rng.IntN(2)*rng.IntN(n))}
	}
	return []heads.Example{e}
}

// firstFinding returns the sentence with the first evidence span or the first
// role other than "none", or zero if there is no such sentence.
func firstFinding(e heads.Example) int {
	if i := slices.IndexFunc(e.Spans, func(s heads.Span) bool { return s.Type == heads.Evidence }); i >= 0 {
		return e.SentenceOf(e.Spans[i].Words.From)
	}
	return max(slices.IndexFunc(e.Roles, func(role int) bool { return role != 0 }), 0)
}

// opening returns the first n sentences as a text that states no main finding.
// Without such texts a model learns that the last sentence is always the claim.
func opening(e heads.Example, n int) heads.Example {
	cut := heads.Example{Passage: e.Opening(n), Roles: make([]int, n), Weight: e.Weight / 2}
	if e.Spans != nil {
		cut.Spans = slices.DeleteFunc(slices.Clone(e.Spans), func(s heads.Span) bool { return s.Words.To > len(cut.Words) })
	}
	return cut
}
