package bibtex

import (
	"testing"

	"github.com/argmine/argmine/internal/format/clean"
)

func TestDecode(t *testing.T) {
	for in, want := range map[string]string{
		`M{\"u}ller, \c{C}elik, \v Si, Mart\'{\i}n, S{\o}ren, Gro\ss e, \H{o}`: "Müller, Çelik, Ši, Martín, Søren, Große, ő",
		`{\it E. coli} and \textbf{TNF}-$\alpha$ at 5\,$^\circ$C`:              "E. coli and TNF-α at 5 °C",
		`$p \leq 0.05$, 10$^{6}$, 10\textsuperscript{3}, 1--2, ` + "``so''":    "p ≤ 0.05, 10^6, 10^3, 1–2, “so”",
		`50% paid $5 to $10, or US$ 3 (US$ 2-4), or \$7`:                       "50% paid $5 to $10, or US$ 3 (US$ 2-4), or $7",
		`Fig.~2 has ~20\% {[}CI] a_b \unknown`:                                 "Fig. 2 has ~20% [CI] a_b unknown",
		`ends in \`:                                                            `ends in \`,
	} {
		if got := clean.Spaces(decode(in)); got != want {
			t.Errorf("%s: got %q, want %q", in, got, want)
		}
	}
}
