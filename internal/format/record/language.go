package record

import (
	"strings"
	"unicode"
)

// functionWords holds frequent words: true for English, false for German,
// French, Spanish, Portuguese, Italian, Dutch, Polish, Czech, Turkish,
// Indonesian and the Nordic languages. Words that English shares, even as a
// symbol or in a Latin phrase, are left out.
var functionWords = func() map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsSeq(`the and with were that this from are which between than these their have has been not or be by we it`) {
		words[word] = true
	}
	for word := range strings.FieldsSeq(`der die das und mit von bei ist sind wurde wurden eine einer nicht für auf zu dem im sich
		le les des du une est sont dans pour avec sur été qui que au aux chez
		el los las del una con por fue fueron se entre más como la en de
		os da dos não em uma foram foi com na ao
		il di che della dei delle sono gli nel è
		het een van zijn werd voor met niet
		się że oraz jest nie przez dla byla jsou
		ve bir ile için bu olarak yang dan dengan untuk pada
		och att är för og av af på som det ja oli että`) {
		words[word] = false
	}
	return words
}()

// notEnglish reports whether the start of a text is apparently in another
// language. It goes by the text alone, because databases give English abstracts
// for papers in other languages.
func notEnglish(text string) bool {
	const sample, enough = 1500, 8
	english, foreign, words, latin, other := 0, 0, 0, 0, 0
	for word := range strings.FieldsSeq(text[:min(len(text), sample)]) {
		words++
		for _, r := range word {
			if r >= 0x370 && unicode.IsLetter(r) && !unicode.Is(unicode.Latin, r) {
				other++
			} else if r >= 'A' {
				latin++
			}
		}
		isEnglish, known := functionWords[word]
		if !known && words == 1 {
			isEnglish, known = functionWords[strings.ToLower(word)]
		}
		if isEnglish {
			english++
		} else if known {
			foreign++
		}
		if english >= enough && foreign < 2 && other < enough {
			return false
		}
	}
	return other > 3 && other*2 > latin || foreign >= 2 && foreign > 2*english && foreign*12 > words || words >= 50 && english == 0
}
