package reproduce

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/internal/corpus/fetch"
	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/model"
)

// Shapes of the encoders that are not yet downloaded. All of the papers' are BERT-base's size.
var (
	baseShape  = encoder.Config{Width: 768, Layers: 12, Intermediate: 3072}
	smallShape = encoder.Config{Width: 384, Layers: 6, Intermediate: 1536}
)

const (
	// efficiency is the share of a lone product's speed that a whole network keeps.
	efficiency = 0.65
	// int8Gain is how much faster an encoder predicts in int8.
	int8Gain = 2
)

// operationsPerSecond times a matrix product on this machine.
func operationsPerSecond(threads int) float64 {
	const n = 384
	m := func() kernel.Matrix { return kernel.Dense(n, n, slices.Repeat([]float32{0.5}, n*n)) }
	a, b, c, fastest := m(), m(), m(), time.Hour
	for range 5 {
		began := time.Now()
		kernel.Mul(c, a, b, false, 1)
		fastest = min(fastest, time.Since(began))
	}
	return efficiency * float64(threads) * 2 * n * n * n / max(fastest, time.Microsecond).Seconds()
}

// sayCost estimates the time that is left of each row, and prints it.
func (s *session) sayCost(plans []*plan) error {
	e := estimator{session: s, counted: map[string]bool{}}
	speed, total := operationsPerSecond(s.Threads), 0.0
	s.Printf("%s", s.table.title)
	if root, err := fetch.Find(s.table.corpus, s.Corpus); err == nil {
		s.Printf("The corpus is %s. Runs are kept in %s, and resume from there.", root, s.Output)
	}
	for _, p := range plans {
		left := 0
		for _, j := range p.jobs {
			if j.scored() {
				continue
			}
			operations, err := e.operations(j, true)
			if err != nil {
				return err
			}
			left, p.seconds = left+1, p.seconds+operations/speed
		}
		switch total += p.seconds; {
		case p.reason != "":
			s.Printf("  %s: not run, because %s", p.id, p.reason)
		case left == 0:
			s.Printf("  %s: done", p.id)
		default:
			s.Printf("  %s: %d of %d models left, %s", p.id, left, len(p.jobs), roughly(p.seconds))
		}
	}
	for _, name := range e.downloads {
		s.Printf("  %s will be downloaded", name)
	}
	s.Printf("In all, %s with --threads %d. This is rough, and frozen features that are already cached make it less.", roughly(total), s.Threads)
	return nil
}

func roughly(seconds float64) string {
	switch {
	case seconds < 60:
		return "under a minute"
	case seconds < 100*60:
		return fmt.Sprintf("about %.0f min", seconds/60)
	}
	return fmt.Sprintf("about %.0f h", seconds/3600)
}

// estimator counts shared work once.
type estimator struct {
	*session
	counted   map[string]bool
	downloads []string
}

func (e *estimator) first(work string) bool {
	defer func() { e.counted[work] = true }()
	return !e.counted[work]
}

func (e *estimator) shape(j *job) encoder.Config {
	dir := hub.Local(j.encoder)
	if shape, err := encoder.ReadShape(os.DirFS(dir)); dir != "" && err == nil {
		return shape
	}
	if j.encoder != "" && !j.trained() && e.first(j.encoder) {
		e.downloads = append(e.downloads, j.encoder)
	}
	if j.encoder == miniLM {
		return smallShape
	}
	return baseShape
}

func (e *estimator) operations(j *job, score bool) (total float64, err error) {
	if j.needs != nil && !j.trained() && !j.needs.trained() && e.first(j.needs.dir) {
		if total, err = e.operations(j.needs, false); err != nil {
			return 0, err
		}
	}
	recipe := j.paper
	if recipe == nil { // argmine's own model costs about what a fine-tuned tagger does
		recipe = &baseline.Recipe{System: "encoder-tagger", Encoder: j.encoder, Precision: model.Int8}
		if j.own != nil {
			recipe.Epochs = j.own.Epochs
		}
	}
	shape, gain := e.shape(j), 1.0
	if recipe.Precision == model.Int8 {
		gain = int8Gain
	}
	for i, path := range j.dataPaths() {
		if i < 2 && j.trained() || i >= 2 && !score || j.paper != nil && j.paper.Epochs == 0 {
			continue
		}
		docs, err := e.load(path)
		if err != nil {
			return 0, err
		}
		work := recipe.Work(docs, shape)
		switch {
		case i == 0:
			total += work.Train
		case i == 1:
			total += work.Predict * work.Epochs / gain
		case recipe.Components != "": // on gold spans, and end to end
			total += 2 * work.Predict / gain
		default:
			total += work.Predict / gain
		}
		fresh := slices.DeleteFunc(slices.Clone(docs), func(d argument.Document) bool { return work.Frozen == 0 || !e.first(j.encoder+d.Text) })
		total += work.Frozen / gain * float64(len(fresh)) / float64(len(docs))
	}
	return total, nil
}
