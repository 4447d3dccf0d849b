package curate

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/annotation"
	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/page"
)

// The kinds of finding, beside those of [brat.Problem].
const (
	forbiddenLink = "forbidden_link"
	duplicate     = "duplicate"
	leak          = "leak"
	remark        = "remark" // odd, but no error
)

var findingKinds = []struct{ kind, heading string }{
	{brat.Unreadable, "Unreadable labels"},
	{brat.Offsets, "Offsets that do not match their text"},
	{forbiddenLink, "Links that the scheme forbids"},
	{leak, "Leaks between splits"},
	{duplicate, "Duplicates"},
	{remark, "Remarks"},
}

// Finding is one thing that is wrong or odd.
type Finding struct {
	Kind    string `json:"kind"`
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	ID      string `json:"id,omitempty"`
	Message string `json:"message"`
	// OtherFile and OtherID name the second text of a duplicate or leak.
	OtherFile string `json:"other_file,omitempty"`
	OtherID   string `json:"other_id,omitempty"`
}

// Checkup is the result of [Check].
type Checkup struct {
	Schema int `json:"schema"`
	Texts  int `json:"texts"`
	// Problems counts the findings other than remarks.
	Problems int       `json:"problems"`
	Findings []Finding `json:"findings"`
}

// Check looks for wrong offsets, forbidden links, and texts that occur twice.
// Each path is one split, as is each JSON file or brat folder within a folder.
func Check(paths []string) (*Checkup, error) {
	c := &Checkup{Schema: schema, Findings: []Finding{}}
	var entries []corpus.Entry
	var docs []argument.Document
	var splits []string
	for _, path := range expand(paths) {
		found, err := corpus.Inspect(path, func(message string) { c.add(Finding{Kind: remark, Message: message}) })
		if err != nil {
			return nil, err
		}
		c.Texts += len(found)
		shared := annotation.IsProject(path) // its annotators have the same texts on purpose
		for _, e := range found {
			c.checkLabels(&e)
			if split := path; e.Doc.Text != "" && !shared {
				if info, err := os.Stat(path); err == nil && info.IsDir() {
					split = filepath.Dir(e.File)
				}
				entries, docs, splits = append(entries, e), append(docs, e.Doc), append(splits, split)
			}
		}
	}
	for _, pair := range duplicates(docs) {
		a, b := &entries[pair[0]], &entries[pair[1]]
		f := Finding{Kind: duplicate, File: a.File, ID: a.Doc.ID, OtherFile: b.File, OtherID: b.Doc.ID}
		likeness, other := "nearly the same text", b.Doc.ID
		if slices.Equal(strings.Fields(a.Doc.Text), strings.Fields(b.Doc.Text)) {
			likeness = "the same text"
		}
		if short, long := min(len(a.Doc.Text), len(b.Doc.Text)), max(len(a.Doc.Text), len(b.Doc.Text)); 2*short < long {
			f.Kind, likeness = remark, "a much shorter or longer form of the same text"
		}
		if splits[pair[0]] != splits[pair[1]] {
			f.Kind, other = leak, other+" in "+splits[pair[1]]
		}
		f.Message = fmt.Sprintf("%s as %s", likeness, other)
		c.add(f)
	}
	return c, nil
}

// expand replaces a folder that holds JSON files and no brat, such as a fold, by those files.
func expand(paths []string) (expanded []string) {
	for _, path := range paths {
		entries, _ := os.ReadDir(path) // a path that is no folder stands for itself
		var files []string
		for _, entry := range entries {
			if ext := filepath.Ext(entry.Name()); (ext == ".json" || ext == ".jsonl") && entry.Name()[0] != '.' {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
		if files == nil || corpus.HasBrat(path) {
			files = []string{path}
		}
		expanded = append(expanded, files...)
	}
	return expanded
}

func (c *Checkup) add(f Finding) {
	if c.Findings = append(c.Findings, f); f.Kind != remark {
		c.Problems++
	}
}

func (c *Checkup) checkLabels(e *corpus.Entry) {
	report := func(kind string, line int, format string, args ...any) {
		c.add(Finding{Kind: kind, File: e.File, Line: line, ID: e.Doc.ID, Message: fmt.Sprintf(format, args...)})
	}
	for _, p := range e.Problems {
		kind := map[string]string{brat.SelfLink: forbiddenLink, brat.Changed: remark}[p.Kind]
		c.add(Finding{Kind: cmp.Or(kind, p.Kind), File: p.File, Line: p.Line, ID: e.Doc.ID, Message: p.Message})
	}

	types, furthest := map[string]argument.ComponentType{}, argument.Component{}
	for _, span := range slices.SortedStableFunc(slices.Values(e.Doc.Components), func(a, b argument.Component) int { return a.Start - b.Start }) {
		if types[span.ID] = span.Type; span.Start < furthest.End {
			report(remark, 0, "%s overlaps %s, and a model can give a word only one label", span.ID, furthest.ID)
		}
		if span.End > furthest.End {
			furthest = span
		}
	}
	linked, targets := map[[2]string]argument.RelationType{}, map[string][]string{}
	for _, l := range e.Links {
		switch earlier := linked[[2]string{l.Source, l.Target}]; {
		case earlier == l.Type:
			report(remark, l.Line, "the link from %s to %s is given twice", l.Source, l.Target)
		case earlier != "":
			report(forbiddenLink, l.Line, "%s both supports and attacks %s: keep one link", l.Source, l.Target)
		case types[l.Source] == argument.Claim && types[l.Target] == argument.Evidence:
			report(forbiddenLink, l.Line, "the claim %s points at the evidence %s, and a claim may point only at a claim: reverse the link or change a type", l.Source, l.Target)
		case reaches(targets, l.Target, l.Source, map[string]bool{}):
			report(remark, l.Line, "the link from %s to %s closes a circle", l.Source, l.Target)
		}
		linked[[2]string{l.Source, l.Target}], targets[l.Source] = l.Type, append(targets[l.Source], l.Target)
	}
}

func reaches(targets map[string][]string, from, to string, seen map[string]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(targets[from], func(next string) bool { return reaches(targets, next, to, seen) })
}

// Page lays the findings out for people.
func (c *Checkup) Page() *page.Page {
	p := &page.Page{Title: "Corpus check"}
	for _, k := range findingKinds {
		var quotes []page.Quote
		for _, f := range c.Findings {
			if f.Kind == k.kind {
				quotes = append(quotes, page.Quote{Title: f.place(), Remark: f.Message})
			}
		}
		if quotes != nil {
			p.Heading(fmt.Sprintf("%s (%d)", k.heading, len(quotes)))
			p.Quotes(quotes)
		}
	}
	p.Textf("%s in %s.", page.Count(c.Problems, "problem"), page.Count(c.Texts, "text"))
	return p
}

func (f *Finding) place() string {
	switch {
	case f.File == "":
		return "note"
	case f.Line > 0:
		return fmt.Sprint(f.File, ":", f.Line)
	case f.ID == "" || filepath.Ext(f.File) == ".ann":
		return f.File
	}
	return f.File + ": " + f.ID
}
