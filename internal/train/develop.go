package train

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/score"
)

// report is a model's result on the development sets.
type report struct {
	lines    []string
	figures  []float64                  // their mean chooses the epoch
	outcomes map[string][]score.Outcome // by head, for calibration
}

func (r *report) score() (mean float64) {
	for _, f := range r.figures {
		mean += f / float64(len(r.figures))
	}
	return mean
}

// develop scores a model on the development sets, and calibrates its heads there.
func develop(ctx context.Context, s *model.Stored, sets []fit.Corpus, threads int) (*report, error) {
	raw := *s
	raw.Config.Heads = slices.Clone(s.Config.Heads)
	for i := range raw.Config.Heads {
		raw.Config.Heads[i].Calibration = model.Calibration{Slope: 1}
	}
	m, err := model.New(&raw)
	if err != nil {
		return nil, err
	}
	r := &report{outcomes: map[string][]score.Outcome{}}
	for _, set := range sets {
		tasks := fit.TasksOf(set.Dev)
		pred, linked, errs := slices.Clone(set.Dev), slices.Clone(set.Dev), make([]error, len(set.Dev))
		parallel.For(threads, len(pred), func(i int) {
			if pred[i], errs[i] = m.Predict(ctx, set.Dev[i]); errs[i] == nil && tasks.Relations {
				linked[i].Relations, errs[i] = m.Link(ctx, set.Dev[i])
			}
		})
		if err := errors.Join(slices.Compact(errs)...); err != nil {
			return nil, err
		}
		r.add(&set, pred, linked)
	}
	for i, h := range s.Config.Heads {
		if calibration, ok := calibrate(r.outcomes[h.Name]); ok {
			s.Config.Heads[i].Calibration = calibration
		}
	}
	return r, nil
}

// add scores one set. linked has the gold components and predicted links.
func (r *report) add(set *fit.Corpus, pred, linked []argument.Document) {
	var parts []string
	figure := func(name string, value float64) {
		parts, r.figures = append(parts, fmt.Sprintf("%s %.1f", name, value)), append(r.figures, value)
	}
	collect := func(head string, outcomes []score.Outcome) { r.outcomes[head] = append(r.outcomes[head], outcomes...) }
	tasks := fit.TasksOf(set.Dev)
	if tasks.Components {
		s := score.Components(set.Dev, pred)
		figure("token macro F1", s.TokenMacro)
		figure("span F1", s.SpanF1)
		collect(model.Components, score.ComponentOutcomes(set.Dev, pred))
	}
	if tasks.Relations {
		figure("gold-span relation F1", score.Relations(set.Dev, linked).Macro)
		figure("end-to-end micro F1", score.Relations(set.Dev, pred).Micro)
		collect(model.Relations, score.RelationOutcomes(set.Dev, pred))
	}
	if set.Negative {
		parts = append(parts, fmt.Sprintf("%.1f%% of background, objective and method sentences taken for claims", falseClaims(set.Dev, pred)))
	} else if tasks.Roles {
		s := score.Roles(set.Dev, pred)
		figure("claim F1", s.Claim.F1)
		figure("evidence F1", s.Evidence.F1)
		collect(model.Roles, score.RoleOutcomes(set.Dev, pred))
	}
	r.lines = append(r.lines, strings.Join(parts, ", "))
}

// falseClaims returns the percentage of sentences labelled "none" that were given the role of claim.
func falseClaims(gold, pred []argument.Document) float64 {
	var claims, total float64
	for i, doc := range gold {
		for j, s := range doc.Sentences {
			if s.Role == argument.RoleNone {
				if total++; pred[i].Sentences[j].Role == argument.RoleClaim {
					claims++
				}
			}
		}
	}
	return 100 * claims / max(total, 1)
}
