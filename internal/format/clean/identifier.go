package clean

import (
	"math"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// DOI returns the first DOI in s, bare and in lower case, or "".
func DOI(s string) string {
	for from := 0; ; {
		at := strings.Index(s[from:], "10.")
		if at < 0 {
			return ""
		}
		at += from
		from = at + len("10.")
		prefix := len(s[from:]) - len(strings.TrimLeft(s[from:], "0123456789."))
		rest := s[from+prefix:]
		if prefix < 4 || at > 0 && isDigit(s[at-1]) || !strings.HasPrefix(rest, "/") && !hasPrefixFold(rest, "%2f") {
			continue
		}
		doi := s[at:]
		if end := strings.IndexFunc(doi, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) || r == '"' }); end >= 0 {
			doi = doi[:end]
		}
		if plain, err := url.PathUnescape(doi); err == nil && !strings.ContainsFunc(plain, func(r rune) bool { return r <= ' ' || r > '~' }) {
			doi = plain
		}
		doi = strings.TrimRight(doi, ".,;")
		if strings.HasSuffix(doi, ")") && !strings.Contains(doi, "(") || strings.HasSuffix(doi, "]") && !strings.Contains(doi, "[") {
			doi = doi[:len(doi)-1]
		}
		if len(doi) > from+prefix-at+1 {
			return strings.ToLower(doi)
		}
	}
}

// LinkedDOI returns the DOI that a doi.org address leads to, or "".
func LinkedDOI(link string) string {
	_, doi, _ := strings.Cut(link, "doi.org/")
	return DOI(doi)
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// PMID returns the PubMed ID that s is, such as "123", "123.0" or "PUBMED 123",
// or "". Zero stands for none.
func PMID(s string) string {
	if id := LinkedPMID(s); id != "" {
		return id
	}
	s = strings.TrimSpace(s)
	for _, prefix := range [...]string{"pmid", "pubmed", "medline"} {
		if hasPrefixFold(s, prefix) {
			s = strings.TrimLeft(s[len(prefix):], " :")
			s = s[:digits(s)]
		}
	}
	// "1.00243E+07" is what a spreadsheet leaves of an ID: its last digits are lost.
	n, err := strconv.ParseFloat(s, 64)
	if err != nil || !(n >= 1 && n < 1e9) || n != math.Trunc(n) || strings.ContainsAny(s, "eExX") {
		return ""
	}
	return strconv.Itoa(int(n))
}

// LinkedPMID returns the ID in a PubMed address, or "".
func LinkedPMID(link string) string {
	for _, start := range [...]string{"pubmed.ncbi.nlm.nih.gov/", "ncbi.nlm.nih.gov/pubmed/"} {
		if _, id, ok := strings.Cut(link, start); ok {
			return strings.TrimLeft(id[:digits(id)], "0")
		}
	}
	return ""
}

// digits counts the digits that s starts with.
func digits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// Year returns the first year in a date such as "1999.0", "2020 Feb",
// "03/12/2020" or "20200312", or 0.
func Year(s string) int {
	if len(s) >= len("1,999") && (s[1] == ',' || s[1] == '.' || s[1] == ' ') && digits(s) == 1 && digits(s[2:]) == 3 {
		s = s[:1] + s[2:]
	}
	for i := 0; i < len(s); i++ {
		n := digits(s[i:])
		if n == len("yyyy") || n == len("yyyymmdd") {
			if year, _ := strconv.Atoi(s[i : i+4]); year >= 1500 && year <= 2200 {
				return year
			}
		}
		i += n
	}
	return 0
}

// registries are the WHO's primary trial registries, ClinicalTrials.gov and
// PROSPERO: how a number starts, and the rest of it.
var registries = []struct {
	prefix string
	rest   *regexp.Regexp
}{
	{"NCT", number(`\d{8}`)},
	{"ISRCTN", number(`\d{8}`)},
	{"ACTRN", number(`\d{14}`)},
	{"ChiCTR", number(`(?:-[A-Z]+-)?\d{8,10}`)},
	{"DRKS", number(`\d{8}`)},
	{"UMIN", number(`\d{9}`)},
	{"jRCT", number(`[a-z]?\d{9,10}`)},
	{"CTRI/", number(`\d{4}/\d{2,3}/\d{6}`)},
	{"IRCT", number(`\d{10,16}N\d+`)},
	{"NTR", number(`\d{3,4}`)},
	{"PACTR", number(`\d{15,16}`)},
	{"KCT", number(`\d{7}`)},
	{"TCTR", number(`\d{11}`)},
	{"RBR-", number(`[0-9a-z]{6,7}`)},
	{"EUCTR", number(`\d{4}-\d{6}-\d\d`)},
	{"EudraCT", number(`(?:[a-zA-Z.,:/( ]{1,20})?\d{4}-\d{6}-\d\d`)},
	{"CRD", number(`4\d{10,12}`)},
}

func number(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^[ :#]{0,2}(` + pattern + `)\b`)
}

// AppendTrials appends the registration numbers in s that are not yet in list.
func AppendTrials(list []string, s string) []string {
	const most = 100
	for _, registry := range registries {
		for from := 0; len(list) < most; {
			at := strings.Index(s[from:], registry.prefix)
			if at < 0 {
				break
			}
			at += from
			from = at + len(registry.prefix)
			m := registry.rest.FindStringSubmatch(s[from:min(len(s), from+50)])
			if m == nil || at > 0 && 'A' <= s[at-1] && s[at-1] <= 'Z' {
				continue
			}
			id := registry.prefix + m[1]
			if registry.prefix == "EudraCT" {
				id = "EUCTR" + m[1][len(m[1])-len("2000-000000-00"):]
			}
			if !slices.Contains(list, id) {
				list = append(list, id)
			}
		}
	}
	return list
}
