package evaluate

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/segment"
)

// The kinds of gold set. Only sets of one kind are averaged.
const (
	kindSpans     = "spans"     // components and links, as in AbstRCT
	kindSentences = "sentences" // sentence roles only, as in SciARK
	kindDiscourse = "discourse" // the purpose of each sentence, as in CSAbstruct
)

// Set is one folder or file of gold labels.
type Set struct {
	name, kind string
	docs       []argument.Document
	purposes   [][]string // for kindDiscourse, the label of each sentence of each text
}

// Without says what to take out of sentence-labelled texts before they are scored.
type Without struct {
	Titles   bool `json:"titles"`
	Headings bool `json:"headings"`
}

// LoadSets reads one gold set from each path.
func LoadSets(paths []string, without Without, warn func(string)) ([]Set, error) {
	sets := make([]Set, len(paths))
	for i, name := range shortNames(paths) {
		set, err := loadSet(paths[i], warn)
		if err != nil {
			return nil, err
		}
		set.name = name
		switch {
		case without == Without{}:
		case set.kind == kindSentences:
			for d := range set.docs {
				set.docs[d] = without.apply(set.docs[d])
			}
		default:
			warn(name + ": scored as it is; --without changes only data that labels sentence roles and nothing else")
		}
		sets[i] = set
	}
	return sets, nil
}

func loadSet(path string, warn func(string)) (Set, error) {
	if corpus.IsDiscourse(path) {
		abstracts, err := corpus.LoadDiscourse(path)
		set := Set{kind: kindDiscourse}
		for _, a := range abstracts {
			set.docs, set.purposes = append(set.docs, a.Doc), append(set.purposes, a.Labels)
		}
		return set, err
	}
	docs, err := corpus.Load(path, warn)
	set := Set{kind: kindSentences, docs: docs}
	seen := map[string]bool{}
	for _, doc := range docs {
		seen[doc.Text] = true
		if doc.Components != nil {
			set.kind = kindSpans
		}
	}
	if repeats := len(docs) - len(seen); repeats > 0 && set.kind == kindSpans {
		warn(fmt.Sprintf("%s: %d of %d texts repeat an earlier one and are scored again; if it holds several sets, name each", path, repeats, len(docs)))
	}
	return set, err
}

// shortNames names each path by as few of its last elements as tell them all apart.
func shortNames(paths []string) []string {
	names := make([]string, len(paths))
	for keep := 1; ; keep++ {
		whole := true
		for i, path := range paths {
			parts := strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
			names[i], whole = strings.Join(parts[max(0, len(parts)-keep):], "/"), whole && keep >= len(parts)
		}
		if whole || len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			return names
		}
	}
}

// apply rebuilds a sentence-labelled text. The title is the first sentence,
// unless that is the only one or stands under a heading. A labelled sentence
// that loses all its text stays, empty, so that it is still scored.
func (w Without) apply(doc argument.Document) argument.Document {
	out := argument.Document{ID: doc.ID}
	var text strings.Builder
	size := 0 // in code points
	for i, s := range segment.Split(&doc).Sentences {
		role, span := doc.Sentences[i].Role, s.Span
		if w.Headings {
			span = s.Body
		}
		title := i == 0 && len(doc.Sentences) > 1 && s.Kind == segment.KindNone
		if w.Titles && title || w.Headings && span.Empty() && role == argument.RoleNone {
			continue
		}
		if len(out.Sentences) > 0 {
			text.WriteByte(' ')
			size++
		}
		sentence := doc.Text[span.Start:span.End]
		text.WriteString(sentence)
		start := size
		size += utf8.RuneCountInString(sentence)
		out.Sentences = append(out.Sentences, argument.Sentence{Start: start, End: size, Role: role})
	}
	out.Text = text.String()
	return out
}

// unlabelled returns what a system may see of a gold text. Sentences are given
// only where they are what is labelled.
func (s *Set) unlabelled(i int) argument.Document {
	gold := &s.docs[i]
	doc := argument.Document{ID: gold.ID, Text: gold.Text, Sections: gold.Sections}
	if s.kind == kindDiscourse || corpus.HasRoles(gold) {
		for _, sentence := range gold.Sentences {
			doc.Sentences = append(doc.Sentences, argument.Sentence{Start: sentence.Start, End: sentence.End})
		}
	}
	return doc
}

// opening returns gold's text up to its first evidence, if it has both.
func opening(gold *argument.Document) (argument.Document, bool) {
	cut := -1
	for _, c := range gold.Components {
		if c.Type == argument.Evidence && (cut < 0 || c.Start < cut) {
			cut = c.Start
		}
	}
	doc := argument.Document{ID: gold.ID + " (opening)", Text: gold.Slice(0, cut)}
	return doc, strings.TrimSpace(doc.Text) != ""
}

// Texts returns every text that a system is asked about, without labels, so
// that another program can make a file of predictions.
func Texts(sets []Set) []argument.Document {
	var docs []argument.Document
	for _, set := range sets {
		for i := range set.docs {
			docs = append(docs, set.unlabelled(i))
			if doc, ok := opening(&set.docs[i]); ok {
				docs = append(docs, doc)
			}
		}
	}
	return docs
}
