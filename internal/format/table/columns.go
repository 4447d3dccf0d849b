// Package table reads records from rows and columns: CSV with any separator, and
// Excel workbooks. It finds the header and what each column holds.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/record"
)

// role is what a column holds.
type role uint8

const (
	own role = iota // the user's own column, kept under meta
	abstract
	title
	doi
	pmid
	authors
	year
	journal
	language
	retraction
	// Several columns may have each of the roles below.
	keywords
	types
	trials
	date  // a year, if no column is one
	link  // may lead to a DOI or PMID
	extra // Zotero's note, which may hold a PMID
	roles
)

// spellings lists the names of each role, best first, as [plain] leaves them.
// The two-letter ones are the tags of Web of Science and RIS.
var spellings = [roles]string{
	abstract: `abstract abstractnote abstracttext abstracts articleabstract paperabstract ab n2 notesabstract abstractsummary
		abstr resumen resumo résumé zusammenfassung samenvatting text summary description`,
	title:   `title articletitle documenttitle itemtitle titleprimary primarytitle papertitle studytitle ti t1 titel titre título titulo displayname`,
	doi:     `doi itemdoi articledoi di do doilink doiurl idsdoi digitalobjectidentifier`,
	pmid:    `pmid pubmedid medlinepmid pubmed pubmedidentifier pm idspmid`,
	authors: `authors author authornames authorsprimary authorshipsauthordisplayname authorstring authorfullnames af au autoren auteurs autores`,
	year:    `year publicationyear pubyear yearpublished publishedyear yearofpublication py jahr année año ano`,
	journal: `journal journaltitle journalname sourcetitle publicationtitle journalbook periodicalfull primarylocationsourcedisplayname
		containertitle secondarytitle publication pubtitle venue so jf`,
	language:   `language articlelanguage languageoforiginaldocument la`,
	retraction: `isretracted retracted`,
	keywords: `keywords keyword authorkeywords indexkeywords keywordsplus meshterms manualtags automatictags keywordsdisplayname de kw
		emtreemedicalindextermsmajorfocus emtreedrugindextermsmajorfocus`,
	types:  `publicationtype publicationtypes documenttype itemtype referencetype pubtype dt`,
	trials: `clinicaltrialnumbers trialregistration trialregistrations trialregistrationnumber ctgovid ictrpid nctid nctnumber`,
	date:   `publicationdate datepublished dateofpublication pubdate publishtime published date`,
	link:   `url link`,
	extra:  `extra`,
}

type meaning struct {
	role role
	rank int // 0 for a column that the user named
}

var meanings = func() map[string]meaning {
	m := map[string]meaning{}
	for r, names := range spellings {
		for i, name := range strings.Fields(names) {
			m[name] = meaning{role(r), i + 1}
		}
	}
	return m
}()

// plain lets "Author(s)", "AUTHORS" and "author_s" agree.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, clean.Spaces(name))
}

// Header says what each column of a table holds.
type Header struct {
	names []string // as they appear under meta, all different
	roles []role
	at    [roles]int // for each role, 1 + the index of its best column, or 0
	score int        // how much the row looks like a header
	blank []bool     // the column has no name
}

// maxName is the length in bytes beyond which a cell is not a column's name.
const maxName = 200

// NewHeader interprets a row of column names.
func NewHeader(names []string, opts record.Options) *Header {
	h := &Header{names: make([]string, len(names)), roles: make([]role, len(names)), blank: make([]bool, len(names))}
	var ranks [roles]int
	taken, keys := map[string]int{}, map[string]int{}
	for i, name := range names {
		if name = clean.Spaces(name); name == "" {
			name, h.blank[i] = columnName(i), true
		}
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s (%d)", name, taken[name])
		}
		if h.names[i] = name; len(name) > maxName {
			continue
		}
		key := plain(name)
		keys[key] = i
		m := meaningOf(name, key, opts)
		if m.role == own || m.role < keywords && h.at[m.role] > 0 && ranks[m.role] <= m.rank {
			continue
		}
		if m.role < keywords && h.at[m.role] > 0 {
			h.roles[h.at[m.role]-1] = own
		}
		h.roles[i], h.at[m.role], ranks[m.role] = m.role, i+1, m.rank
	}
	// Two names mean something only in one vendor's table.
	if i, ok := keys["source"]; ok && h.at[journal] == 0 && hasKey(keys, "centralid") {
		h.roles[i] = journal
	}
	if i, ok := keys["type"]; ok && hasKey(keys, "idsopenalex") {
		h.roles[i] = types
	}
	for r := abstract; r < roles; r++ {
		if h.at[r] > 0 {
			h.score++
		}
	}
	if h.at[abstract] > 0 && ranks[abstract] <= meanings["text"].rank {
		h.score += 2
	}
	if h.at[abstract] > 0 && ranks[abstract] == 0 {
		h.score += 100
	}
	return h
}

func hasKey(keys map[string]int, key string) bool {
	_, ok := keys[key]
	return ok
}

func meaningOf(name, key string, opts record.Options) meaning {
	named := func(want string) bool { return want != "" && (name == want || key != "" && key == plain(want)) }
	m := meanings[key]
	switch {
	case named(opts.AbstractColumn):
		return meaning{abstract, 0}
	case named(opts.TitleColumn):
		return meaning{title, 0}
	case m.role == abstract && opts.AbstractColumn != "", m.role == title && opts.TitleColumn != "":
		return meaning{}
	}
	return m
}

func columnName(i int) string { return fmt.Sprintf("column %d", i+1) }

// HasAbstract reports whether a column holds abstracts.
func (h *Header) HasAbstract() bool { return h.at[abstract] > 0 }

// Usable reports whether the columns say enough to make records of the rows.
func (h *Header) Usable() bool {
	return h.at[abstract]+h.at[title]+h.at[doi]+h.at[pmid] > 0
}

// Names lists the columns for a message.
func (h *Header) Names() string {
	const most = 12
	quoted := make([]string, min(len(h.names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.40q", h.names[i])
	}
	if len(h.names) > most {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}

// advice says how to get the abstracts that a table has no column for.
func (h *Header) advice() string {
	has := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(want string) bool {
			return !slices.ContainsFunc(h.names, func(name string) bool { return plain(name) == want })
		})
	}
	switch {
	case has("pmid", "citation", "journalbook"):
		return `PubMed's CSV never has them; in PubMed, choose Save and the format "PubMed"`
	case has("authors", "publication", "number", "publisher"):
		return "Google Scholar exports none; run the search in PubMed, Scopus or OpenAlex, or add the abstracts in a reference manager and export RIS"
	case has("eid", "sourcetitle"):
		return `in Scopus, tick "Abstract & keywords" when you export`
	}
	return "name their column with --abstract-column (there are " + h.Names() + "), or export again as RIS with abstracts included"
}

// Document makes a record of one row. A value that does not fit its column's
// role, such as a year of "in press", is kept under meta.
func (h *Header) Document(cells []string) argument.Document {
	var d record.Draft
	for i, r := range h.roles {
		cell := ""
		if i < len(cells) {
			cell = strings.TrimSpace(cells[i])
		}
		keep := r == own || r >= date
		if !keep && cell != "" && !clean.Missing(cell) {
			keep = !assign(&d, r, cell)
		}
		if keep && (cell != "" || !h.blank[i]) {
			d.AddColumn(argument.Field{Name: h.names[i], Value: cell})
		}
	}
	for i, cell := range cells {
		switch {
		case i >= len(h.roles):
			if cell = strings.TrimSpace(cell); cell != "" {
				d.AddColumn(argument.Field{Name: columnName(i), Value: cell})
			}
		case h.roles[i] == date:
			d.SetYear(cell)
		case h.roles[i] == link:
			d.AddLink(cell)
		case h.roles[i] == extra:
			d.AddNote(cell)
		}
	}
	return d.Document()
}

// assign reports whether the record now holds what the cell says.
func assign(d *record.Draft, r role, cell string) bool {
	switch r {
	case abstract:
		d.AddAbstract("", cell)
	case title:
		d.SetTitle(cell)
	case doi:
		return d.SetDOI(cell)
	case pmid:
		return d.SetPMID(cell) || cell == "0"
	case authors:
		d.AddAuthors(clean.Authors(cell)...)
	case year:
		return d.SetYear(cell)
	case journal:
		d.SetJournal(cell)
	case language:
		d.SetLanguage(cell)
	case keywords:
		d.AddKeywords(clean.List(cell)...)
	case types:
		d.AddTypes(clean.Split(cell, ";|")...)
	case trials:
		return d.AddTrials(cell)
	case retraction:
		switch strings.TrimSuffix(strings.ToLower(cell), ".0") {
		case "true", "yes", "y", "1", "retracted":
			d.Retract()
		case "false", "no", "n", "0":
		default:
			return false
		}
	}
	return true
}
