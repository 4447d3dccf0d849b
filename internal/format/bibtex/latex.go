package bibtex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/argmine/argmine/internal/format/clean"
)

// accents maps each accent command to its combining mark.
var accents = map[string]rune{
	"`": 0x300, "'": 0x301, "^": 0x302, "~": 0x303, "=": 0x304, "u": 0x306, ".": 0x307, `"`: 0x308,
	"r": 0x30a, "H": 0x30b, "v": 0x30c, "d": 0x323, "c": 0x327, "k": 0x328, "b": 0x331,
}

// symbols maps commands to their text. Those that only set a style map to "".
var symbols = func() map[string]string {
	m := map[string]string{`\`: " ", " ": " ", "\n": " ", ",": " ", ";": " ", ":": " ", "quad": " ", "par": "\n\n", "newline": " "}
	pairs := strings.Fields(`ss ß o ø O Ø l ł L Ł ae æ AE Æ oe œ OE Œ aa å AA Å i ı j ȷ dh ð DH Ð th þ TH Þ dj đ DJ Đ ng ŋ
		alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ iota ι kappa κ lambda λ mu μ nu ν xi ξ pi π
		rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ
		Phi Φ Psi Ψ Omega Ω pm ± times × div ÷ cdot · le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ ne ≠ neq ≠ approx ≈ sim ~
		ll ≪ gg ≫ lt < gt > infty ∞ circ ° degree ° prime ′ to → rightarrow → ldots … dots … ellipsis … less < greater >
		endash – emdash — quoteleft ‘ quoteright ’ quotedblleft “ quotedblright ” quotesingle ' quotedbl " backslash \
		asciitilde ~ asciicircum ^ underscore _ bar | braceleft { braceright } dollar $ pounds £ sterling £ euro €
		copyright © registered ® trademark ™ S § bullet • periodcentered · perthousand ‰ minus − LaTeX LaTeX TeX TeX`)
	for i := 0; i < len(pairs); i += 2 {
		m[pairs[i]] = pairs[i+1]
	}
	for name := range strings.FieldsSeq(`- / ! ( ) it bf sc rm sf tt sl em up normal itshape bfseries relax protect left right subscript`) {
		m[name] = ""
	}
	return m
}()

// verbatim undoes only the escapes that exports put in addresses and DOIs.
var verbatim = strings.NewReplacer(`\_`, "_", `\%`, "%", `\&`, "&", `\#`, "#", "{", "", "}", "", `\textless`, "<", `\textgreater`, ">").Replace

// decode turns LaTeX into plain text. Databases also write text that is not
// LaTeX at all, so a percent sign, a price or a tilde before a number stays.
func decode(s string) string {
	var b strings.Builder
	math := false
	for s != "" {
		at := strings.IndexAny(s, "\\{}$~-`'_^")
		if at < 0 {
			b.WriteString(s)
			break
		}
		b.WriteString(s[:at])
		s = s[at:]
		text, size := s[:1], 1
		switch c := s[0]; {
		case c == '\\':
			text, size = command(s, b.String())
		case c == '{' || c == '}' || c == '_' && math, strings.HasPrefix(s, `^\circ`), strings.HasPrefix(s, `^{\circ`):
			text = ""
		case c == '$' && (math || opensMath(s)):
			text, math = "", !math
		case c == '~' && ties(b.String(), s[1:]):
			text = " "
		case strings.HasPrefix(s, "---"):
			text, size = "—", 3
		case strings.HasPrefix(s, "--"):
			text, size = "–", 2
		case strings.HasPrefix(s, "``"):
			text, size = "“", 2
		case strings.HasPrefix(s, "''"):
			text, size = "”", 2
		}
		b.WriteString(text)
		s = s[size:]
	}
	return b.String()
}

// opensMath tells "$p<0.05$" from "$5 to $10" and "US$ 5 (US$ 2-8)".
func opensMath(s string) bool {
	s = s[1:min(len(s), 200)]
	end := strings.IndexByte(s, '$')
	if end <= 0 || s[end-1] == '\\' {
		return false
	}
	if strings.ContainsAny(s[:end], "^_") || strings.Contains(strings.ReplaceAll(s[:end], `\%`, ""), `\`) {
		return true
	}
	isDigit := func(i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }
	price := isDigit(0) && strings.Contains(s[:end], " ") || isDigit(end+1) && !strings.ContainsAny(s[end-1:end], "<>=")
	return s[0] != ' ' && s[end-1] != ' ' && !price
}

// ties tells the no-break space of "Fig.~2" from the "about" of "in ~20%".
func ties(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return after != "" && after[0] != ' ' && (unicode.IsLetter(last) || last == '.' || unicode.IsDigit(last) && (after[0] < '0' || after[0] > '9'))
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// command decodes the command that s starts with, and returns its length.
func command(s, before string) (text string, size int) {
	if len(s) < 2 || s[1] >= utf8.RuneSelf {
		return `\`, 1
	}
	size = 2
	for size < len(s) && isLetter(s[1]) && isLetter(s[size]) {
		size++
	}
	name := s[1:size]
	if mark, ok := accents[name]; ok {
		return accented(s, size, mark)
	}
	short := strings.TrimPrefix(name, "text")
	if short == "superscript" {
		return clean.Exponent(before, strings.TrimPrefix(s[size:], "{")), size
	}
	symbol, known := symbols[short]
	switch {
	case !known && !isLetter(name[0]):
		return name, size // \% \& \_ \{
	case !known && strings.HasPrefix(s[size:], "{"):
		return "", size // \emph{...} and the like: the argument is the text
	case !known:
		return name, size
	}
	// The space that ends "\o " or "\it " is not text. After "\alpha " it usually is.
	if len(name) <= 2 && isLetter(name[0]) && strings.HasPrefix(s[size:], " ") && symbol < "α" {
		size++
	}
	return symbol, size
}

// accented reads the letter after an accent: \'e, \'{e}, \c c or \'{\i}.
func accented(s string, size int, mark rune) (string, int) {
	if strings.HasPrefix(s[size:], "{}") {
		return s[1:size], size + len("{}")
	}
	rest := strings.TrimLeft(s[size:], " {")
	if strings.HasPrefix(rest, `\i`) || strings.HasPrefix(rest, `\j`) {
		return rest[1:2] + string(mark), len(s) - len(strings.TrimPrefix(rest[2:], " "))
	}
	letter, n := utf8.DecodeRuneInString(rest)
	if !unicode.IsLetter(letter) {
		return s[1:size], size
	}
	return string([]rune{letter, mark}), len(s) - len(rest) + n
}
