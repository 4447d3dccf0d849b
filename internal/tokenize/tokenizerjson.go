package tokenize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
)

// tokenizerJSON is the part of Hugging Face's tokenizer.json that matters here.
type tokenizerJSON struct {
	Added []struct {
		ID      int
		Content string
		Special bool
	} `json:"added_tokens"`
	Normalizer struct {
		Type         string
		CleanText    *bool `json:"clean_text"`
		SplitHan     *bool `json:"handle_chinese_chars"`
		StripAccents *bool `json:"strip_accents"`
		Lowercase    bool
	}
	PreTokenizer struct {
		Type        string
		PrefixSpace bool  `json:"add_prefix_space"`
		UseRegex    *bool `json:"use_regex"`
	} `json:"pre_tokenizer"`
	Model struct {
		Type         string          // absent from early files
		Vocab        json.RawMessage // a map, but a list for Unigram
		Merges       []mergeLine
		Unknown      string `json:"unk_token"`
		Continuation string `json:"continuing_subword_prefix"`
		Suffix       string `json:"end_of_word_suffix"`
		MaxWord      int    `json:"max_input_chars_per_word"`
		IgnoreMerges bool   `json:"ignore_merges"`
	}
}

// mergeLine is "left right", which newer files give as ["left", "right"].
type mergeLine string

func (m *mergeLine) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair []string
	err := json.Unmarshal(data, &pair)
	*m = mergeLine(strings.Join(pair, " "))
	return err
}

func readTokenizerJSON(_ fs.FS, data []byte) (spec Spec, err error) {
	var file tokenizerJSON
	if err := json.Unmarshal(data, &file); err != nil {
		return Spec{}, err
	}
	switch model := file.Model; {
	case model.Type == "WordPiece", model.Type == "" && model.MaxWord > 0:
		spec, err = file.wordPiece()
	case model.Type == "BPE", model.Type == "" && model.Merges != nil:
		spec, err = file.bpe()
	default:
		err = unsupported("a tokenizer of type %q", cmp.Or(model.Type, "unknown"))
	}
	if err != nil {
		return Spec{}, err
	}
	var ids map[string]int
	if err := json.Unmarshal(file.Model.Vocab, &ids); err != nil {
		return Spec{}, fmt.Errorf("vocabulary: %w", err)
	}
	if ids == nil {
		ids = map[string]int{}
	}
	for _, added := range file.Added {
		if !added.Special {
			return Spec{}, addedWordError(added.Content)
		}
		ids[added.Content] = added.ID
	}
	spec.Vocab, err = linesByID(ids)
	return spec, err
}

func (f *tokenizerJSON) wordPiece() (Spec, error) {
	n := f.Normalizer
	if n.Type != "BertNormalizer" || !valueOr(n.CleanText, true) || f.PreTokenizer.Type != "BertPreTokenizer" {
		return Spec{}, unsupported("WordPiece that prepares text differently from BERT (normalizer %q, pre-tokenizer %q)", n.Type, f.PreTokenizer.Type)
	}
	return Spec{
		Kind: kindWordPiece, First: "[CLS]", Last: "[SEP]",
		Unknown: f.Model.Unknown, Continuation: f.Model.Continuation, MaxWord: f.Model.MaxWord,
		Lowercase: n.Lowercase, StripAccents: valueOr(n.StripAccents, n.Lowercase), SplitHan: valueOr(n.SplitHan, true),
	}, nil
}

func (f *tokenizerJSON) bpe() (Spec, error) {
	if f.Normalizer.Type != "" || f.PreTokenizer.Type != "ByteLevel" || !valueOr(f.PreTokenizer.UseRegex, true) {
		return Spec{}, unsupported("BPE that prepares text differently from RoBERTa (normalizer %q, pre-tokenizer %q)", f.Normalizer.Type, f.PreTokenizer.Type)
	}
	if f.Model.Continuation != "" || f.Model.Suffix != "" || f.Model.IgnoreMerges {
		return Spec{}, unsupported("BPE with continuing_subword_prefix, end_of_word_suffix or ignore_merges")
	}
	lines := make([]string, len(f.Model.Merges))
	for i, line := range f.Model.Merges {
		lines[i] = string(line)
	}
	return Spec{Kind: kindBPE, First: "<s>", Last: "</s>", PrefixSpace: f.PreTokenizer.PrefixSpace, Merges: strings.Join(lines, "\n")}, nil
}
