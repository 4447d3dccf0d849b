package xmlexport

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// ReadJATS reads journal articles in JATS, alone or in a set from PubMed Central.
func ReadJATS(in *record.Input) error {
	return eachElement(in, []string{"article"}, func(n *node, line int) error {
		meta := n.child("front", "article-meta")
		if meta == nil {
			return in.Damaged(line, errors.New("the article has no front/article-meta, so it is not JATS"))
		}
		var d record.Draft
		jatsCitation(&d, n, meta)
		jatsAbstract(&d, mainAbstract(meta))
		if in.FullText {
			if jatsBody(&d, n.child("body")); !d.HasBody() {
				in.Warnf(line, "the article has no results, discussion or conclusion section: only its abstract is read")
			}
		}
		return in.Emit(d.Document(), line)
	})
}

func jatsCitation(d *record.Draft, article, meta *node) {
	d.SetTitle(meta.child("title-group", "article-title").textWithout(func(n *node) bool { return n.name == "xref" || n.name == "fn" }))
	article.child("front", "journal-meta").walk("journal-title", func(n *node) { d.SetJournal(n.text()) })
	d.SetLanguage(article.attr("xml:lang"))
	d.AddTypes(article.attr("article-type"))
	for date := range meta.children("pub-date") {
		if !strings.HasSuffix(date.attr("pub-type"), "release") {
			d.SetYear(date.child("year").text())
		}
	}
	for id := range meta.children("article-id") {
		switch id.attr("pub-id-type") {
		case "doi":
			d.SetDOI(id.text())
		case "pmid":
			d.SetPMID(id.text())
		case "pmc", "pmcid":
			d.AddMeta("pmcid", "PMC"+strings.TrimPrefix(id.text(), "PMC"))
		}
	}
	meta.walk("contrib", func(c *node) {
		if cmp.Or(c.attr("contrib-type"), "author") != "author" {
			return
		}
		name := cmp.Or(c.child("name"), c.child("name-alternatives", "name"), c.child("string-name"))
		group := c.child("collab").textWithout(func(n *node) bool { return n.name == "contrib-group" || n.name == "xref" })
		d.AddAuthors(cmp.Or(clean.Name(name.child("surname").text(), name.child("given-names").text()), name.text(), group))
	})
	meta.walk("kwd", func(n *node) { d.AddKeywords(n.text()) })
	for related := range meta.children("") {
		if related.attr("related-article-type") == "retraction-forward" {
			d.Retract()
		}
		if related.name == "related-object" {
			d.AddTrials(related.attr("document-id"))
		}
	}
	first := cmp.Or(meta.child("fpage"), meta.child("elocation-id"))
	d.SetPlace(meta.child("volume").text(), meta.child("issue").text(), first.text(), meta.child("lpage").text())
}

// mainAbstract prefers the abstract proper to a digest, teaser or graphical one.
func mainAbstract(meta *node) *node {
	var other *node
	for abstract := range meta.children("abstract") {
		switch abstract.attr("abstract-type") {
		case "", "structured", "main", "normal":
			return abstract
		case "graphical", "toc", "teaser", "precis":
		default:
			other = cmp.Or(other, abstract)
		}
	}
	return other
}

func jatsAbstract(d *record.Draft, abstract *node) {
	var loose []string
	flush := func() {
		d.AddAbstract("", strings.Join(loose, "\n\n"))
		loose = nil
	}
	for c := range abstract.children("") {
		switch {
		case c.name != "sec":
			loose = appendBlock(loose, c)
		case c.child("sec") != nil && c.child("p") == nil:
			flush()
			jatsAbstract(d, c)
		default:
			flush()
			d.AddAbstract(c.child("title").text(), strings.Join(appendBlock(nil, c), "\n\n"))
		}
	}
	if flush(); !d.HasAbstract() && abstract.child("p") == nil {
		d.AddAbstract("", abstract.textWithout(func(n *node) bool { return n.name == "title" || notProse(n) }))
	}
}

// findings matches the type or title of a section that --full-text reads.
var findings = regexp.MustCompile(`(?i)result|finding|discussion|conclu|^\W*summary\W*$`)

func jatsBody(d *record.Draft, parent *node) {
	for sec := range parent.children("sec") {
		title, kind := sec.child("title").text(), sec.attr("sec-type")
		switch {
		case findings.MatchString(title) || findings.MatchString(kind):
			d.AddBody(cmp.Or(title, kind), appendBlock(nil, sec))
		case !strings.Contains(strings.ToLower(title+kind), "method"):
			jatsBody(d, sec) // "Study 1" may hold its own results
		}
	}
}

// appendBlock appends the paragraphs in an element, without subheadings.
func appendBlock(paragraphs []string, n *node) []string {
	switch n.name {
	case "sec":
		for c := range n.children("") {
			paragraphs = appendBlock(paragraphs, c)
		}
	case "p", "list", "disp-quote":
		// eLife ends an abstract with a paragraph that is only its DOI.
		if text := clean.Spaces(n.textWithout(notProse)); !strings.HasPrefix(text, "DOI:") {
			paragraphs = append(paragraphs, emptyBrackets.ReplaceAllString(text, ""))
		}
	}
	return paragraphs
}

// emptyBrackets matches what is left of "[1,2]" or ", [3]-[5]" when its citations are gone.
var emptyBrackets = regexp.MustCompile(` ?\[[ ,;–-]*\](?:[ ,–-]+\[[ ,;–-]*\])*| \([ ,;–-]*\)| (?:[,–-] ?)+\B`)

// notProse picks figures, tables and numbered citations, which would run into
// the words and numbers around them.
func notProse(n *node) bool {
	switch n.name {
	case "fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media", "fn", "object-id", "disp-formula", "boxed-text":
		return true
	case "xref":
		kind := n.attr("ref-type")
		return kind == "fn" || kind == "bibr" && !strings.ContainsFunc(n.text(), unicode.IsLetter) && clean.Year(n.text()) == 0
	case "sup":
		return slices.ContainsFunc(slices.Collect(n.children("xref")), notProse)
	}
	return false
}
