package format

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// ferns is one invented paper, and exports holds it in every format that has a citation.
const ferns = `"id":"pmid:90000007","title":"Ferns in cafés","authors":["Moss, Ann","Núñez, Bo"],"year":2020,"journal":"Leaf Letters",` +
	`"doi":"10.5555/demo_7","pmid":"90000007","keywords":["air","ferns"],"text":"CO2 fell (p<0.05) & RH rose >2%."`

var exports = map[string]string{
	"ris": `TY  - JOUR
T1  - Ferns in <i>cafés</i>
A1  - Moss, Ann
A1  - Núñez, Bo
Y1  - 2020/03/01/
JF  - Leaf Letters
DO  - https://doi.org/10.5555/DEMO_7
KW  - air
ferns
N2  - CO<sub>2</sub> fell (p<0.05) &amp; RH
rose >2%.
DB  - Scopus
C2  - 90000007
ER  -
`,
	"medline": `
PMID- 90000007
DP  - 2020 Mar
TI  - Ferns in cafés
LID - 10.5555/demo_7 [doi]
AB  - CO2 fell (p<0.05) & RH
      rose >2%.
FAU - Moss, Ann
AU  - Moss A
FAU - Núñez, Bo
JT  - Leaf Letters
OT  - air
MH  - *ferns/growth
`,
	"wos": `FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Moss, A
AF Moss, Ann
   Núñez, Bo
TI Ferns in
   cafés
SO Leaf Letters
DE air; ferns
AB CO2 fell (p<0.05) & RH rose >2%.
PY 2020
DI 10.5555/demo_7
PM 90000007
ER

EF
`,
	"bibtex": `% A comment with an@address.
@string{ll = "Leaf"}
@Article{moss2020,
  Author = {Moss, Ann and N{\'u}\~{n}ez, Bo},
  title = "{F}erns in \emph{caf\'es}", journal = ll # { Letters}, year = 2020,
  doi = {10.5555/demo\_7}, pmid = {90000007}, keywords = {air, ferns},
  abstract = {CO$_2$ fell (p\textless{}0.05) \& RH
    rose $>$2\%.},
}
`,
	"csv": `Search,ferns
Exported,today

Article Title,Author(s),Publication Year,Source title,DOI,PubMed ID,Author Keywords,Abstract Note
Ferns in cafés,"Moss, Ann; Núñez, Bo",2020.0,Leaf Letters,doi:10.5555/demo_7.,90000007.0,air; ferns,"CO2 fell (p&lt;0.05) & RH
rose >2%."
`,
	"wos tsv": "PT\tAU\tTI\tSO\tDE\tAB\tPY\tDI\tPM\nJ\tMoss, Ann; Núñez, Bo\tFerns in cafés\tLeaf Letters\tair; ferns\tCO2 fell (p<0.05) & RH rose >2%.\t2020\t10.5555/demo_7\t90000007\t\n",
	"pubmed-xml": `<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">
<PubmedArticleSet><!-- <PubmedArticle> --><PubmedArticle><MedlineCitation><PMID Version="1">90000007</PMID><Article>
<Journal><JournalIssue><PubDate><MedlineDate>2020 Mar-Apr</MedlineDate></PubDate></JournalIssue><Title>Leaf Letters</Title></Journal>
<ArticleTitle>Ferns in caf&#xe9;s</ArticleTitle>
<Abstract><AbstractText>CO<sub>2</sub> fell <![CDATA[(p<0.05) &]]> RH rose &gt;2%.</AbstractText><CopyrightInformation>© Us</CopyrightInformation></Abstract>
<AuthorList><Author><LastName>Moss</LastName><ForeName>Ann</ForeName></Author><Author><LastName>Núñez</LastName><ForeName>Bo</ForeName></Author></AuthorList>
</Article><KeywordList><Keyword>air</Keyword><Keyword>ferns</Keyword></KeywordList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType='doi'>10.5555/demo_7</ArticleId></ArticleIdList>
<ReferenceList><Reference><ArticleIdList><ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle></PubmedArticleSet>
`,
	"endnote-xml": `<xml><records><record><contributors><authors><author><style>Moss, Ann</style></author><author>Núñez, Bo</author></authors></contributors>
<titles><title><style>Ferns in </style><style face="italic">cafés</style></title><secondary-title>Leaf Letters</secondary-title></titles>
<keywords><keyword>air</keyword><keyword>ferns</keyword></keywords><dates><year>2020</year></dates>
<accession-num>90000007</accession-num><remote-database-provider>NLM</remote-database-provider>
<abstract>CO2 fell (p&lt;0.05) &amp; RH rose &gt;2%.</abstract><electronic-resource-num>10.5555/demo_7</electronic-resource-num></record></records></xml>
`,
	"jats": `<article xmlns:mml="m"><front><journal-meta><journal-title-group><journal-title>Leaf Letters</journal-title></journal-title-group></journal-meta>
<article-meta><article-id pub-id-type="pmid">90000007</article-id><article-id pub-id-type="doi">10.5555/demo_7</article-id>
<title-group><article-title>Ferns in cafés<xref ref-type="fn">*</xref></article-title></title-group>
<contrib-group><contrib contrib-type="author"><name><surname>Moss</surname><given-names>Ann</given-names></name></contrib>
<contrib><name><surname>Núñez</surname><given-names>Bo</given-names></name></contrib>
<contrib contrib-type="editor"><name><surname>Reed</surname></name></contrib></contrib-group><pub-date><year>2020</year></pub-date>
<abstract abstract-type="teaser"><p>Ferns!</p></abstract>
<abstract><title>Abstract</title><p>CO<sub>2</sub> fell (<mml:math> <mml:mi>p</mml:mi> <mml:mo>&lt;</mml:mo></mml:math>0.05) &amp; RH rose &gt;2%.</p></abstract>
<kwd-group><kwd>air</kwd><kwd>ferns</kwd></kwd-group></article-meta></front>
<body><sec><title>Methods</title><p>We watered.</p></sec>
<sec sec-type="results"><title>What we saw</title><p>Air improved [<xref ref-type="bibr">1</xref>,<xref ref-type="bibr">2</xref>].<fig><caption><p>A fern.</p></caption></fig></p>
<sec><title>Spores</title><p>We saw 10<sup>6</sup> spores.<sup><xref ref-type="bibr">3</xref></sup></p></sec></sec>
<sec><title>Conclusion</title><p>Ferns help.</p></sec></body></article>
`,
	"openalex": `{"meta": {"count": 1}, "results": [
{"id": "https://openalex.org/W1", "title": "Ferns in cafés", "publication_year": 2020, "doi": "https://doi.org/10.5555/demo_7",
 "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/90000007"}, "primary_location": {"source": {"display_name": "Leaf Letters"}},
 "authorships": [{"author": {"display_name": "Moss, Ann"}}, {"author": {"display_name": "Núñez, Bo"}}],
 "keywords": [{"display_name": "air"}, {"display_name": "ferns"}],
 "abstract_inverted_index": {"CO2": [0], "fell": [1], "(p<0.05)": [2], "&amp;": [3], "RH": [4], "rose": [5], ">2%.": [6]}}]}
`,
	"europepmc": `{"resultList":{"result":[{"id":"90000007","source":"MED","pmid":"90000007","doi":"10.5555/demo_7","title":"Ferns in cafés","pubYear":"2020",` +
		`"authorList":{"author":[{"lastName":"Moss","firstName":"Ann"},{"lastName":"Núñez","firstName":"Bo"}]},"journalInfo":{"journal":{"title":"Leaf Letters"}},` +
		`"keywordList":{"keyword":["air","ferns"]},"abstractText":"CO<sub>2</sub> fell (p<0.05) & RH rose >2%."}]}}` + "\n",
	"crossref": `{"status": "ok", "message": {"DOI": "10.5555/demo_7", "PMID": 90000007, "title": ["Ferns in cafés"], "container-title": ["Leaf Letters"],
 "issued": {"date-parts": [[2020, 3]]}, "subject": ["air", "ferns"], "author": [{"family": "Moss", "given": "Ann"}, {"name": "Núñez, Bo"}],
 "abstract": "<jats:title>Abstract</jats:title><jats:p>CO<jats:sub>2</jats:sub> fell (p&lt;0.05) &amp; RH rose &gt;2%.</jats:p>"}}
`,
	"flat json": `[{"Title": "Ferns in cafés", "Authors": ["Moss, Ann", "Núñez, Bo"], "Year": 2020.0, "Journal": "Leaf Letters", "doi": "10.5555/demo_7",
 "PMID": 90000007, "Keywords": "air; ferns", "Volume": NaN, "Abstract": "CO2 fell (p<0.05) & RH rose >2%."}]
`,
	"jsonl": `{` + ferns + "}\n",
}

func TestEveryFormatGivesTheSamePaper(t *testing.T) {
	for name, content := range exports {
		t.Run(name, func(t *testing.T) {
			got := readString(t, content)
			says(t, "faults", got.faults, "")
			says(t, "warnings", got.warnings, "")
			if len(got.docs) != 1 {
				t.Fatalf("got %d records", len(got.docs))
			}
			hasFields(t, got.docs[0], ferns+`,"flags":[]`)
		})
	}
}

func TestOrdinaryVariationsChangeNothing(t *testing.T) {
	encode := func(encoder interface{ String(string) (string, error) }) func(string) string {
		return func(s string) string {
			encoded, err := encoder.String(s)
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
	}
	for variation, vary := range map[string]func(string) string{
		"CRLF":            strings.NewReplacer("\n", "\r\n").Replace,
		"CR":              strings.NewReplacer("\n", "\r").Replace,
		"trailing spaces": strings.NewReplacer("\n", " \n").Replace,
		"no last newline": strings.TrimSpace,
		"blank lines":     func(s string) string { return "\n\n" + s + "\n \n" },
		"BOM":             func(s string) string { return "\ufeff" + s },
		"UTF-16LE":        encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()),
		"UTF-16BE no BOM": encode(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder()),
		"Windows-1252":    encode(charmap.Windows1252.NewEncoder()),
		"gzip":            gzipped,
		"gzip in zip":     func(s string) string { return zipped("__MACOSX/._a", "\x00\x05", "d/a", gzipped(s)) },
	} {
		for name, content := range exports {
			if got, want := readString(t, vary(content)), readString(t, content); got.json() != want.json() || got.faults != nil {
				t.Errorf("%s with %s:\ngot  %s %q\nwant %s", name, variation, got.json(), got.faults, want.json())
			}
		}
	}
}

func TestJoinedFilesKeepEveryRecord(t *testing.T) {
	for name, content := range exports {
		if name == "csv" { // its preamble would be rows
			continue
		}
		got := readString(t, "\ufeff"+content+"\ufeff"+content)
		if len(got.docs) != 2 || got.faults != nil || got.docs[1].Source.Index != 1 || got.docs[1].Source.Line <= strings.Count(content, "\n") {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestFullTextOfJATS(t *testing.T) {
	opts := ReadOptions{Stdin: strings.NewReader(exports["jats"])}
	opts.FullText = true
	hasFields(t, readPaths(t, opts, Stdin).docs[0], `"text":"CO2 fell (p<0.05) & RH rose >2%.\n\nAir improved.\n\nWe saw 10^6 spores.\n\nFerns help.",`+
		`"sections":[{"label":"","start":0,"end":32},{"label":"What we saw","start":34,"end":68},{"label":"Conclusion","start":70,"end":81}]`)
}

func TestFields(t *testing.T) {
	const article = "<PubmedArticle><MedlineCitation><PMID>1</PMID>%s</MedlineCitation></PubmedArticle>"
	pubmed := func(inner string) string { return strings.Replace(article, "%s", inner, 1) }
	for _, c := range [][2]string{
		{`{"paperId":"a","title":"T","externalIds":{"PubMed":"7","DOI":"10.5555/A"},"venue":"V","abstract":null}`, `"id":"pmid:7","doi":"10.5555/a","journal":"V","flags":["no_abstract"]`},
		{`[{"id":"k","title":"T","issued":{"raw":"May 1999"},"note":"PMID: 7\nPMCID: 8"}]`, `"year":1999,"pmid":"7"`},
		{`{"abstractText":"<h4>Aim</h4>To see.<h4>Results</h4>We saw."}`, `"text":"To see. We saw.","sections":[{"label":"Aim","start":0,"end":7},{"label":"Results","start":8,"end":15}]`},
		{`{"text":" <b>As\r\nit is</b> ","data":[{"a":1}]}`, `"text":" <b>As\r\nit is</b> ","data":[{"a":1}]`},
		{"title,abstract\nT,A", `"id":"sha256:e9e80f122aaf0f59"`},
		{"Z,title,abstract,year,A,A\n1,T,NA,in press,,x", `"meta":{"Z":"1","year":"in press","A":"","A (2)":"x"},"flags":["no_abstract"]`},
		{"title,abstract,pmid\nT,A,1.00243E+07", `"pmid":null,"meta":{"pmid":"1.00243E+07"}`},
		{"TY  - JOUR\nAB  - It fell, 95%\nCI - 2 to 3.\nER  - \n", `"text":"It fell, 95% CI - 2 to 3."`},
		{"ty - JOUR\nti - T\nab - A\ner -\n", `"title":"T","text":"A"`},
		{"TY  - JOUR\nAB\u00a0 – A\nAN  - 1234567\nC2  - 7654321\nER  - \n", `"text":"A","pmid":null`},
		{"OWN - ERIC\nTI  - T\nAB  - A\n", `"title":"T","text":"A"`},

		{"PMID- 1\nTI  - T\nAB  - A (NCT00000001).\nSI  - ISRCTN/ISRCTN12345678\nRIN - J. 2020\n", `"trial_registrations":["ISRCTN12345678","NCT00000001"],"flags":["retracted"]`},
		{"PMID- 1\nTI  - Retraction of T\nAB  - A\nPT  - Retraction of Publication\n", `"flags":[]`},
		{pubmed(`<CommentsCorrectionsList><CommentsCorrections RefType="RetractionIn"/></CommentsCorrectionsList>`), `"flags":["no_abstract","retracted"]`},
		{"title,abstract\nRETRACTED: T,A", `"flags":["retracted"]`},
		{"title,abstract,is_retracted\nT,A,True", `"flags":["retracted"]`},
		{"Pain fell.(ABSTRACT TRUNCATED AT 250 WORDS)", `"flags":["truncated"]`},
		{"The truncated protein shortened life.", `"flags":[]`},
		{"Die Farne senken das Kohlendioxid in der Luft und sind billig.", `"flags":["not_english"]`},
		{"Los helechos mejoran la calidad del aire en las oficinas.", `"flags":["not_english"]`},
		{"蕨类植物改善室内空气质量 (p < 0.05)。", `"flags":["not_english"]`},
		{"De novo TNF-α, IL-1β and IFN-γ rose in La Paz, as Moss et al. found.", `"flags":[]`},
		{"PMID- 1\nTI  - [Ferns]\nAB  - The ferns helped.\nLA  - ger\n", `"flags":[],"language":"ger"`},
	} {
		t.Run("", func(t *testing.T) {
			got := readString(t, c[0])
			if len(got.docs) != 1 || got.faults != nil {
				t.Fatalf("%q: got %+v", c[0], got)
			}
			hasFields(t, got.docs[0], c[1])
		})
	}
}

func TestProseIsOneRecord(t *testing.T) {
	for _, text := range []string{
		"Abstract\nFerns help.\n\nThey are cheap, too.",
		"Title, abstract, and keywords were screened.",
		"Moss, Ann\nFerns help, we think.",
		"Ferns, mosses and air\nAnn Moss, Bo Reed\nFerns help, and so do mosses.",
		"[Ferns and air]. Ferns help.",
		"<5% of ferns died, and >90% grew.",
		"PT was prolonged.\nAU levels fell.",
		"We gave vitamin O\nto group O",
		"Write to moss@example.org (or {not}).",
	} {
		if got := readString(t, text); got.texts() != text {
			t.Errorf("%q: got %q, %q", text, got.texts(), got.faults)
		}
	}
}
