package score

import (
	"slices"

	"github.com/argmine/argmine/argument"
)

// The classes of an ordered pair of components, as indexes of a [Confusion].
const (
	NoLink = iota
	Support
	Attack
	Unmatched // the other side lacks one of the link's ends
)

// LinkLabels names the classes of [RelationCounts.Pairs].
var LinkLabels = []string{"none", "support", "attack", "unmatched"}

// RelationCounts is the record of the links in some texts.
type RelationCounts struct {
	// Pairs counts every ordered pair of matched components. A link with an
	// unmatched end is counted against the class "unmatched", which is not scored.
	Pairs Confusion
}

// RelationScores are F1 figures for links.
type RelationScores struct {
	Macro                 float64 // over support, attack and none
	Micro                 float64 // over support and attack
	Support, Attack, None float64
}

// Relations scores the predicted links of all texts together, end to end. When
// pred has gold's components, that is the gold-span figure.
func Relations(gold, pred []argument.Document) RelationScores {
	var total RelationCounts
	eachPair(gold, pred, func(gold, pred *argument.Document) {
		counts := CountRelations(gold, pred)
		total.Add(&counts)
	})
	return total.Scores()
}

// Link is an ordered pair of components that the gold labels or the prediction link.
type Link struct {
	Gold, Pred *argument.Relation // nil on the side that has no such link
	Matched    bool               // whether both ends are components on both sides
}

// Right reports whether both sides have the link, with one type.
func (l Link) Right() bool { return l.Gold != nil && l.Pred != nil && l.Gold.Type == l.Pred.Type }

// Links sets the links of one text side by side: the predicted ones in their
// order, then the gold ones that were not predicted. Of several links for one
// pair, the last counts.
func Links(gold, pred *argument.Document) []Link { return pairLinks(gold, pred, Match(gold, pred)) }

func pairLinks(gold, pred *argument.Document, match []int) []Link {
	goldOrder, goldLinks := linksByPair(gold)
	predOrder, predLinks := linksByPair(pred)
	var links []Link
	for _, ends := range predOrder {
		link := Link{Pred: predLinks[ends], Matched: match[ends[0]] >= 0 && match[ends[1]] >= 0}
		if link.Matched {
			goldEnds := [2]int{match[ends[0]], match[ends[1]]}
			link.Gold = goldLinks[goldEnds]
			delete(goldLinks, goldEnds)
		}
		links = append(links, link)
	}
	for _, ends := range goldOrder {
		if missed := goldLinks[ends]; missed != nil {
			links = append(links, Link{Gold: missed, Matched: slices.Contains(match, ends[0]) && slices.Contains(match, ends[1])})
		}
	}
	return links
}

// linksByPair keys the links that join two components by the indexes of their ends.
func linksByPair(doc *argument.Document) (order [][2]int, links map[[2]int]*argument.Relation) {
	index := make(map[string]int, len(doc.Components))
	for i, c := range doc.Components {
		index[c.ID] = i
	}
	links = make(map[[2]int]*argument.Relation, len(doc.Relations))
	for i, r := range doc.Relations {
		source, hasSource := index[r.Source]
		target, hasTarget := index[r.Target]
		if ends := [2]int{source, target}; hasSource && hasTarget && source != target {
			if links[ends] == nil {
				order = append(order, ends)
			}
			links[ends] = &doc.Relations[i]
		}
	}
	return order, links
}

// CountRelations compares the links of one text.
func CountRelations(gold, pred *argument.Document) RelationCounts {
	match := Match(gold, pred)
	matched := 0
	for _, g := range match {
		if g >= 0 {
			matched++
		}
	}
	var c RelationCounts
	c.Pairs[NoLink][NoLink] = matched * (matched - 1)
	for _, link := range pairLinks(gold, pred, match) {
		c.Pairs[link.class(link.Gold)][link.class(link.Pred)]++
		if link.Matched {
			c.Pairs[NoLink][NoLink]--
		}
	}
	return c
}

func (l Link) class(side *argument.Relation) int {
	switch {
	case side == nil && l.Matched:
		return NoLink
	case side == nil:
		return Unmatched
	case side.Type == argument.Attack:
		return Attack
	}
	return Support
}

// LastLinks keeps only the last link of each source, as the relation files of
// Mayer et al. (2020) do.
func LastLinks(relations []argument.Relation) []argument.Relation {
	last := map[string]int{}
	for i, r := range relations {
		last[r.Source] = i
	}
	kept := make([]argument.Relation, 0, len(last))
	for i, r := range relations {
		if last[r.Source] == i {
			kept = append(kept, r)
		}
	}
	return kept
}

// Add adds o to c.
func (c *RelationCounts) Add(o *RelationCounts) { c.Pairs.Add(&o.Pairs) }

// Scores returns the figures.
func (c *RelationCounts) Scores() RelationScores {
	n, s, a := c.Pairs.Class(NoLink), c.Pairs.Class(Support), c.Pairs.Class(Attack)
	return RelationScores{Macro: macro(n, s, a), Micro: s.Plus(a).F1(), Support: s.F1(), Attack: a.F1(), None: n.F1()}
}
