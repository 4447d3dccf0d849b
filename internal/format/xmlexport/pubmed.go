package xmlexport

import (
	"cmp"
	"errors"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// ReadPubMed reads PubMed's XML: search results, books, and the baseline and
// update files. An update's deletions are reported, as they are not records.
func ReadPubMed(in *record.Input) error {
	names := []string{"PubmedArticle", "PubmedBookArticle", "DeleteCitation"}
	return eachElement(in, names, func(n *node, line int) error {
		if n.name == "DeleteCitation" && in.Deleted != nil {
			in.Deleted(n.texts("PMID"))
			in.Deletions = true
			return nil
		}
		if n.name == "DeleteCitation" {
			in.Warnf(line, "this update file also withdraws %d PMIDs from PubMed, which are not records", len(n.texts("PMID")))
			return nil
		}
		citation := cmp.Or(n.child("MedlineCitation"), n.child("BookDocument"))
		if citation == nil {
			return in.Damaged(line, errors.New("the record has no MedlineCitation"))
		}
		if in.Revised != nil {
			in.Revised(compactDate(citation.child("DateRevised")))
		}
		return in.Emit(pubmedDocument(n, citation), line)
	})
}

// compactDate returns a date as YYYYMMDD, or "".
func compactDate(date *node) string {
	day, err := time.Parse("2006 1 2", date.child("Year").text()+" "+date.child("Month").text()+" "+date.child("Day").text())
	if err != nil {
		return ""
	}
	return day.Format("20060102")
}

func pubmedDocument(n, citation *node) argument.Document {
	var d record.Draft
	article := cmp.Or(citation.child("Article"), citation) // a book has no Article
	book, issue := citation.child("Book"), article.child("Journal", "JournalIssue")
	d.SetPMID(citation.child("PMID").text())
	d.SetTitle(article.child("ArticleTitle").text())
	d.SetTitle(article.child("VernacularTitle").text())
	d.SetTitle(book.child("BookTitle").text())
	d.SetJournal(article.child("Journal", "Title").text())
	d.SetJournal(article.child("Journal", "ISOAbbreviation").text())
	if article.child("ArticleTitle") != nil {
		d.SetJournal(book.child("BookTitle").text())
	}
	d.SetLanguage(article.child("Language").text())
	for _, date := range [...]*node{issue.child("PubDate"), book.child("PubDate"), article.child("ArticleDate")} {
		d.SetYear(cmp.Or(date.child("Year"), date.child("MedlineDate")).text())
	}
	addAbstract := func(abstract *node) {
		for part := range abstract.children("AbstractText") {
			d.AddAbstract(part.attr("Label"), part.text())
		}
	}
	addAbstract(article.child("Abstract"))
	for other := range citation.children("OtherAbstract") {
		if !d.HasAbstract() && cmp.Or(other.attr("Language"), "eng") == "eng" {
			addAbstract(other)
		}
	}
	for author := range cmp.Or(article.child("AuthorList"), book.child("AuthorList")).children("Author") {
		given := cmp.Or(author.child("ForeName"), author.child("Initials"))
		d.AddAuthors(cmp.Or(clean.Name(author.child("LastName").text(), given.text()), author.child("CollectiveName").text()))
	}
	for _, ids := range [...]*node{n.child("PubmedData", "ArticleIdList"), citation.child("ArticleIdList"), article} {
		for id := range ids.children("") {
			if id.name == "ArticleId" && id.attr("IdType") == "doi" || id.name == "ELocationID" && id.attr("EIdType") == "doi" {
				d.SetDOI(id.text())
			}
		}
	}
	for list := range citation.children("KeywordList") {
		d.AddKeywords(list.texts("Keyword")...)
	}
	for heading := range citation.child("MeshHeadingList").children("MeshHeading") {
		d.AddKeywords(heading.child("DescriptorName").text())
	}
	d.AddTypes(cmp.Or(article.child("PublicationTypeList"), citation).texts("PublicationType")...)
	article.child("DataBankList").walk("AccessionNumber", func(id *node) { d.AddTrials(id.text()) })
	for comment := range citation.child("CommentsCorrectionsList").children("CommentsCorrections") {
		if comment.attr("RefType") == "RetractionIn" {
			d.Retract()
		}
	}
	d.SetPlace(issue.child("Volume").text(), issue.child("Issue").text(), article.child("Pagination", "MedlinePgn").text(), "")
	return d.Document()
}
