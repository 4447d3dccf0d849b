package literature

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/clean"
)

// searchBatch is how many identifiers go into one search: few enough for an address.
const searchBatch = 40

var (
	// A comma or semicolon may be part of a DOI, so it separates only before a space or another identifier.
	idSeparator = regexp.MustCompile(`[,;]+(\s|$|10\.\d{4,}/|https?://|(?i:doi|pmid):|\d+\b(?:$|[^-.]))`)
	idLabel     = regexp.MustCompile(`^(?i:pmids?|dois?|pubmed):?$`)
)

// ParseIDs reads a list of PMIDs and DOIs, bare, labelled or as addresses, that
// are separated by white space, commas or semicolons. It skips lines that start
// with # and a heading such as "PMID". It returns each identifier once, even
// beside an error, which names the line of everything that was neither.
func ParseIDs(list string) ([]string, error) {
	var (
		ids    []string
		faults []error
		seen   = map[string]bool{}
	)
	list = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", `"`, " ").Replace(list)
	for i, line := range strings.Split(list, "\n") {
		if strings.HasPrefix(strings.TrimSpace(line), "#") {
			continue
		}
		for _, word := range idWords(line) {
			switch id := normalID(word); {
			case id == "" && !idLabel.MatchString(word):
				faults = append(faults, fmt.Errorf("line %d: %.60q is neither a PMID nor a DOI", i+1, word))
			case id != "" && !seen[id]:
				seen[id], ids = true, append(ids, id)
			}
		}
	}
	const most = 10
	if len(faults) > most {
		faults = append(faults[:most], fmt.Errorf("and %d more like these", len(faults)-most))
	}
	return ids, errors.Join(faults...)
}

func idWords(line string) []string {
	var words []string
	for idSeparator.MatchString(line) { // a match may take in the next one's comma
		line = idSeparator.ReplaceAllString(line, " $1")
	}
	for word := range strings.FieldsSeq(line) {
		if clean.DOI(word) != "" {
			words = append(words, word)
		} else {
			words = append(words, clean.Split(word, ",;")...)
		}
	}
	return words
}

func normalID(s string) string { return cmp.Or(clean.DOI(s), clean.LinkedPMID(s), clean.PMID(s)) }

func isDOI(id string) bool { return strings.Contains(id, "/") }

// lookUp fetches the request's identifiers, and reports each that is not found.
func (r *run) lookUp() error {
	ids, err := ParseIDs(strings.Join(r.IDs, "\n"))
	if err != nil {
		if err := r.fail(err); err != nil {
			return err
		}
	}
	r.found = len(ids)
	r.report()
	forPMIDs, forDOIs := []Service{r.Service}, []Service{r.Service}
	if r.Service == "" {
		forPMIDs, forDOIs = []Service{PubMed}, []Service{EuropePMC}
		if r.config.OpenAlexKey != "" {
			forDOIs = append(forDOIs, OpenAlex)
		}
	}
	got := map[string]bool{}
	if err := r.lookUpIn(forPMIDs, slices.DeleteFunc(slices.Clone(ids), isDOI), got); err != nil {
		return err
	}
	if err := r.lookUpIn(forDOIs, slices.DeleteFunc(ids, func(id string) bool { return !isDOI(id) }), got); err != nil {
		return err
	}
	r.found = r.done
	r.report()
	return nil
}

// lookUpIn asks each service in turn for the identifiers, all of one kind, that are not yet in got.
func (r *run) lookUpIn(services []Service, ids []string, got map[string]bool) error {
	have := func(id string) bool { return got[id] }
	var where []string
	for _, service := range services {
		where = append(where, service.Title())
		size := searchBatch
		if ids = slices.DeleteFunc(ids, have); service == PubMed && len(ids) > 0 && !isDOI(ids[0]) {
			size = pubMedBatch
		}
		for batch := range slices.Chunk(ids, size) {
			entries, err := r.byID(service, batch)
			if err != nil {
				return err
			}
			for _, e := range entries {
				asked := func(id string) bool { return !got[id] && slices.Contains(batch, id) }
				if e.err == nil && !asked(e.doc.PMID) && !asked(e.doc.DOI) {
					continue // a near miss of the service's search, or a second record of one paper
				}
				got[e.doc.PMID], got[e.doc.DOI] = true, true
				if err := r.emit(service, e); err != nil {
					return err
				}
			}
		}
	}
	for _, id := range slices.DeleteFunc(ids, have) {
		missing := &NotFoundError{"PMID " + id, strings.Join(where, " or ")}
		if isDOI(id) {
			missing.ID = "DOI " + id
			if r.Service == "" && r.config.OpenAlexKey == "" {
				missing.Where += " (set OPENALEX_API_KEY to look in OpenAlex too)"
			}
		}
		if err := r.fail(missing); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) byID(service Service, ids []string) ([]entry, error) {
	switch dois := isDOI(ids[0]); {
	case service == PubMed && dois:
		return r.pubMedByDOI(ids)
	case service == PubMed:
		return r.fetchPMIDs(ids)
	case service == EuropePMC && dois:
		return r.europePMCPages(joinEach(ids, `DOI:"%s"`, " OR ")).all()
	case service == EuropePMC:
		return r.europePMCPages("SRC:MED AND (" + joinEach(ids, "EXT_ID:%s", " OR ") + ")").all()
	case dois:
		// A filter cannot name a DOI that holds one of its separators.
		ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return filterSeparators.Replace(id) != id })
		if len(ids) == 0 {
			return nil, nil
		}
		return r.openAlexPages("doi:" + strings.Join(ids, "|")).all()
	}
	return r.openAlexPages("pmid:" + strings.Join(ids, "|")).all()
}

func joinEach(ids []string, format, separator string) string {
	terms := make([]string, len(ids))
	for i, id := range ids {
		terms[i] = fmt.Sprintf(format, strings.ReplaceAll(id, `\`, `\\`))
	}
	return strings.Join(terms, separator)
}
