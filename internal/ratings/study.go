// Package ratings holds the labels of an annotation study, whatever they were
// read from, and reads them from tables: long, wide, counts or a cross table.
package ratings

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argmine/argmine/agreement"
)

// Study is everything that some annotators labelled.
type Study struct {
	// Layers is never empty. The first gives the headline figures.
	Layers []*Layer
	// GroupBy names what the items' groups are, or is empty.
	GroupBy string
	// Read says how the input was understood.
	Read []string
	// Warnings say what was repaired or left out.
	Warnings []string
	// Faults are input that could not be read. The study holds all the rest.
	Faults []error
}

// The names of layers.
const (
	Labels    = "labels" // whatever a table's items are
	Sentences = "sentences"
	Tokens    = "tokens"
	Relations = "relations"
)

// Layer is the ratings of one kind of item.
type Layer struct {
	Name string
	// About says what the items are, if the name does not.
	About string
	// Columns names the parts of an item's [Key].
	Columns []string
	Table   *agreement.Table
	// Groups has the table of each group, if items have groups.
	Groups map[string]*agreement.Table
	// Items need not describe every item.
	Items map[string]Item
	// Disputes, if set, has the items to show in place of this layer's own.
	Disputes *Layer
	// Overlap has figures that need no count of what nobody marked.
	Overlap []Overlap
	// Nameless marks items that only a cross table's counts stand for.
	Nameless bool

	ratings []agreement.Rating
	counted map[string][]Vote // in place of ratings, for a table of counts
}

// Item describes a rated item.
type Item struct {
	Name        string // if its key is not its name
	Text, Group string
}

// Overlap is an F1 between annotators, from 0 to 1, over all their pairs.
type Overlap struct {
	Key, Name string
	F1        float64
}

// keySeparator is the unit separator, which names do not hold.
const keySeparator = "\x1f"

// Key names an item by its parts, such as a document and a sentence.
func Key(parts ...string) string { return strings.Join(parts, keySeparator) }

// Parts returns the parts of an item's name, one for each of the layer's Columns.
func (l *Layer) Parts(item string) []string {
	return strings.Split(cmp.Or(l.Items[item].Name, item), keySeparator)
}

// Title returns an item's name for people.
func (l *Layer) Title(item string) string { return strings.Join(l.Parts(item), " / ") }

// NewLayer returns the layer of some ratings, which it keeps.
func NewLayer(name string, columns []string, ratings []agreement.Rating, items map[string]Item) (*Layer, error) {
	l := &Layer{Name: name, Columns: columns, Items: items, ratings: ratings, Groups: map[string]*agreement.Table{}}
	var err error
	if l.Table, err = agreement.New(ratings); err != nil {
		return nil, err
	}
	groups := map[string][]agreement.Rating{}
	for _, r := range ratings {
		if group := items[r.Item].Group; group != "" {
			groups[group] = append(groups[group], r)
		}
	}
	for group, members := range groups {
		if l.Groups[group], err = agreement.New(members); err != nil {
			return nil, err
		}
	}
	return l, nil
}

// Vote is the annotators who gave an item one label.
type Vote struct {
	Label      string   `json:"label"`
	Count      int      `json:"count"`
	Annotators []string `json:"annotators,omitempty"`
}

// Votes returns the votes on some items, most first.
func (l *Layer) Votes(items []string) map[string][]Vote {
	votes := make(map[string][]Vote, len(items))
	for _, item := range items {
		votes[item] = slices.Clone(l.counted[item])
	}
	for _, r := range l.ratings {
		all, wanted := votes[r.Item]
		if !wanted {
			continue
		}
		i := slices.IndexFunc(all, func(v Vote) bool { return v.Label == r.Label })
		if i < 0 {
			i, all = len(all), append(all, Vote{Label: r.Label})
		}
		all[i].Count++
		all[i].Annotators = append(all[i].Annotators, r.Annotator)
		votes[r.Item] = all
	}
	for _, all := range votes {
		slices.SortFunc(all, func(a, b Vote) int { return cmp.Or(b.Count-a.Count, CompareNames(a.Label, b.Label)) })
	}
	return votes
}

// SpellVotes writes votes on one line, such as "claim (A, B); none (C)".
func SpellVotes(votes []Vote) string {
	const mostNames = 6
	parts := make([]string, len(votes))
	for i, v := range votes {
		who := strings.Join(v.Annotators, ", ")
		if who == "" || v.Count > mostNames {
			who = fmt.Sprint("×", v.Count)
		}
		parts[i] = v.Label + " (" + who + ")"
	}
	return strings.Join(parts, "; ")
}

// CompareNames orders names so that "SDG 5" comes before "SDG 13".
func CompareNames(a, b string) int {
	split := func(s string) (string, int) {
		stem := strings.TrimRight(s, "0123456789")
		n, _ := strconv.Atoi(s[len(stem):])
		return stem, n
	}
	stemA, numberA := split(a)
	stemB, numberB := split(b)
	return cmp.Or(strings.Compare(stemA, stemB), cmp.Compare(numberA, numberB), strings.Compare(a, b))
}

// Complaints returns the faults and then the warnings. It is never nil.
func (s *Study) Complaints() []string {
	all := []string{}
	for _, fault := range s.Faults {
		all = append(all, fault.Error())
	}
	return append(all, s.Warnings...)
}
