package ratings

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// DefaultMissing is what stands for no rating in R, pandas, SPSS, SAS and
// spreadsheets, beside an empty cell. "none" is a label.
var DefaultMissing = []string{"NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "#NULL!", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", ".", "-", "–", "—"}

// vocabulary gives every spelling of a label or a name its first spelling.
type vocabulary struct {
	spelled map[string]string // by exact spelling; "" for a missing value
	folded  map[string]string
	missing []string
	// merged lists the spellings that were taken for another, and absent those taken as missing.
	merged, absent []string
}

func newVocabulary(missing []string) *vocabulary {
	v := &vocabulary{spelled: map[string]string{"": ""}, folded: map[string]string{}}
	for _, m := range missing {
		v.missing = append(v.missing, fold(m))
	}
	return v
}

func (v *vocabulary) get(cell string) string {
	if name, ok := v.spelled[cell]; ok {
		return name
	}
	folded := fold(cell)
	name, known := v.folded[folded]
	switch {
	case v.isMissing(folded):
		v.absent = append(v.absent, cell)
	case !known:
		name = canonical(cell)
		v.folded[folded] = name
	case name != canonical(cell):
		v.merged = append(v.merged, cell)
	}
	v.spelled[cell] = name
	return name
}

func (v *vocabulary) isMissing(folded string) bool {
	return folded == "" || slices.Contains(v.missing, folded)
}

// fold removes differences of case, spacing and Unicode form, a final full
// stop, and the spelling of a number.
func fold(s string) string {
	s = canonical(strings.Join(strings.Fields(strings.ToLower(s)), " "))
	if strings.Contains(s, "e+") || strings.Contains(s, "e-") {
		if n, err := strconv.ParseFloat(s, 64); err == nil {
			return strconv.FormatFloat(n, 'f', -1, 64)
		}
	}
	if len(s) > 1 {
		s = strings.TrimSuffix(s, ".")
	}
	return s
}

// canonical turns "2.0", "2,00" and a full-width "２" into "2". It leaves "2,000" and "2.10".
func canonical(s string) string {
	s = norm.NFKC.String(s)
	if !strings.HasSuffix(s, "0") {
		return s
	}
	head := strings.TrimRight(s, "0")
	if !strings.HasSuffix(head, ".") && !strings.HasSuffix(head, ",") || len(s)-len(head) == 3 {
		return s
	}
	whole := head[:len(head)-1]
	if digits := strings.TrimPrefix(whole, "-"); digits == "" || strings.Trim(digits, "0123456789") != "" {
		return s
	}
	return whole
}
