package xmlexport

import (
	"cmp"
	"errors"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// ReadEndNote reads EndNote's XML, which Zotero, Mendeley and Bookends also write.
func ReadEndNote(in *record.Input) error {
	return eachElement(in, []string{"record"}, func(n *node, line int) error {
		if cmp.Or(n.child("titles"), n.child("abstract"), n.child("ref-type"), n.child("contributors")) == nil {
			return in.Damaged(line, errors.New("the record has none of EndNote's fields"))
		}
		return in.Emit(endnoteDocument(n), line)
	})
}

func endnoteDocument(n *node) argument.Document {
	var d record.Draft
	d.SetTitle(n.child("titles", "title").text())
	d.SetJournal(n.child("titles", "secondary-title").text())
	d.SetJournal(n.child("periodical", "full-title").text())
	d.SetYear(n.child("dates", "year").text())
	d.SetYear(n.child("dates", "pub-dates").text())
	d.SetLanguage(n.child("language").text())
	d.AddAbstract("", n.child("abstract").text())
	d.AddAuthors(n.child("contributors", "authors").texts("author")...)
	for _, words := range n.child("keywords").texts("keyword") {
		d.AddKeywords(clean.Split(clean.StripMarkup(words), ";")...)
	}
	d.AddTypes(n.child("ref-type").attr("name"))
	d.AddTypes(clean.Split(n.child("work-type").text(), ";")...)
	d.SetDOI(n.child("electronic-resource-num").text())
	database := strings.ToLower(n.child("remote-database-name").text() + n.child("remote-database-provider").text())
	if !strings.Contains(database, "embase") && (strings.Contains(database, "medline") || strings.Contains(database, "pubmed") || strings.Contains(database, "nlm")) {
		d.SetPMID(n.child("accession-num").text())
	}
	d.SetPlace(n.child("volume").text(), n.child("number").text(), n.child("pages").text(), "")
	for _, link := range append(n.child("urls", "related-urls").texts("url"), n.child("urls", "web-urls").texts("url")...) {
		d.AddLink(link)
		d.AddMeta("url", link)
	}
	d.AddNote(n.child("notes").text())
	for c := range n.children("") {
		if name := endnoteOwn[c.name]; name != "" || strings.HasPrefix(c.name, "custom") {
			d.AddMeta(cmp.Or(name, c.name), c.text())
		}
	}
	return d.Document()
}

// endnoteOwn names the fields in which people keep their own data, as RIS input does.
var endnoteOwn = map[string]string{
	"rec-number": "record_id", "accession-num": "accession", "remote-database-name": "database",
	"notes": "notes", "research-notes": "research_notes", "label": "label",
}
