// Package heads is the network above the encoder. From one pass over a passage
// it finds component spans, links between them, and the role of each sentence.
//
// The heads come in several independent sets, the members, whose answers are
// averaged. They share the encoder, which is most of the cost.
//
// Shapes use P for pieces, W for words, S for sentences and C for components.
package heads

import (
	"fmt"

	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
)

// Widths of the layers. They are part of the model format.
const (
	featureSize  = 16 // an embedded position, distance or type
	contextState = 96
	wordSize     = 128
	wordState    = 64
	spanSize     = 192
	spanState    = 96
	pairSize     = 128
	roleState    = 96

	normEps = 1e-5
)

// Tasks says which heads a network has.
type Tasks struct{ Components, Relations, Roles bool }

// Network is the members' heads.
type Network struct {
	Members []*Member
}

// Member is one set of heads. A head is nil if the network lacks it.
type Member struct {
	context    *contextLayer
	components *componentHead
	relations  *relationHead
	roles      *roleHead
}

// New makes heads for hidden states of a width, with the parameters that b gives.
func New(b nn.Builder, width, members int, tasks Tasks) *Network {
	n := new(Network)
	for i := range members {
		b := b.In(fmt.Sprintf("heads.%d", i))
		m := &Member{context: newContextLayer(b.In("context"), width)}
		if tasks.Components {
			m.components = newComponentHead(b.In("components"), width)
		}
		if tasks.Relations {
			m.relations = newRelationHead(b.In("relations"), width)
		}
		if tasks.Roles {
			m.roles = newRoleHead(b.In("roles"), width)
		}
		n.Members = append(n.Members, m)
	}
	return n
}

// pass is one member's work on one passage.
type pass struct {
	*nn.Tape
	*passage.Passage
	dropout float32

	hidden    *nn.Tensor // (P,width)
	sentences *nn.Tensor // (S,width+2*featureSize): each sentence alone, and where it stands
	context   *nn.Tensor // (S,2*contextState): each sentence among the others
}

func (p *pass) drop(x *nn.Tensor) *nn.Tensor { return p.Dropout(x, p.dropout) }

// contextLayer carries information between sentences, which the encoder sees one at a time.
type contextLayer struct {
	norm           *nn.LayerNorm
	fromEnd, tenth *nn.Tensor
	lstm           *nn.RNN
}

func newContextLayer(b nn.Builder, width int) *contextLayer {
	return &contextLayer{
		norm:    b.In("norm").LayerNorm(width, normEps),
		fromEnd: b.In("from_end").Table(8, featureSize),
		tenth:   b.In("tenth").Table(10, featureSize),
		lstm:    b.In("lstm").BiLSTM(width+2*featureSize, contextState),
	}
}

func (c *contextLayer) read(t *nn.Tape, text *passage.Passage, hidden *nn.Tensor, dropout float32) *pass {
	p, n := &pass{Tape: t, Passage: text, dropout: dropout, hidden: hidden}, len(text.Sentences)
	pieces, fromEnd, tenth := make([]nn.Range, n), make([]int, n), make([]int, n)
	for i, s := range text.Sentences {
		pieces[i], fromEnd[i], tenth[i] = s.Pieces, min(n-1-i, c.fromEnd.Rows-1), i*c.tenth.Rows/n
	}
	p.sentences = t.Concat(c.norm.Apply(t, t.Mean(hidden, pieces)), t.Gather(c.fromEnd, fromEnd), t.Gather(c.tenth, tenth))
	p.context = c.lstm.Apply(t, p.drop(p.sentences), []int{n})
	return p
}

// perceptron is two linear layers with a GELU between them.
type perceptron struct{ inner, outer *nn.Linear }

func newPerceptron(b nn.Builder, in, size, out int) perceptron {
	return perceptron{b.In("inner").Linear(in, size), b.In("outer").Linear(size, out)}
}

func (m perceptron) apply(p *pass, x *nn.Tensor) *nn.Tensor {
	return m.outer.Apply(p.Tape, p.drop(p.GELU(m.inner.Apply(p.Tape, p.drop(x)))))
}
