package train

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/heads"
	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/parallel"
	"github.com/argmine/argmine/internal/weights"
)

// network is a model in training.
type network struct {
	recipe    *Recipe
	encoder   *encoder.Encoder
	heads     *heads.Network
	params    []*nn.Param
	optimiser nn.Optimiser
	// averages, if the recipe asks for them, trail the weights of each slot.
	averages [][]float32

	tape        nn.Tape
	memberTapes []nn.Tape
}

// newNetwork takes each weight from start if it is there; new heads are random.
func newNetwork(c model.Config, start weights.Set, r *Recipe, threads int) (*network, error) {
	stored, fresh := nn.Load(start.Float), nn.Random(r.Seed)
	n := &network{
		recipe:      r,
		encoder:     encoder.New(c.Encoder, stored),
		heads:       heads.New(fresh, c.Encoder.Width, c.Members, c.Tasks()),
		optimiser:   nn.Optimiser{Decay: r.WeightDecay, Clip: r.Clip},
		tape:        nn.Tape{Threads: threads},
		memberTapes: make([]nn.Tape, c.Members),
	}
	n.encoder.Dropout = r.Dropout.Encoder
	encoderParams, err := stored.Params()
	if err != nil {
		return nil, err
	}
	for _, p := range encoderParams {
		depth := encoder.Depth(p.Name)
		switch {
		case depth == 0:
			n.add(p, r.Rates.Embeddings)
		case depth <= r.FrozenLayers:
			n.add(p, 0)
		default:
			n.add(p, r.Rates.Encoder*math.Pow(r.Rates.LayerDecay, float64(c.Encoder.Layers-depth)))
		}
	}
	headParams, _ := fresh.Params()
	for _, p := range headParams {
		if _, ok := start[p.Name]; ok {
			if p.Data, err = start.Float(p.Name, p.Rows, p.Cols); err != nil {
				return nil, err
			}
		}
		if strings.HasSuffix(p.Name, ".transitions") {
			n.add(p, r.Rates.Transitions)
		} else {
			n.add(p, r.Rates.Heads)
		}
	}
	return n, nil
}

func (n *network) add(p *nn.Param, rate float64) {
	n.params = append(n.params, p)
	if rate == 0 {
		return
	}
	p.Data = slices.Clone(p.Data) // it may lie in a file's buffer
	n.optimiser.Add(p, rate)
	if n.recipe.Average > 0 {
		n.averages = append(n.averages, slices.Clone(p.Data))
	}
}

// step trains on a batch at factor times the peak rates. It returns the mean
// loss of a text and the number of pieces encoded.
func (n *network) step(batch []item, factor float64) (loss float64, pieces int) {
	rng := rand.New(rand.NewPCG(n.recipe.Seed, uint64(1+n.optimiser.Steps)))
	var ids []int32
	var lengths []int
	views, rows := make([][]heads.Example, len(batch)), make([][]int, len(batch))
	for i, it := range batch {
		views[i] = it.draw(rng, n.recipe.Dropout)
		lengths = append(lengths, views[i][0].Lengths()...)
		for _, id := range views[i][0].IDs {
			if rng.Float32() < n.recipe.Dropout.Pieces {
				id = -1
			}
			rows[i], ids = append(rows[i], len(ids)), append(ids, id)
		}
	}
	n.tape.Train(rng.Uint64())
	hidden := n.encoder.Encode(&n.tape, ids, lengths)

	// Members share no parameter, so each runs forwards and backwards on its own tape.
	members := n.heads.Members
	losses, inputs := make([]float64, len(members)), make([]*nn.Tensor, len(members))
	for m := range members {
		n.memberTapes[m].Threads = n.tape.Threads / len(members)
		n.memberTapes[m].Train(rng.Uint64())
	}
	parallel.For(n.tape.Threads, len(members), func(m int) {
		t := &n.memberTapes[m]
		inputs[m] = t.Borrow(hidden)
		for i := range batch {
			text := t.Gather(inputs[m], rows[i])
			for _, e := range views[i] {
				e.Weight /= float32(len(batch) * len(members))
				losses[m] += members[m].Loss(t, text, e, n.recipe.objective())
			}
		}
		t.Backward()
	})
	for m := range members {
		n.tape.Collect(hidden, inputs[m])
		loss += losses[m]
	}
	n.tape.Backward()
	n.optimiser.Step(factor, n.tape.Threads)
	return loss, len(ids)
}

// trail moves the averages a share of the way to the weights.
func (n *network) trail(share float32) {
	parallel.For(n.tape.Threads, len(n.averages), func(i int) {
		kernel.Axpy(n.averages[i], -share, n.averages[i])
		kernel.Axpy(n.averages[i], share, n.optimiser.Slots[i].Data)
	})
}

// weights returns the weights to evaluate and keep. They last until the next step.
func (n *network) weights(precision string) weights.Set {
	set := weights.Set{}
	for _, p := range n.params {
		set.Put(p.Name, p.Rows, p.Cols, p.Data)
	}
	for i, average := range n.averages {
		p := n.optimiser.Slots[i]
		set.Put(p.Name, p.Rows, p.Cols, average)
	}
	if precision == model.Int8 {
		return set.Quantized()
	}
	return set
}
