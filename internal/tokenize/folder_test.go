package tokenize

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"
)

const specials = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n"

// folder takes names and contents in turn.
func folder(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		fsys[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	return fsys
}

func TestCasingOfVocabText(t *testing.T) {
	for _, c := range []struct {
		name, vocab, config string
		lowercase, strip    bool
	}{
		{"inferred uncased", "fern\n##s\n", "{}", true, true},
		{"inferred cased", "fern\nFern\n", "{}", false, false},
		{"a stray capital", strings.Repeat("fern\n", 200) + "Ω\n", "{}", true, true},
		{"configured cased", "fern\n", `{"do_lower_case": false}`, false, false},
		{"configured uncased", "Fern\n", `{"do_lower_case": true, "strip_accents": null}`, true, true},
		{"accents kept", "fern\n", `{"do_lower_case": true, "strip_accents": false}`, true, false},
	} {
		spec := mustSpec(t, folder("vocab.txt", specials+c.vocab, "tokenizer_config.json", c.config))
		if spec.Lowercase != c.lowercase || spec.StripAccents != c.strip {
			t.Errorf("%s: lowercase %v, strip accents %v", c.name, spec.Lowercase, spec.StripAccents)
		}
	}
}

func TestPlainFilesGiveTheSameSpec(t *testing.T) {
	want := mustSpec(t, fixture("cased"))
	windows := "\uFEFF" + strings.ReplaceAll(want.Vocab+"\n", "\n", "\r\n")
	if mustSpec(t, folder("vocab.txt", windows, "added_tokens.json", `{"[MASK]": 4}`)) != want {
		t.Error("vocab.txt differs from tokenizer.json")
	}

	want = mustSpec(t, fixture("bpe-prefix"))
	ids, err := json.Marshal(newVocabulary(want.Vocab).ids)
	if err != nil {
		t.Fatal(err)
	}
	config := `{"add_prefix_space": true, "cls_token": {"content": "<s>"}, "sep_token": "</s>", "unk_token": null}`
	if mustSpec(t, folder("vocab.json", string(ids), "merges.txt", "#version: 0.2\n"+want.Merges+"\n", "tokenizer_config.json", config)) != want {
		t.Error("vocab.json with merges.txt differs from tokenizer.json")
	}
}

func TestRefusals(t *testing.T) {
	edited := func(name, from, to string) fstest.MapFS {
		return folder("tokenizer.json", strings.Replace(read(t, "testdata/"+name+"/tokenizer.json"), from, to, 1))
	}
	for want, fsys := range map[string]fstest.MapFS{
		"no tokenizer: the folder needs":           folder("spiece.model", ""),
		"tokenizer.json: unexpected end":           folder("tokenizer.json", `{"model":`),
		`type "Unigram" is not supported`:          folder("tokenizer.json", `{"model": {"type": "Unigram", "vocab": [["a", 0]]}}`),
		`normalizer "NFKC"`:                        edited("cased", "BertNormalizer", "NFKC"),
		`pre-tokenizer "Metaspace"`:                edited("bpe", "ByteLevel", "Metaspace"),
		"ignore_merges is not supported":           edited("bpe", `"ignore_merges":false`, `"ignore_merges":true`),
		`extended with words such as "[PAD]"`:      edited("cased", `"special":true`, `"special":false`),
		"has id 2000000000":                        edited("cased", `"fern":`, `"x1":2000000000,"fern":`),
		"two pieces have id 7":                     edited("cased", `"fern":`, `"x1":7,"fern":`),
		"longest word is 0":                        edited("cased", `_per_word":100`, `_per_word":0`),
		`merge 1 ("no" and "such")`:                edited("bpe", `"merges":[`, `"merges":["no such",`),
		"vocab.txt: not UTF-8":                     folder("vocab.txt", "\xff\xfe"),
		"vocab.txt: the tokenizer's vocabulary is": folder("vocab.txt", ""),
		`lacks the special piece "[CLS]"`:          folder("vocab.txt", "fern\n"),
		"needs merges.txt":                         folder("vocab.json", `{"a": 0}`),
		"not byte-level BPE":                       folder("vocab.json", `{"<s>": 0, "</s>": 1}`, "merges.txt", ""),
		"tokenizer_config.json: invalid":           folder("vocab.txt", specials, "tokenizer_config.json", "no"),
		"BertJapaneseTokenizer is not supported":   folder("vocab.txt", specials, "tokenizer_config.json", `{"tokenizer_class": "BertJapaneseTokenizer"}`),
		`words such as "covid"`:                    folder("vocab.txt", specials, "added_tokens.json", `{"covid": 4}`),
	} {
		if _, err := ReadSpec(fsys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	if _, err := New(Spec{Kind: "unigram", Vocab: "a", First: "a", Last: "a"}); err == nil {
		t.Error("New accepted an unknown kind")
	}
}

func FuzzReadSpec(f *testing.F) {
	f.Add("tokenizer.json", read(f, "testdata/uncased/tokenizer.json"))
	f.Add("tokenizer.json", read(f, "testdata/bpe-prefix/tokenizer.json"))
	f.Add("tokenizer_config.json", `{"do_lower_case": true, "cls_token": {"content": "[CLS]"}}`)
	f.Add("vocab.txt", specials+"fern\n")
	f.Fuzz(func(t *testing.T, name, content string) {
		spec, err := ReadSpec(folder("vocab.txt", specials, name, content))
		if err != nil {
			return
		}
		tok, err := New(spec)
		if err != nil {
			t.Fatalf("ReadSpec gave a Spec that New refuses: %v", err)
		}
		for _, p := range tok.Append(nil, "Ferns purée 蕨") {
			if p.ID < 0 || int(p.ID) >= tok.Size() {
				t.Fatalf("id %d in a vocabulary of %d", p.ID, tok.Size())
			}
		}
	})
}
