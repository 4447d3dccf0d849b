package jsonexport

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

func openAlex(d *record.Draft, o object) {
	d.SetTitle(cmp.Or(o.text("title"), o.text("display_name")))
	d.AddAbstract("", cmp.Or(uninvert(o["abstract_inverted_index"]), o.text("abstract")))
	d.SetYear(cmp.Or(o.text("publication_year"), o.text("publication_date")))
	d.SetJournal(cmp.Or(o.text("primary_location", "source", "display_name"), o.text("host_venue", "display_name")))
	d.SetDOI(cmp.Or(o.text("doi"), o.text("ids", "doi")))
	d.SetPMID(o.text("ids", "pmid"))
	d.SetLanguage(o.text("language"))
	d.AddAuthors(o.list("authorships").texts("author", "display_name")...)
	d.AddKeywords(o.list("keywords").texts("display_name")...)
	d.AddKeywords(o.list("keywords").texts("keyword")...)
	d.AddTypes(o.text("type"))
	if o.text("is_retracted") == "true" {
		d.Retract()
	}
	d.AddMeta("openalex_id", o.text("id"))
	d.SetPlace(o.text("biblio", "volume"), o.text("biblio", "issue"), o.text("biblio", "first_page"), o.text("biblio", "last_page"))
}

// uninvert rebuilds a text from OpenAlex's map of each word to its positions.
func uninvert(index any) string {
	type word struct {
		at   float64
		text string
	}
	var words []word
	positions, _ := index.(map[string]any)
	size := 0
	for text := range positions {
		for _, at := range object(positions).list(text) {
			if at, err := strconv.ParseFloat(asText(at), 64); err == nil && size < record.MaxBytes {
				words, size = append(words, word{at, text}), size+len(text)
			}
		}
	}
	slices.SortFunc(words, func(a, b word) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.text, b.text)) })
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = w.text
	}
	return strings.Join(texts, " ")
}

func europePMC(d *record.Draft, o object) {
	d.SetTitle(o.text("title"))
	d.AddAbstract("", o.text("abstractText"))
	d.SetYear(cmp.Or(o.text("pubYear"), o.text("firstPublicationDate")))
	d.SetJournal(cmp.Or(o.text("journalInfo", "journal", "title"), o.text("journalTitle")))
	d.SetDOI(o.text("doi"))
	d.SetPMID(o.text("pmid"))
	d.SetLanguage(o.text("language"))
	authors := o.list("authorList", "author")
	for _, item := range authors {
		a, _ := item.(map[string]any)
		author := object(a)
		d.AddAuthors(cmp.Or(clean.Name(author.text("lastName"), author.text("firstName")), author.text("fullName"), author.text("collectiveName")))
	}
	if len(authors) == 0 {
		d.AddAuthors(clean.Split(strings.TrimSuffix(o.text("authorString"), "."), ",")...)
	}
	d.AddKeywords(o.list("keywordList", "keyword").texts()...)
	d.AddKeywords(o.list("meshHeadingList", "meshHeading").texts("descriptorName")...)
	d.AddTypes(o.list("pubTypeList", "pubType").texts()...)
	d.AddTypes(clean.Split(o.text("pubType"), ";")...)
	if o.text("isRetracted") == "Y" || slices.Contains(o.list("commentCorrectionList", "commentCorrection").texts("type"), "Retraction in") {
		d.Retract()
	}
	d.AddMeta("pmcid", o.text("pmcid"))
	d.SetPlace(cmp.Or(o.text("journalInfo", "volume"), o.text("journalVolume")), cmp.Or(o.text("journalInfo", "issue"), o.text("issue")), o.text("pageInfo"), "")
}

func semanticScholar(d *record.Draft, o object) {
	d.SetTitle(o.text("title"))
	d.AddAbstract("", o.text("abstract"))
	d.SetYear(cmp.Or(o.text("year"), o.text("publicationDate")))
	d.SetJournal(cmp.Or(o.text("journal", "name"), o.text("venue")))
	d.SetDOI(cmp.Or(o.text("externalIds", "DOI"), o.text("doi")))
	d.SetPMID(o.text("externalIds", "PubMed"))
	d.AddAuthors(o.list("authors").texts("name")...)
	d.AddTypes(o.list("publicationTypes").texts()...)
	d.AddMeta("semantic_scholar_id", o.text("paperId"))
	d.SetPlace(o.text("journal", "volume"), "", o.text("journal", "pages"), "")
}

// csl reads CSL JSON, of which Crossref's works are a dialect.
func csl(d *record.Draft, o object) {
	title := o.text("title")
	if subtitle := o.text("subtitle"); subtitle != "" && !strings.Contains(title, subtitle) {
		title += ": " + subtitle
	}
	d.SetTitle(title)
	d.AddAbstract("", o.text("abstract"))
	for _, date := range [...]string{"issued", "published", "published-print", "published-online"} {
		d.SetYear(cmp.Or(o.text(date, "date-parts"), o.text(date, "raw"), o.text(date, "literal"), o.text(date)))
	}
	d.SetYear(o.text("year"))
	d.SetJournal(cmp.Or(o.text("container-title"), o.text("journal")))
	d.SetDOI(o.text("DOI"))
	d.SetPMID(o.text("PMID"))
	d.AddLink(o.text("URL"))
	d.AddNote(o.text("note"))
	d.SetLanguage(o.text("language"))
	for _, item := range o.list("author") {
		a, _ := item.(map[string]any)
		author := object(a)
		family := author.text("non-dropping-particle") + " " + author.text("family")
		d.AddAuthors(cmp.Or(clean.Name(family, author.text("given")), author.text("literal"), author.text("name"), asText(item)))
	}
	d.AddKeywords(clean.List(o.text("keyword"))...)
	d.AddKeywords(o.list("subject").texts()...)
	d.AddTypes(o.text("type"))
	for _, id := range o.list("clinical-trial-number").texts("clinical-trial-number") {
		d.AddTrials(strings.ToUpper(id))
	}
	if slices.Contains(o.list("updated-by").texts("type"), "retraction") {
		d.Retract()
	}
	d.AddMeta("citation_key", cmp.Or(o.text("citation-key"), o.text("id")))
	d.SetPlace(o.text("volume"), o.text("issue"), o.text("page"), "")
	d.AddMeta("url", o.text("URL"))
	d.AddMeta("notes", o.text("note"))
}
