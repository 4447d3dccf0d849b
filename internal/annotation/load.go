package annotation

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/group"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
)

// Options say how to read annotators' copies.
type Options struct {
	Group group.By
	// Scheme, if empty, is the project's, or the one that the labels suggest.
	Scheme string
	// SkipEmpty takes a copy with no labels as not done, and not as a text with no argument.
	SkipEmpty bool
}

// Set is some texts, each with the labels of one or more annotators.
type Set struct {
	Scheme string
	study  ratings.Study // with no layers
	texts  []*text
}

type loader struct {
	Set
	options Options
	byHash  map[[sha256.Size]byte][]*text
	byID    map[string]*text    // by its name
	byCopy  map[string]*text    // by the name of a copy
	given   map[*text]labelling // what a model gave annotators to start from
	files   map[*text]string
	spanned bool // some copy has spans of its own
}

func newLoader(opts Options) *loader {
	return &loader{
		Set: Set{Scheme: opts.Scheme}, options: opts,
		byHash: map[[sha256.Size]byte][]*text{}, byID: map[string]*text{}, byCopy: map[string]*text{},
		given: map[*text]labelling{}, files: map[*text]string{},
	}
}

// Load reads one brat folder, or file of labelled JSON, for each annotator. A
// single folder stands for its subfolders if it has no brat files of its own.
// Copies are the same text if they have the same words, whatever their names.
func Load(paths []string, opts Options) (*Set, error) {
	l := newLoader(opts)
	p, err := findProject(paths[0])
	if err != nil {
		return nil, err
	}
	if len(paths) == 1 && (p == nil || p.dir == paths[0]) {
		paths = subfolders(paths[0], l.warn)
	}
	if p != nil {
		l.addProject(p)
	}
	owners := ratings.Owners(paths)
	for i, path := range paths {
		if slices.ContainsFunc(paths[:i], func(earlier string) bool { return sameFile(earlier, path) }) {
			return nil, fmt.Errorf("%s is given twice: give each annotator's labels once", path)
		}
		if err := l.addAnnotator(owners[i], path); err != nil {
			return nil, err
		}
	}
	if l.Scheme = cmp.Or(l.Scheme, Spans); !l.spanned {
		l.Scheme = Sentences
	}
	l.study.Read = []string{fmt.Sprintf("Annotators: %s. Scheme: %s.", strings.Join(owners, ", "), l.Scheme)}
	return &l.Set, l.finish()
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

func subfolders(dir string, warn func(string)) []string {
	entries, _ := os.ReadDir(dir) // a path that is no folder stands for itself
	var folders []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if filepath.Ext(path) == ".ann" {
			return []string{dir}
		}
		if info, err := os.Stat(path); err != nil || !info.IsDir() || strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__MACOSX" {
			continue
		}
		if corpus.HasBrat(path) {
			folders = append(folders, path)
		} else {
			warn(path + ": left out, because it holds no .ann files")
		}
	}
	if folders == nil {
		return []string{dir}
	}
	return folders
}

func (l *loader) warn(message string) { l.study.Warnings = append(l.study.Warnings, message) }

func (l *loader) addProject(p *project) {
	l.Scheme = cmp.Or(l.Scheme, p.Scheme)
	if l.options.Group == (group.By{}) {
		l.options.Group.Field = p.Group
	}
	for _, doc := range p.records {
		w := newWording(doc.Text)
		t := l.newText(doc, w, p.dir)
		if len(doc.Components) > 0 {
			l.given[t] = newLabelling("", &doc, &w)
		}
	}
}

func (l *loader) newText(doc argument.Document, w wording, file string) *text {
	doc.Components, doc.Relations, doc.Model = nil, nil, ""
	doc.Sentences = slices.Clone(doc.Sentences)
	for i, s := range doc.Sentences {
		doc.Sentences[i] = argument.Sentence{Start: s.Start, End: s.End}
	}
	t := &text{wording: w, doc: doc, name: doc.ID}
	for n := 2; l.byID[t.name] != nil; n++ {
		t.name = fmt.Sprint(doc.ID, "#", n)
	}
	hash := w.hash()
	l.texts, l.byHash[hash], l.byID[t.name], l.files[t] = append(l.texts, t), append(l.byHash[hash], t), t, file
	return t
}

func (l *loader) addAnnotator(name, path string) error {
	entries, err := corpus.Inspect(path, l.warn)
	if err != nil {
		return err
	}
	var empty, unchanged int
	for _, e := range entries {
		if err := e.Fatal(); err != nil {
			l.study.Faults = append(l.study.Faults, fmt.Errorf("%w; this copy is left out", err))
			continue
		}
		for _, p := range e.Problems {
			l.warn(p.String())
		}
		doc := e.Doc
		if doc.Components == nil || l.Scheme == Sentences && corpus.HasRoles(&doc) {
			doc.Components, doc.Relations = sentenceComponents(&doc), nil
		} else {
			l.spanned = true
		}
		if len(doc.Components) == 0 {
			if empty++; l.options.SkipEmpty {
				continue
			}
		}
		t, own := l.addCopy(name, doc, e.File)
		if given, ok := l.given[t]; ok && slices.Equal(given.spans, own.spans) && maps.Equal(given.links, own.links) {
			unchanged++
		}
	}
	switch texts := page.Count(len(entries), "text"); {
	case empty > 0 && l.options.SkipEmpty:
		l.warn(fmt.Sprintf("%s: left out for having no labels: %d of %s", path, empty, texts))
	case empty > 0:
		l.warn(fmt.Sprintf("%s: no labels in %d of %s, which counts as finding no argument; if they are not done yet, give --skip-empty", path, empty, texts))
	}
	if unchanged > 0 {
		l.warn(fmt.Sprintf("%s: %d of %s still have exactly the model's labels, which raises agreement whether or not they were checked", path, unchanged, page.Count(len(entries), "text")))
	}
	return nil
}

func (l *loader) addCopy(annotator string, doc argument.Document, file string) (*text, labelling) {
	w := newWording(doc.Text)
	t, own := l.find(annotator, doc, w, file), newLabelling(annotator, &doc, &w)
	t.copies, l.byCopy[doc.ID] = append(t.copies, own), t
	return t, own
}

// sentenceComponents makes a component of each whole claim or evidence sentence.
func sentenceComponents(doc *argument.Document) (components []argument.Component) {
	for i, s := range doc.Sentences {
		if s.Role == argument.RoleClaim || s.Role == argument.RoleEvidence {
			components = append(components, argument.Component{ID: spanID(i), Type: argument.ComponentType(s.Role), Start: s.Start, End: s.End})
		}
	}
	return components
}

// find returns the text that an annotator's copy belongs to. Where a text
// occurs under several names, it prefers the copy's own.
func (l *loader) find(annotator string, doc argument.Document, w wording, file string) *text {
	free := slices.DeleteFunc(slices.Clone(l.byHash[w.hash()]), func(t *text) bool {
		return slices.ContainsFunc(t.copies, func(c labelling) bool { return c.annotator == annotator })
	})
	named := func(t *text) bool {
		return t.doc.ID == doc.ID || slices.ContainsFunc(t.copies, func(c labelling) bool { return c.id == doc.ID })
	}
	if len(free) > 0 {
		return free[max(0, slices.IndexFunc(free, named))]
	}
	if other := cmp.Or(l.byID[doc.ID], l.byCopy[doc.ID]); other != nil && l.byHash[w.hash()] == nil {
		l.warn(fmt.Sprintf("%s: its text is not that of %q in %s, so the two are not compared; if it was edited, restore it", file, doc.ID, l.files[other]))
	}
	return l.newText(doc, w, file)
}

func (l *loader) finish() error {
	all := len(l.texts)
	l.texts = slices.DeleteFunc(l.texts, func(t *text) bool { return t.copies == nil })
	if n := all - len(l.texts); n > 0 {
		l.warn(fmt.Sprintf("no labels were read for %d of the project's texts", n))
	}
	docs, files := make([]argument.Document, len(l.texts)), make([]string, len(l.texts))
	for i, t := range l.texts {
		docs[i], files[i] = t.doc, l.files[t]
	}
	name, groups, err := l.options.Group.Assign(docs, files)
	if err != nil {
		return err
	}
	l.study.GroupBy = name
	for i, t := range l.texts {
		t.group, t.doc.Meta = groups[i], withGroup(t.doc.Meta, name, groups[i])
	}
	return nil
}
