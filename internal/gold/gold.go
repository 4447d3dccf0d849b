// Package gold chooses one label for each item of a study, by majority vote or
// by MACE, and reports where the choice was close.
package gold

import (
	"errors"
	"maps"
	"slices"

	"github.com/argmine/argmine/agreement"
	"github.com/argmine/argmine/internal/ratings"
)

// The methods of choosing.
const (
	Vote = "vote"
	MACE = "mace"
)

// Judge decides layers, and remembers how.
type Judge struct {
	Method string
	Seed   uint64

	verdicts []*verdict
}

// verdict is both methods' decisions on one layer.
type verdict struct {
	layer      *ratings.Layer
	vote, mace []agreement.Decision // mace is nil if undefined has the reason
	competence map[string]float64
	undefined  string
	labels     []string
}

// Decide chooses the label of each item, and weighs the annotators: equally
// for the vote, and by competence for MACE. Where MACE is undefined, the vote
// stands. A tied vote goes to MACE's label if that is among the tied; a tie that
// is left goes to the label that is most frequent in the layer.
func (j *Judge) Decide(layer *ratings.Layer) (labels map[string]string, weight func(annotator string) float64) {
	v := &verdict{layer: layer, vote: layer.Table.Vote()}
	consensus, err := layer.Table.MACE(j.Seed)
	if reason, ok := errors.AsType[agreement.Undefined](err); ok {
		v.undefined = string(reason)
	}
	v.mace, v.competence = consensus.Decisions, consensus.Competence
	byMACE := j.Method == MACE && v.mace != nil

	frequency := layer.Table.Labels()
	labels, v.labels = make(map[string]string, len(v.vote)), make([]string, len(v.vote))
	for i, d := range v.vote {
		if byMACE || v.mace != nil && slices.Contains(d.Tied, v.mace[i].Label) {
			d = v.mace[i]
		}
		if d.Tied != nil {
			d.Label = slices.MaxFunc(d.Tied, func(a, b string) int { return frequency[a] - frequency[b] })
		}
		labels[d.Item], v.labels[i] = d.Label, d.Label
	}
	j.verdicts = append(j.verdicts, v)
	return labels, func(annotator string) float64 {
		if byMACE {
			return v.competence[annotator]
		}
		return 1
	}
}

// differs reports whether a clear vote and MACE chose different labels for an item.
func (v *verdict) differs(i int) bool {
	return v.mace != nil && v.vote[i].Tied == nil && v.mace[i].Label != v.vote[i].Label
}

func (v *verdict) annotators() []string {
	return slices.SortedFunc(maps.Keys(v.competence), ratings.CompareNames)
}
