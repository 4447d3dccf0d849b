package sdg

import (
	"fmt"
	"strings"
	"sync"

	"github.com/argmine/argmine/argument"
)

// Tally counts records by goal. It is safe for concurrent use.
type Tally struct {
	mu              sync.Mutex
	records, tagged int
	byGoal          [Goals + 1]int
}

// Add counts a record that [Vocabulary.Tag] returned.
func (t *Tally) Add(doc *argument.Document) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.records++
	t.tagged += min(len(doc.SDG), 1)
	for i, tag := range doc.SDG {
		if i == 0 || tag.Goal != doc.SDG[i-1].Goal {
			t.byGoal[tag.Goal]++
		}
	}
}

// String returns a sentence on the counts, or "" if there was no record.
func (t *Tally) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.records == 0 {
		return ""
	}
	var goals []string
	for goal, n := range t.byGoal {
		if n > 0 {
			goals = append(goals, fmt.Sprintf("%d for goal %d", n, goal))
		}
	}
	sentence := fmt.Sprintf("Records with an SDG target: %d of %d", t.tagged, t.records)
	if goals != nil {
		sentence += " (" + strings.Join(goals, ", ") + ")"
	}
	return sentence + "."
}
