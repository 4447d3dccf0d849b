package nn

import (
	"hash/fnv"
	"math/rand/v2"

	"github.com/argmine/argmine/internal/kernel"
)

// Param is a tensor of weights. It takes part in training once an optimiser has it.
type Param struct {
	Tensor
	Name string
	// Statistic marks what a layer keeps up to date itself, and no optimiser may have.
	Statistic bool
}

// Source gives stored weights by name, or an error if none have that shape.
type Source func(name string, rows, cols int) ([]float32, error)

// Int8Source gives a linear layer that is stored in int8, or nil if it is not.
type Int8Source func(layer string, in, out int) (*kernel.Int8Weights, error)

// Builder makes the parameters of layers, at random or from stored weights.
// After an error it makes empty ones, so that a caller checks once, at the end.
type Builder struct {
	prefix string
	*built
}

type built struct {
	source Source
	int8   Int8Source
	seed   uint64
	params []*Param
	err    error
}

// Load returns a builder that reads parameters from source.
func Load(source Source) Builder { return Builder{built: &built{source: source}} }

// WithInt8 makes the linear layers that source has run in int8. They cannot be trained.
func (b Builder) WithInt8(source Int8Source) Builder {
	b.int8 = source
	return b
}

// Random returns a builder that draws each parameter from seed and its name.
func Random(seed uint64) Builder { return Builder{built: &built{seed: seed}} }

// In returns a builder for the parameters under name.
func (b Builder) In(name string) Builder { return Builder{b.prefix + name + ".", b.built} }

// Params returns all parameters made so far, in order, or the first error.
func (b Builder) Params() ([]*Param, error) { return b.params, b.err }

// param makes a parameter. A random one is uniform on centre ± spread.
func (b Builder) param(name string, rows, cols int, centre, spread float32) *Param {
	p := &Param{Tensor: Tensor{Rows: rows, Cols: cols}, Name: b.prefix + name}
	switch {
	case b.err != nil:
	case b.source != nil:
		p.Data, b.err = b.source(p.Name, rows, cols)
	default:
		h := fnv.New64a()
		h.Write([]byte(p.Name))
		rng := rand.New(rand.NewPCG(b.seed, h.Sum64()))
		p.Data = make([]float32, rows*cols)
		for i := range p.Data {
			p.Data[i] = centre + spread*(2*rng.Float32()-1)
		}
	}
	b.params = append(b.params, p)
	return p
}

// Table makes an embedding table, to be read with [Tape.Gather].
func (b Builder) Table(rows, cols int) *Tensor { return &b.param("weight", rows, cols, 0, 1).Tensor }
