package reproduce

import (
	"fmt"

	"github.com/argmine/argmine/internal/score"
)

// Folds is the number of SciARK's folds.
const Folds = 10

func splitAt(name, dir string) split {
	return split{name, dir + "/train.json", dir + "/dev.json", []test{{name, dir + "/test.json"}}}
}

func tenFolds(*row) (splits []split) {
	for i := 1; i <= Folds; i++ {
		splits = append(splits, splitAt(fmt.Sprint("fold", i), fmt.Sprint("folds/fold", i)))
	}
	return splits
}

func foldsName(n int) string {
	if n == 1 {
		return "fold 1"
	}
	return fmt.Sprint(n, " folds")
}

func contextRow(id, label, encoder string, published ...float64) row {
	return row{id: id, label: label, settings: settings{"system": "encoder-bilstm", "encoder": encoder}, published: published}
}

// ownRow is the bundled model's recipe in two stages, so that ten folds can share
// the first: [ownStart] on AbstRCT, which shares no text with SciARK, and then each fold.
var ownRow = row{id: "argmine", label: "argmine's own recipe", settings: settings{
	"name": "argmine", "epochs": 2, "patience": 0, "average": 0.5, "frozen_layers": 2,
	"rates": settings{"encoder": 1e-4, "heads": 1.5e-3},
}}

var ownStart = row{id: "argmine", settings: settings{"name": "trials", "encoder": miniLM, "members": 4, "epochs": 3, "patience": 0, "average": 0.5}}

// ownData has the settings of each corpus in argmine's own recipe.
var ownData = map[string]settings{"abstrct": {"openings": 0.5}, "sciark": {"openings": 0.3, "titled": true}}

func fergadis5() table {
	return table{
		name: "fergadis-5", title: "Fergadis et al. 2021, Table 5: sentence roles", corpus: "sciark",
		note: "Means over the authors' folds.",
		columns: []column{
			{"claim_precision", "claim P"}, {"claim_recall", "R"}, {"claim_f1", "F1"},
			{"evidence_precision", "evidence P"}, {"evidence_recall", "R"}, {"evidence_f1", "F1"},
		},
		splits: tenFolds, lineNames: []string{foldsName(Folds)}, decimals: 1,
		lines: func(_ []test, all []counts) []line {
			mean := make([]float64, 6)
			for i := range all {
				s := all[i].Roles.Scores()
				for j, v := range []float64{s.Claim.Precision, s.Claim.Recall, s.Claim.F1, s.Evidence.Precision, s.Evidence.Recall, s.Evidence.F1} {
					mean[j] += v / float64(len(all))
				}
			}
			return []line{{foldsName(len(all)), mean}}
		},
		rows: []row{
			{id: "position", label: "Position rule", settings: settings{"system": "position"}, published: []float64{42.2, 72.8, 53.3, 38.5, 77.5, 51.4}},
			{id: "mayer", label: "Mayer's tagger, reduced to sentences", settings: settings{"system": "sentence-tagger", "encoder": sciBERT}, published: []float64{65.2, 56.8, 60.5, 56.7, 56.7, 56.7}},
			{id: "scibert", label: "SciBERT alone", settings: settings{"system": "encoder-alone", "encoder": sciBERT}, published: []float64{69.7, 47.8, 55.9, 55.9, 57.0, 56.0}},
			{id: "bilstm-bilstm", label: "BiLSTM-BiLSTM", settings: settings{"system": "bilstm-bilstm"}, vectors: []string{"glove"}, published: []float64{62.6, 56.2, 58.3, 57.0, 51.5, 53.8}},
			contextRow("bert-bilstm", "BERT-BiLSTM", bert, 69.6, 65.8, 67.3, 62.6, 57.5, 59.2),
			contextRow("scibert-bilstm", "SciBERT-BiLSTM", sciBERT, 73.5, 67.3, 70.0, 62.4, 62.8, 62.4),
			ownRow,
		},
	}
}

func fergadis6() table {
	classes, names := []int{score.ClaimSentence, score.EvidenceSentence, score.OtherSentence}, []string{"claim", "evidence", "neither"}
	return table{
		name: "fergadis-6", title: "Fergadis et al. 2021, Table 6: confusion matrix", corpus: "sciark",
		note:    "Sentences of all folds: a line for each gold role, and a column for each predicted one.",
		columns: []column{{"claim", "claim"}, {"evidence", "evidence"}, {"neither", "neither"}},
		splits:  tenFolds, lineNames: names, counts: true,
		lines: func(_ []test, all []counts) (lines []line) {
			var total score.RoleCounts
			for i := range all {
				total.Add(&all[i].Roles)
			}
			for i, gold := range classes {
				l := line{name: names[i]}
				if len(all) < Folds {
					l.name += ", " + foldsName(len(all))
				}
				for _, predicted := range classes {
					l.figures = append(l.figures, float64(total.Sentences[gold][predicted]))
				}
				lines = append(lines, l)
			}
			return lines
		},
		rows: []row{contextRow("scibert-bilstm", "SciBERT-BiLSTM", sciBERT, 807, 84, 311, 58, 1203, 654, 238, 647, 8372), ownRow},
	}
}

func fergadisFigure4() table {
	var held []split
	var names []string
	transfer := split{name: "abstrct", train: "AbstRCT/AbstRCT_train.json", dev: "AbstRCT/AbstRCT_dev.json"}
	for _, goal := range []int{3, 5, 7, 10, 12, 13} {
		s := splitAt(fmt.Sprint("goal", goal), fmt.Sprint("domains/test_", goal))
		held, names, transfer.tests = append(held, s), append(names, s.name), append(transfer.tests, s.tests...)
	}
	return table{
		name: "fergadis-figure-4", title: "Fergadis et al. 2021, Figure 4: a new policy domain", corpus: "sciark",
		note:    "F1 on each goal. The paper draws its figures and does not print them.",
		columns: []column{{"claim_f1", "claim"}, {"evidence_f1", "evidence"}}, lineNames: names,
		splits: func(r *row) []split {
			if r.id == "abstrct" {
				return []split{transfer}
			}
			return held
		},
		lines: eachTest(func(c *counts) []float64 {
			s := c.Roles.Scores()
			return []float64{s.Claim.F1, s.Evidence.F1}
		}),
		rows: []row{
			contextRow("sciark", "SciBERT-BiLSTM, trained on the other five goals", sciBERT),
			contextRow("abstrct", "SciBERT-BiLSTM, trained on AbstRCT", sciBERT),
		},
	}
}
