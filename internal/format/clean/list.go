package clean

import (
	"strings"
	"unicode"
)

// List splits a value that holds several, at semicolons, bars or line ends or,
// if it has none of these, at commas.
func List(s string) []string {
	if s = StripMarkup(s); strings.ContainsAny(s, ";|\n") {
		return Split(s, ";|\n")
	}
	return Split(s, ",")
}

// Split returns the tidied, non-empty items between any of the ASCII separators.
func Split(s, separators string) []string {
	var items []string
	for s != "" {
		end := strings.IndexAny(s, separators)
		if end < 0 {
			end = len(s)
		}
		if item := Spaces(s[:end]); item != "" {
			items = append(items, item)
		}
		s = s[min(end+1, len(s)):]
	}
	return items
}

// Authors splits a list of names. A comma separates two only where it cannot be
// the comma of "Moss, Ann".
func Authors(s string) []string {
	s = strings.ReplaceAll(Line(s), " and ", ";")
	if strings.ContainsAny(s, ";|") {
		return Split(s, ";|")
	}
	pieces := Split(s, ",")
	if len(pieces) == 2 && !strings.Contains(pieces[0], " ") {
		return []string{s}
	}
	var names []string
	for _, piece := range pieces {
		if len(names) > 0 && (isInitials(piece) || strings.TrimSuffix(piece, ".") == "Jr") {
			names[len(names)-1] += ", " + piece
		} else {
			names = append(names, piece)
		}
	}
	return names
}

// isInitials reports whether s is like "AB" or "A.-B.".
func isInitials(s string) bool {
	letters := 0
	for _, r := range s {
		if unicode.IsUpper(r) {
			letters++
		} else if !strings.ContainsRune(". -", r) {
			return false
		}
	}
	return letters > 0 && (letters <= 3 || strings.Contains(s, "."))
}

// Name joins the parts of a name as "Family, Given".
func Name(family, given string) string {
	if family, given = Spaces(family), Spaces(given); family == "" || given == "" {
		return family + given
	}
	return family + ", " + given
}

// Surname returns the family name in "Moss, Ann", "Moss AB" or "Ann Moss".
func Surname(name string) string {
	if family, _, ok := strings.Cut(name, ","); ok {
		return family
	}
	words := strings.Fields(name)
	n := len(words)
	for n > 1 && isInitials(words[n-1]) {
		n--
	}
	if n < len(words) || n < 2 || n > 4 { // more words make a group's name
		return strings.Join(words[:n], " ")
	}
	for n > 2 && strings.ToLower(words[n-2]) == words[n-2] { // "van", "de"
		n--
	}
	return strings.Join(words[n-1:], " ")
}
