package baseline

import (
	"fmt"
	"io/fs"

	"github.com/argmine/argmine/internal/encoder"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/passage"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/tokenize"
	"github.com/argmine/argmine/internal/weights"
)

// pretrained describes an encoder and its tokenizer.
type pretrained struct {
	Encoder   encoder.Config `json:"encoder"`
	Tokenizer tokenize.Spec  `json:"tokenizer"`
}

// readPretrained reads a Hugging Face folder. For pairs it keeps what reading two texts at once needs.
func readPretrained(fsys fs.FS, pairs bool) (*pretrained, weights.Set, error) {
	spec, err := tokenize.ReadSpec(fsys)
	if err != nil {
		return nil, nil, err
	}
	tokenizer, err := tokenize.New(spec)
	if err != nil {
		return nil, nil, err
	}
	var separator int32
	if pairs {
		_, separator = tokenizer.Bounds()
	}
	config, set, err := encoder.ReadClassifier(fsys, separator)
	return &pretrained{config, spec}, set, err
}

// encoderDropout is BERT's own.
const encoderDropout = 0.1

// transformer is an encoder with its tokenizer.
type transformer struct {
	encoder.Runner
	passage.Builder
	width int
	// doubleSeparator is RoBERTa's way of putting two texts together.
	doubleSeparator bool
}

// newTransformer runs in int8 on quantised weights if they are given, and otherwise on b's.
func newTransformer(p *pretrained, b nn.Builder, quantised weights.Set) (*transformer, error) {
	if err := p.Encoder.Validate(); err != nil {
		return nil, err
	}
	builder, err := (&model.Config{Encoder: p.Encoder, Tokenizer: p.Tokenizer}).Builder()
	if err != nil {
		return nil, err
	}
	tr := &transformer{Builder: builder, width: p.Encoder.Width, doubleSeparator: p.Tokenizer.Kind == "bpe"}
	if quantised == nil {
		e := encoder.New(p.Encoder, b)
		e.Dropout, tr.Runner = encoderDropout, e
	} else if tr.Runner, err = encoder.NewInt8(p.Encoder, quantised); err != nil {
		return nil, fmt.Errorf("the encoder's weights: %w", err)
	}
	return tr, nil
}

// sequences are the encoder's input: several, one after another.
type sequences struct {
	ids     []int32
	lengths []int
}

func (tr *transformer) encode(t *nn.Tape, s sequences) *nn.Tensor {
	return tr.Encode(t, s.ids, s.lengths)
}

// add appends one text, or two, as a sequence of at most limit pieces. The longer text is cut first.
func (tr *transformer) add(s *sequences, limit int, texts ...string) {
	first, last := tr.Tokenizer.Bounds()
	var parts [2][]tokenize.Token
	room := min(limit, tr.Positions) - 1 - len(texts)
	for i, text := range texts {
		parts[i] = tr.Tokenizer.Append(nil, text)
	}
	double := tr.doubleSeparator && len(texts) > 1
	if double {
		room--
	}
	keep := min(len(parts[0]), max(room-len(parts[1]), (room+1)/2))
	parts[0], parts[1] = parts[0][:keep], parts[1][:min(len(parts[1]), room-keep)]

	from := len(s.ids)
	s.ids = append(s.ids, first)
	for i := range texts {
		if i > 0 && double {
			s.ids = append(s.ids, last)
		}
		for _, piece := range parts[i] {
			s.ids = append(s.ids, piece.ID)
		}
		s.ids = append(s.ids, last)
	}
	s.lengths = append(s.lengths, len(s.ids)-from)
}

// wordRows is how the words of some units lie in the rows of a layer.
type wordRows struct {
	lengths []int // of the sequences
	first   []int // each word's first row
	wordOf  []int // each row's word, or -1 for a sequence's bounds
}

// readWords encodes units whole, a run-on sentence in parts.
func (tr *transformer) readWords(t *nn.Tape, units []*unit) (*nn.Tensor, wordRows) {
	var s sequences
	var rows wordRows
	for _, u := range units {
		for _, p := range tr.Build(u.text, []segment.Sentence{{Body: segment.Span{End: len(u.text)}}}) {
			base := len(s.ids)
			s.ids, s.lengths = append(s.ids, p.IDs...), append(s.lengths, p.Lengths()...)
			for range p.IDs {
				rows.wordOf = append(rows.wordOf, -1)
			}
			for _, part := range p.Sentences {
				for w := part.Words.From; w < part.Words.To; w++ {
					pieces := p.PiecesOf(nn.Range{From: w, To: w + 1})
					for i := pieces.From; i < pieces.To; i++ {
						rows.wordOf[base+i] = len(rows.first)
					}
					rows.first = append(rows.first, base+pieces.From)
				}
			}
		}
	}
	rows.lengths = s.lengths
	return tr.encode(t, s), rows
}

// pooler makes one vector of a sequence, as BERT's own classifiers do.
type pooler struct {
	*transformer
	dense     *nn.Linear
	dropout   float32
	maxPieces int
}

func newPooler(p parts) pooler {
	return pooler{p.transformer, p.In(encoder.Pooler).Linear(p.transformer.width, p.transformer.width), p.Dropout, p.MaxPieces}
}

// pool returns a row for each input, which is one text or two.
func (p pooler) pool(t *nn.Tape, inputs [][]string) *nn.Tensor {
	var s sequences
	for _, texts := range inputs {
		p.add(&s, p.maxPieces, texts...)
	}
	return t.Dropout(t.Tanh(p.dense.Apply(t, t.Gather(p.encode(t, s), starts(s.lengths)))), p.dropout)
}
