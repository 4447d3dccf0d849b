package reproduce

import "math"

var (
	abstRCTSets  = []string{"neoplasm", "glaucoma", "mixed"}
	abstRCTSplit = split{"all", "train", "dev", []test{
		{"neoplasm", "test/neoplasm_test"}, {"glaucoma", "test/glaucoma_test"}, {"mixed", "test/mixed_test"},
	}}
	bundledRow = row{id: "argmine", label: "argmine's bundled model"}
)

// withUnpublished adds, after every n published figures, one that the paper lacks.
func withUnpublished(n int, figures ...float64) (all []float64) {
	for ; len(figures) > 0; figures = figures[n:] {
		all = append(append(all, figures[:n]...), math.NaN())
	}
	return all
}

// bestTagger finds the components for Table 3.
var bestTagger = row{id: "scibert-gru-crf", settings: settings{"system": "encoder-tagger", "encoder": sciBERT}}

func mayer2() table {
	recurrent := func(id, label, cell, encoder string, vectors, features []string, published ...float64) row {
		s := settings{"system": "rnn-tagger", "rnn": cell}
		if encoder != "" {
			s["encoder"] = encoder
		}
		return row{id: id, label: label, settings: s, vectors: vectors, features: features, published: withUnpublished(4, published...)}
	}
	fineTuned := func(id, label string, s settings, published ...float64) row {
		s["system"] = "encoder-tagger"
		return row{id: id, label: label, settings: s, published: withUnpublished(4, published...)}
	}
	extvec, fastText, elmo, flairPM := []string{"extvec"}, []string{"fasttext"}, []string{"elmo"}, []string{"flair-pm"}
	return table{
		name: "mayer-2", title: "Mayer et al. 2020, Table 2: components", corpus: "abstrct",
		note:    "F1 over word pieces (words, where no encoder is fine-tuned), with padding as a sixth class of the macro average.",
		columns: []column{{"micro_f1", "micro"}, {"macro_f1", "macro"}, {"claim_f1", "claim"}, {"evidence_f1", "evidence"}, {"exact_span_f1", "exact spans"}},
		splits:  func(*row) []split { return []split{abstRCTSplit} }, lineNames: abstRCTSets,
		lines: eachTest(func(c *counts) []float64 {
			s := c.Components.PaperScores()
			return []float64{s.TokenMicro, s.TokenMacro, s.ClaimF1, s.EvidenceF1, s.ExactF1}
		}),
		rows: []row{
			recurrent("glove", "GloVe, GRU+CRF", "gru", "", []string{"glove"}, nil, 61, 58, 50, 66, 60, 52, 36, 68, 55, 50, 36, 64),
			recurrent("extvec", "extvec, GRU+CRF", "gru", "", extvec, nil, 67, 65, 58, 72, 68, 64, 57, 72, 67, 64, 57, 71),
			recurrent("fasttext", "fastText, GRU+CRF", "gru", "", fastText, nil, 68, 66, 61, 71, 68, 65, 60, 71, 65, 60, 52, 69),
			recurrent("bpemb", "BPEmb, LSTM+CRF", "lstm", "", []string{"bpemb"}, nil, 64, 60, 59, 76, 64, 60, 52, 69, 61, 57, 48, 66),
			recurrent("elmo", "ELMo, LSTM+CRF", "lstm", "", nil, elmo, 70, 68, 59, 76, 74, 72, 67, 77, 72, 70, 67, 74),
			recurrent("bert", "frozen BERT, LSTM+CRF", "lstm", bert, nil, nil, 69, 66, 58, 75, 70, 68, 63, 73, 68, 66, 61, 71),
			recurrent("flair-multi", "FlairMulti, LSTM+CRF", "lstm", "", nil, []string{"flair-multi"}, 66, 63, 53, 72, 58, 55, 50, 60, 52, 50, 44, 56),
			recurrent("flair-pm", "FlairPM, LSTM+CRF", "lstm", "", nil, flairPM, 70, 68, 60, 75, 74, 72, 69, 75, 70, 68, 64, 72),
			recurrent("flair-pm+extvec", "FlairPM + extvec, GRU+CRF", "gru", "", extvec, flairPM, 68, 65, 54, 74, 74, 72, 67, 77, 68, 66, 60, 72),
			recurrent("flair-pm+fasttext", "FlairPM + fastText, GRU+CRF", "gru", "", fastText, flairPM, 68, 64, 53, 75, 71, 68, 62, 74, 67, 63, 56, 71),
			recurrent("flair-pm+bert", "FlairPM + BERT, LSTM+CRF", "lstm", bert, nil, flairPM, 70, 69, 61, 76, 71, 70, 67, 73, 68, 67, 62, 72),
			recurrent("bert+fasttext", "BERT + fastText, LSTM+CRF", "lstm", bert, fastText, nil, 68, 65, 55, 74, 68, 66, 60, 71, 67, 65, 58, 71),
			recurrent("elmo+fasttext", "ELMo + fastText, LSTM+CRF", "lstm", "", fastText, elmo, 71, 68, 59, 77, 74, 72, 69, 77, 72, 70, 65, 75),
			fineTuned("bert-dense", "fine-tuned BERT, dense layer", settings{"encoder": bert, "rnn": "none", "crf": false}, 82, 60, 69, 83, 77, 55, 63, 80, 80, 57, 65, 83),
			fineTuned("bert-gru-crf", "fine-tuned BERT, GRU+CRF", settings{"encoder": bert}, 89, 85, 78, 90, 89, 86, 76, 89, 90, 88, 81, 91),
			fineTuned("biobert-gru-crf", "fine-tuned BioBERT, GRU+CRF", settings{"encoder": bioBERT}, 90, 84, 87, 90, 92, 91, 93, 91, 92, 91, 91, 92),
			fineTuned(bestTagger.id, "fine-tuned SciBERT, GRU+CRF", settings{"encoder": sciBERT}, 90, 87, 88, 92, 91, 89, 93, 91, 91, 88, 90, 93),
			bundledRow,
		},
	}
}

func mayer3() table {
	pairs := func(id, label, system, encoder string, published ...float64) row {
		return row{id: id, label: label, settings: settings{"system": system, "encoder": encoder}, published: withUnpublished(1, published...)}
	}
	roberta := pairs("roberta-sentclf", "RoBERTa SentClf", "sentclf", roBERTa, 67, 66, 67)
	roberta.settings["epochs"], roberta.settings["rate"] = 10, 3e-5
	return table{
		name: "mayer-3", title: "Mayer et al. 2020, Table 3: relations", corpus: "abstrct",
		note:    "Macro F1 over support, attack and none. The paper says that it scores predicted components, and its code scores gold ones.",
		columns: []column{{"gold_span_f1", "gold spans"}, {"end_to_end_f1", "end to end"}},
		splits:  func(*row) []split { return []split{abstRCTSplit} }, lineNames: abstRCTSets,
		lines: eachTest(func(c *counts) []float64 { return []float64{c.GoldSpan.Scores().Macro, c.EndToEnd.Scores().Macro} }),
		rows: []row{
			{id: "tree-lstm", label: "Tree-LSTM", published: withUnpublished(1, 37, 44, 39), absent: "it needs a dependency parser, which argmine does not have"},
			{id: "residual", label: "Residual network", settings: settings{"system": "residual"}, vectors: []string{"glove"}, published: withUnpublished(1, 42, 38, 43)},
			pairs("bert-multichoice", "BERT MultiChoice", "multichoice", bert, 58, 56, 55),
			pairs("biobert-multichoice", "BioBERT MultiChoice", "multichoice", bioBERT, 61, 58, 57),
			pairs("scibert-multichoice", "SciBERT MultiChoice", "multichoice", sciBERT, 63, 59, 60),
			pairs("bert-sentclf", "BERT SentClf", "sentclf", bert, 62, 53, 66),
			pairs("biobert-sentclf", "BioBERT SentClf", "sentclf", bioBERT, 64, 58, 61),
			pairs("scibert-sentclf", "SciBERT SentClf", "sentclf", sciBERT, 68, 62, 69),
			roberta,
			bundledRow,
		},
	}
}
