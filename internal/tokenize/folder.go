package tokenize

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReadSpec reads the tokenizer in a Hugging Face model folder: tokenizer.json,
// else vocab.txt, else vocab.json with merges.txt. As in transformers, the
// settings in tokenizer_config.json take precedence.
func ReadSpec(fsys fs.FS) (Spec, error) {
	for _, layout := range []struct {
		name string
		read func(fs.FS, []byte) (Spec, error)
	}{
		{"tokenizer.json", readTokenizerJSON},
		{"vocab.txt", readVocabText},
		{"vocab.json", readVocabJSON},
	} {
		data, err := fs.ReadFile(fsys, layout.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return Spec{}, err
		}
		spec, err := layout.read(fsys, data)
		if err != nil {
			return Spec{}, fmt.Errorf("%s: %w", layout.name, err)
		}
		if err := configure(fsys, &spec); err != nil {
			return Spec{}, fmt.Errorf("tokenizer_config.json: %w", err)
		}
		if _, err := New(spec); err != nil {
			return Spec{}, fmt.Errorf("%s: %w", layout.name, err)
		}
		if err := refuseAddedWords(fsys, spec); err != nil {
			return Spec{}, fmt.Errorf("added_tokens.json: %w", err)
		}
		return spec, nil
	}
	return Spec{}, errors.New("no tokenizer: the folder needs tokenizer.json, vocab.txt, or vocab.json with merges.txt")
}

func unsupported(format string, args ...any) error {
	return fmt.Errorf(format+" is not supported: choose an encoder with BERT's WordPiece or RoBERTa's byte-level BPE", args...)
}

func readVocabText(_ fs.FS, data []byte) (Spec, error) {
	vocab, err := cleanLines(data)
	if err != nil {
		return Spec{}, err
	}
	uncased := isUncased(vocab)
	return Spec{
		Kind: kindWordPiece, First: "[CLS]", Last: "[SEP]", Unknown: "[UNK]", Continuation: "##", MaxWord: 100,
		Lowercase: uncased, StripAccents: uncased, SplitHan: true, Vocab: vocab,
	}, nil
}

// isUncased guesses the casing of a vocabulary that comes with no configuration,
// as SciBERT's does. Capitals are in a fifth or more of a cased vocabulary's
// pieces; an uncased one has them in [CLS] and the like, and in a few strays.
func isUncased(vocab string) bool {
	pieces, capitalised := 0, 0
	for piece := range strings.SplitSeq(vocab, "\n") {
		if strings.HasPrefix(piece, "[") || strings.HasPrefix(piece, "<") {
			continue
		}
		pieces++
		if strings.ContainsFunc(piece, func(r rune) bool { return unicode.ToLower(r) != r }) {
			capitalised++
		}
	}
	return capitalised*100 <= pieces
}

func readVocabJSON(fsys fs.FS, data []byte) (Spec, error) {
	spec := Spec{Kind: kindBPE, First: "<s>", Last: "</s>"}
	var ids map[string]int
	err := json.Unmarshal(data, &ids)
	if err != nil {
		return Spec{}, err
	}
	if spec.Vocab, err = linesByID(ids); err != nil {
		return Spec{}, err
	}
	merges, err := fs.ReadFile(fsys, "merges.txt")
	if err != nil {
		return Spec{}, fmt.Errorf("needs merges.txt beside it: %w", err)
	}
	if spec.Merges, err = cleanLines(merges); err != nil {
		return Spec{}, fmt.Errorf("merges.txt: %w", err)
	}
	if strings.HasPrefix(spec.Merges, "#version") {
		_, spec.Merges, _ = strings.Cut(spec.Merges, "\n")
	}
	return spec, nil
}

// cleanLines drops a byte-order mark, carriage returns and the final newline.
func cleanLines(data []byte) (string, error) {
	if !utf8.Valid(data) {
		return "", errors.New("not UTF-8 text")
	}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	return strings.TrimSuffix(text, "\n"), nil
}

// linesByID turns a map of ids into Spec.Vocab.
func linesByID(ids map[string]int) (string, error) {
	lines := make([]string, 2*len(ids)) // room for unused ids, though not for a wild one
	size := 0
	for piece, id := range ids {
		if id < 0 || id >= len(lines) {
			return "", fmt.Errorf("piece %.40q has id %d in a vocabulary of %d", piece, id, len(ids))
		}
		if lines[id] != "" {
			return "", fmt.Errorf("two pieces have id %d", id)
		}
		if !strings.Contains(piece, "\n") { // no word, and no spelling of bytes, has a newline
			lines[id] = piece
		}
		size = max(size, id+1)
	}
	return strings.Join(lines[:size], "\n"), nil
}

// refuseAddedWords checks for words that transformers would match before cutting the text into pieces.
func refuseAddedWords(fsys fs.FS, spec Spec) error {
	var added map[string]int
	if err := readOptionalJSON(fsys, "added_tokens.json", &added); err != nil || len(added) == 0 {
		return err
	}
	v := newVocabulary(spec.Vocab)
	for _, word := range slices.Sorted(maps.Keys(added)) {
		if _, known := v.ids[word]; !known {
			return addedWordError(word)
		}
	}
	return nil
}

func addedWordError(word string) error {
	return unsupported("a vocabulary extended with words such as %.40q", word)
}

// readOptionalJSON leaves value as it is if the file does not exist.
func readOptionalJSON(fsys fs.FS, name string, value any) error {
	data, err := fs.ReadFile(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}

// pieceName is a special piece, which a configuration gives as a string or as {"content": string}.
type pieceName string

func (p *pieceName) UnmarshalJSON(data []byte) error {
	var object struct{ Content string }
	if json.Unmarshal(data, &object) == nil {
		*p = pieceName(object.Content)
		return nil
	}
	return json.Unmarshal(data, (*string)(p))
}

// configure applies tokenizer_config.json, if there is one.
func configure(fsys fs.FS, spec *Spec) error {
	var config struct {
		Class        string    `json:"tokenizer_class"`
		Lowercase    *bool     `json:"do_lower_case"`
		StripAccents *bool     `json:"strip_accents"`
		SplitHan     *bool     `json:"tokenize_chinese_chars"`
		PrefixSpace  *bool     `json:"add_prefix_space"`
		First        pieceName `json:"cls_token"`
		Last         pieceName `json:"sep_token"`
		Unknown      pieceName `json:"unk_token"`
	}
	if err := readOptionalJSON(fsys, "tokenizer_config.json", &config); err != nil {
		return err
	}
	// These keep a vocab.txt too, but cut words by rules of their own.
	switch strings.TrimSuffix(config.Class, "Fast") {
	case "BertJapaneseTokenizer", "BertweetTokenizer", "PhobertTokenizer", "RoFormerTokenizer", "EsmTokenizer":
		return unsupported("%s", config.Class)
	}
	spec.First = cmp.Or(string(config.First), spec.First)
	spec.Last = cmp.Or(string(config.Last), spec.Last)
	if spec.Kind == kindBPE {
		spec.PrefixSpace = valueOr(config.PrefixSpace, spec.PrefixSpace)
		return nil
	}
	spec.Unknown = cmp.Or(string(config.Unknown), spec.Unknown)
	spec.Lowercase = valueOr(config.Lowercase, spec.Lowercase)
	spec.StripAccents = valueOr(config.StripAccents, valueOr(config.Lowercase, spec.StripAccents))
	spec.SplitHan = valueOr(config.SplitHan, spec.SplitHan)
	return nil
}

func valueOr(setting *bool, otherwise bool) bool {
	if setting == nil {
		return otherwise
	}
	return *setting
}
