package heads

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

const (
	similarityCount = 3
	// similarityScale brings the measures to the size of the embeddings beside them.
	similarityScale = 5
	stemLength      = 6
)

// comparer measures how alike the spans of a passage are. No gradient passes through it.
type comparer struct {
	terms  [][]int   // of each span, sorted
	rarity []float32 // of each term, within the passage
	means  *nn.Tensor
}

func newComparer(t *nn.Tape, p *passage.Passage, hidden *nn.Tensor, spans []Span, pieces []nn.Range) *comparer {
	c := &comparer{means: t.Mean(&nn.Tensor{Rows: hidden.Rows, Cols: hidden.Cols, Data: hidden.Data}, pieces)}
	centre := t.Mean(c.means, []nn.Range{{To: len(spans)}}).Data
	for i := range spans {
		row := c.means.Row(i)
		kernel.Axpy(row, -1, centre)
		kernel.Axpy(row, 1/float32(math.Sqrt(float64(kernel.Dot(row, row))+1e-6))-1, row)
	}

	byWord, count := wordTerms(p)
	termsOf := func(words nn.Range) []int {
		terms := slices.Concat(byWord[words.From:words.To]...)
		slices.Sort(terms)
		return slices.Compact(terms)
	}
	c.rarity = make([]float32, count)
	for _, s := range p.Sentences {
		for _, term := range termsOf(s.Words) {
			c.rarity[term]++
		}
	}
	for term, sentences := range c.rarity {
		c.rarity[term] = float32(math.Log(float64(len(p.Sentences)+1) / float64(sentences)))
	}
	for _, s := range spans {
		c.terms = append(c.terms, termsOf(s.Words))
	}
	return c
}

// compare returns the shared terms' share of each span, and the cosine of the centred spans.
func (c *comparer) compare(source, target int) [similarityCount]float32 {
	var shared float32
	totals := [2]float32{1, 1}
	for _, term := range c.terms[source] {
		totals[0] += c.rarity[term]
		if _, found := slices.BinarySearch(c.terms[target], term); found {
			shared += c.rarity[term]
		}
	}
	for _, term := range c.terms[target] {
		totals[1] += c.rarity[term]
	}
	cosine := kernel.Dot(c.means.Row(source), c.means.Row(target))
	return [...]float32{2 * similarityScale * shared / totals[0], 2 * similarityScale * shared / totals[1], similarityScale * cosine}
}

var functionWords = func() map[string]bool {
	words := map[string]bool{}
	for w := range strings.FieldsSeq("a an and are as at be been by for from had has have in is it of on or than that the there this to was we were with") {
		words[w] = true
	}
	return words
}()

// wordTerms returns the numbered terms of each word, and how many terms there are.
// A word's term is its stem; an abbreviation that the passage defines also has
// the terms of its long form.
func wordTerms(p *passage.Passage) (terms [][]int, count int) {
	words := make([]string, len(p.Words))
	for i, w := range p.Words {
		words[i] = p.Text[w.Start:w.End]
	}
	numbers, own := map[string][]int{}, make([][]int, len(words))
	for i, word := range words {
		word = strings.ToLower(word)
		if first, _ := utf8.DecodeRuneInString(word); !unicode.IsLetter(first) || functionWords[word] {
			continue
		}
		stem := strings.TrimSuffix(word[:min(len(word), stemLength)], "s")
		if numbers[stem] == nil {
			numbers[stem] = []int{len(numbers)}
		}
		own[i] = numbers[stem]
	}
	expanded := map[string][]int{}
	for i, word := range words {
		if from := longForm(words, i); from >= 0 {
			expanded[word] = slices.Concat(own[from : i+1]...)
		}
	}
	for i, word := range words {
		if long, ok := expanded[word]; ok {
			own[i] = long
		}
	}
	return own, len(numbers)
}

// longForm returns where the definition starts if words[i] is an abbreviation in
// brackets after it, or else -1. As in Schwartz and Hearst (2003), the letters
// must occur in order, the first at the start of a word.
func longForm(words []string, i int) int {
	short := strings.ToLower(words[i])
	if i < 2 || words[i-1] != "(" && words[i-1] != "[" || short == words[i] || len(short) < 2 || len(short) > 8 {
		return -1
	}
	for from := i - 2; from >= max(0, i-2-2*len(short)); from-- {
		long, left := strings.ToLower(strings.Join(words[from:i-1], "")), short
		for j := 0; j < len(long) && left != "" && long[0] == short[0]; j++ {
			if long[j] == left[0] {
				left = left[1:]
			}
		}
		if left == "" {
			return from
		}
	}
	return -1
}
