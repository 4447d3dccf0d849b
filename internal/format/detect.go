package format

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/bibtex"
	"github.com/argmine/argmine/internal/format/charset"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/format/conll"
	"github.com/argmine/argmine/internal/format/jsonexport"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/format/table"
	"github.com/argmine/argmine/internal/format/tagged"
	"github.com/argmine/argmine/internal/format/xmlexport"
)

// headSize is how much of a file its format is told from, in bytes.
const headSize = 64 << 10

// input is a format that can be read.
type input struct {
	name    string
	aliases string
	is      func(head string) bool                    // nil where a stronger or weaker sign decides
	read    func(in *record.Input, head string) error // nil unless the format is one text
	advice  string                                    // for a file with no abstracts
}

const (
	exportAgain = `export it again with abstracts included (often "Full record" or "Citation and abstract"); Google Scholar has none to export`
	notHeld     = "the database holds none"
)

func whole(read func(*record.Input) error) func(*record.Input, string) error {
	return func(in *record.Input, _ string) error { return read(in) }
}

func rootIn(names ...string) func(string) bool {
	return func(head string) bool { return slices.Contains(names, xmlexport.Root(head)) }
}

func isJATS(head string) bool {
	root := xmlexport.Root(head)
	return root == "pmc-articleset" || root != "" && strings.Contains(head, "<article") && strings.Contains(head, "<front")
}

// inputs are in the order in which they are tried: the surest signs first.
var inputs = []*input{
	{"jsonl", "json ndjson csl openalex europepmc crossref semanticscholar", jsonexport.Is, jsonexport.Read, `give each record a "text" or "abstract"`},
	{"pubmed-xml", "pubmed", rootIn("PubmedArticleSet", "PubmedArticle", "PubmedBookArticleSet", "PubmedBookArticle"), whole(xmlexport.ReadPubMed), notHeld},
	{"jats", "nxml", isJATS, whole(xmlexport.ReadJATS), "try --full-text"},
	{"endnote-xml", "endnote", rootIn("xml", "records"), whole(xmlexport.ReadEndNote), exportAgain},
	{"relations", "", conll.IsPairs, whole(conll.ReadPairs), ""},
	{"medline", "nbib", tagged.IsMEDLINE, whole(tagged.ReadMEDLINE), notHeld},
	{"ris", "", tagged.IsRIS, whole(tagged.ReadRIS), exportAgain},
	{"wos", "isi ciw", tagged.IsWoS, whole(tagged.ReadWoS), `in Web of Science, export the record content "Full Record"`},
	{"bibtex", "bib", bibtex.Is, whole(bibtex.Read), exportAgain},
	{"conll", "", conll.Is, whole(conll.Read), ""},
	{"csv", "tsv", nil, table.ReadCSV, exportAgain},
	{"text", "txt plain", nil, nil, "the file holds only markup"},
	{"xlsx", "", nil, nil, exportAgain},
	{"pdf", "", nil, nil, "try --full-text, or save the abstract as a text file"},
	{"brat", "", nil, nil, ""},
}

// InputNames returns the names of the formats that can be read.
func InputNames() []string {
	names := make([]string, len(inputs))
	for i, kind := range inputs {
		names[i] = kind.name
	}
	slices.Sort(names)
	return names
}

func inputNamed(name string) (*input, error) {
	name = strings.ToLower(name)
	for _, kind := range inputs {
		if kind.name == name || slices.Contains(strings.Fields(kind.aliases), name) {
			return kind, nil
		}
	}
	return nil, fmt.Errorf("unknown input format %q: use one of %s", name, strings.Join(InputNames(), ", "))
}

// peekHead returns the start of a text. It does not wait for more of a pipe
// than the first line of JSON Lines, so that a slow producer gets quick answers.
func peekHead(text *bufio.Reader) (string, error) {
	for {
		_, err := text.Peek(text.Buffered() + 1)
		data, _ := text.Peek(text.Buffered())
		head := string(data)
		if errors.Is(err, io.EOF) || errors.Is(err, bufio.ErrBufferFull) || strings.HasPrefix(head, `{"`) && strings.HasSuffix(head, "}\n") {
			return head, nil
		}
		if err != nil {
			return head, err
		}
	}
}

// readText reads bytes that start with rawHead, and are no archive or PDF.
func (r *Reader) readText(name string, raw io.Reader, rawHead []byte) error {
	decoder := charset.NewReader(raw, rawHead)
	r.text.Reset(decoder)
	head, err := peekHead(r.text) // the decoder repeats an error when the reader gets that far
	kind := r.from
	switch empty := strings.TrimSpace(head) == ""; {
	case empty && err != nil:
		return err
	case empty && len(head) < headSize:
		return errors.New("the file is empty")
	case charset.Binary([]byte(head)):
		return errors.New("this is binary data, not text or a known export")
	case kind == nil:
		if kind, err = detect(name, head, r.opts.Options); err != nil {
			return err
		}
	}
	in := r.newInput(name)
	in.Text = r.text
	garbled := func() error {
		return in.Fault(decoder.Garbled, errors.New("the text is not in UTF-8, UTF-16 or Windows-1252, so its letters come out wrong: save the file as UTF-8"))
	}
	switch {
	case kind.name == "text":
		var data []byte
		if data, err = readAll(in.Text, record.MaxBytes, record.ErrTooLarge); err != nil {
			return err
		}
		if decoder.Garbled > 0 {
			return garbled()
		}
		// Only the end is trimmed, so that offsets are those of the file.
		err = in.Emit(argument.Document{Text: strings.TrimRight(clean.StripMarkup(string(data)), " \t\n\x00")}, 1)
	case kind.name == "brat":
		return errors.New("brat needs a .txt file with an .ann file beside it")
	case kind.read == nil:
		return fmt.Errorf("this is not %s: leave out --from", kind.name)
	default:
		err = kind.read(in, head)
	}
	if err == nil {
		err = account(in, kind)
	}
	if err == nil && decoder.Garbled > 0 {
		return garbled()
	}
	if err == nil && decoder.Legacy > 0 {
		in.Warnf(decoder.Legacy, "not UTF-8, so it is read as Windows-1252")
	}
	return err
}

// nearMisses are texts that would be wrong to mine as one abstract.
var nearMisses = []struct {
	sign   func(head string) bool
	advice string
}{
	{matches("^\\s*```"), "the file starts with a Markdown code fence: remove the ``` lines"},
	{matches(`^\s*\{\\rtf`), "this is RTF: save it as plain text"},
	{matches(`^\s*(?://|#).*\n\s*[{\[]\s*["{]`), "JSON allows no comments: remove the first line"},
	{matches(`(?m)^%0 \w.*\n%\w `), "this is EndNote's tagged format: export RIS or EndNote XML instead"},
	{matches(`(?m)^RT \w.*\n(?:SR|ID|A1|T1) `), "this is RefWorks' tagged format: export RIS instead"},
	{matches(`(?ms)^PMID: \d+.*^2[.:] .*^PMID: \d+`), `this is PubMed's "Abstract (text)" format, which does not mark where an abstract starts: in PubMed, choose Save and the format "PubMed"`},
	{matches(`^version https://git-lfs`), "this is a Git LFS pointer, not the file itself: run git lfs pull"},
}

// matches compiles its pattern when first used, which keeps the start quick.
func matches(pattern string) func(string) bool {
	compile := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(head string) bool { return compile().MatchString(head) }
}

var (
	tableExtensions  = []string{".csv", ".tsv", ".tab"}
	exportExtensions = []string{".ris", ".nbib", ".bib", ".ciw", ".isi", ".xml", ".nxml", ".json", ".jsonl", ".xlsx", ".pdf", ".zip"}
)

// detect tells a text's format. The name counts only when the content fits no
// format, to keep a broken export from being mined as one long abstract.
func detect(name, head string, opts record.Options) (*input, error) {
	if table.StartsWithHeader(head) {
		return inputNamed("csv")
	}
	for _, kind := range inputs {
		if kind.is != nil && kind.is(head) {
			return kind, nil
		}
	}
	for _, miss := range nearMisses {
		if miss.sign(head) {
			return nil, errors.New(miss.advice)
		}
	}
	ext := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
	switch root := strings.ToLower(xmlexport.Root(head)); {
	case root == "html":
		return nil, errors.New("this is a web page, not an export: download the export itself, or save the abstract as plain text")
	case root != "" && (strings.Contains(head, "<?xml") || clean.Classify(root) == clean.NotElement && strings.Contains(head, "</")):
		return nil, fmt.Errorf("this is XML with the root <%.40s>, not PubMed, JATS or EndNote XML: export one of those, or RIS", xmlexport.Root(head))
	case table.IsCSV(head, opts), slices.Contains(tableExtensions, ext), opts.AbstractColumn != "" && table.HasHeader(head, opts):
		return inputNamed("csv")
	case slices.Contains(exportExtensions, ext):
		return nil, fmt.Errorf("the content is not that of a %s file, or of any known export: export it again, or use --from text to mine it as one abstract", ext)
	}
	return inputNamed("text")
}
