package reproduce

import (
	"fmt"

	"github.com/argmine/argmine/internal/score"
)

// table is one table or figure of a paper.
type table struct {
	name, title, note string
	corpus            string
	columns           []column
	rows              []row
	splits            func(r *row) []split
	// lines turns a row's counts on each test set into lines of figures.
	lines func(tests []test, counts []counts) []line
	// lineNames are those of the published lines, and decimals their precision.
	lineNames []string
	decimals  int
	counts    bool // the figures are whole numbers
}

type column struct{ key, name string }

// row is one system in a table. Its figures are in the order of the lines, then of the columns.
type row struct {
	id, label string
	settings  settings // of its recipe; nil for the bundled model
	// vectors and features name the files that it needs, which the user gives.
	vectors, features []string
	published         []float64
	absent            string // why it cannot be run at all
}

type settings = map[string]any

// split is the data of one trained model. Paths are within the corpus.
type split struct {
	name, train, dev string
	tests            []test
}

type test struct{ name, path string }

type line struct {
	name    string
	figures []float64
}

// counts is a model's record on one test set.
type counts struct {
	Format     int                   `json:"format"`
	Components score.ComponentCounts `json:"components"`
	GoldSpan   score.RelationCounts  `json:"gold_span"` // in the paper's protocol
	EndToEnd   score.RelationCounts  `json:"end_to_end"`
	Roles      score.RoleCounts      `json:"roles"`
}

// eachTest gives a line to each test set.
func eachTest(figures func(*counts) []float64) func([]test, []counts) []line {
	return func(tests []test, all []counts) (lines []line) {
		for i, t := range tests {
			lines = append(lines, line{t.name, figures(&all[i])})
		}
		return lines
	}
}

// The encoders of the papers, and argmine's own.
const (
	bert    = "google-bert/bert-base-uncased"
	bioBERT = "dmis-lab/biobert-v1.1"
	sciBERT = "allenai/scibert_scivocab_uncased"
	roBERTa = "FacebookAI/roberta-base"
	miniLM  = "sentence-transformers/all-MiniLM-L6-v2"
)

var tables = []table{mayer2(), mayer3(), fergadis5(), fergadis6(), fergadisFigure4()}

// Tables returns the names of the tables.
func Tables() (names []string) {
	for _, t := range tables {
		names = append(names, t.name)
	}
	return names
}

// Usage is a mistake in what was asked for.
type Usage struct{ error }

func usagef(format string, args ...any) error { return Usage{fmt.Errorf(format, args...)} }
