// Package sdg ties records to the 169 targets of the Sustainable Development
// Goals by keyterm queries, and writes those queries for search services.
//
// A [Vocabulary] is the built-in one ([Default]) or a user's ([Load]).
package sdg

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Goals is the number of goals, which count from 1.
const Goals = 17

var goalTitles = [Goals]string{
	"No poverty", "Zero hunger", "Good health and well-being", "Quality education", "Gender equality",
	"Clean water and sanitation", "Affordable and clean energy", "Decent work and economic growth",
	"Industry, innovation and infrastructure", "Reduced inequalities", "Sustainable cities and communities",
	"Responsible consumption and production", "Climate action", "Life below water", "Life on land",
	"Peace, justice and strong institutions", "Partnerships for the goals",
}

// GoalTitle returns the short name of a goal, or "" if there is no such goal.
func GoalTitle(goal int) string {
	if goal < 1 || goal > Goals {
		return ""
	}
	return goalTitles[goal-1]
}

// Target is one target and its query.
type Target struct {
	ID    string // such as "3.1" or "3.b"
	Goal  int
	Title string // a few words
	// Lines is the query as written. A record that matches any line has the target.
	Lines []string

	clauses []*node // one for each line
}

// Vocabulary is a set of targets, ready for matching. It is safe for concurrent use.
type Vocabulary struct {
	targets []Target
	id      string
	index   *index
}

func newVocabulary(targets []Target) *Vocabulary {
	slices.SortFunc(targets, func(a, b Target) int { return Compare(a.ID, b.ID) })
	return &Vocabulary{targets: targets, id: fingerprint(targets), index: newIndex(targets)}
}

// ID is a short hash that changes whenever the vocabulary would tag differently.
// Store it beside tags to know when they are stale.
func (v *Vocabulary) ID() string { return v.id }

// Targets returns all targets in the order of [Compare].
func (v *Vocabulary) Targets() []Target { return slices.Clone(v.targets) }

// Target returns the target with exactly this ID.
func (v *Vocabulary) Target(id string) (Target, bool) {
	i, ok := slices.BinarySearchFunc(v.targets, id, func(t Target, id string) int { return Compare(t.ID, id) })
	if !ok {
		return Target{}, false
	}
	return v.targets[i], true
}

// Select returns what a user's choice names: one target for "3.1", or all of a
// goal's for "3". Its error is fit to show.
func (v *Vocabulary) Select(choice string) ([]Target, error) {
	id := strings.TrimLeft(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(choice)), "sdg"), " -0")
	if t, ok := v.Target(id); ok {
		return []Target{t}, nil
	}
	goal, _, dotted := strings.Cut(id, ".")
	var ofGoal []Target
	var ids []string
	for _, t := range v.targets {
		if strconv.Itoa(t.Goal) == goal {
			ofGoal, ids = append(ofGoal, t), append(ids, t.ID)
		}
	}
	switch {
	case ofGoal == nil:
		return nil, fmt.Errorf("the vocabulary has no goal or target %q: give a goal such as 3 or a target such as 3.1, from 'argmine sdg --list'", choice)
	case dotted:
		return nil, fmt.Errorf("the vocabulary has no target %q: goal %s has %s", choice, goal, strings.Join(ids, ", "))
	}
	return ofGoal, nil
}

// Compare orders target IDs as the United Nations does: 8.9, 8.10, 8.a, 10.1.
func Compare(a, b string) int {
	goalA, restA, _ := strings.Cut(a, ".")
	goalB, restB, _ := strings.Cut(b, ".")
	return cmp.Or(comparePart(goalA, goalB), comparePart(restA, restB))
}

func comparePart(a, b string) int {
	rank := func(s string) int {
		if n, err := strconv.Atoi(s); err == nil {
			return n
		}
		return 1 << 30
	}
	return cmp.Or(cmp.Compare(rank(a), rank(b)), strings.Compare(a, b))
}

var idPattern = regexp.MustCompile(`^([1-9]|1[0-7])\.[a-z0-9][a-z0-9-]*$`)

// newTarget checks an ID and parses a query's lines.
func newTarget(id, title string, lines []string, syntax dialect) (Target, error) {
	parts := idPattern.FindStringSubmatch(id)
	if parts == nil {
		return Target{}, fmt.Errorf("%q is not a target: write a goal from 1 to %d, a full stop and a number or lower-case name, such as 3.1", id, Goals)
	}
	if len(lines) == 0 {
		return Target{}, fmt.Errorf("target %s has no query", id)
	}
	t := Target{ID: id, Title: title, Lines: lines}
	t.Goal, _ = strconv.Atoi(parts[1])
	for _, line := range lines {
		clause, err := parse(line, syntax)
		if err != nil {
			return Target{}, fmt.Errorf("target %s, in %.60q: %w", id, line, err)
		}
		t.clauses = append(t.clauses, clause)
	}
	return t, nil
}
