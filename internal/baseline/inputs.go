package baseline

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/argmine/argmine/internal/kernel"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/internal/nn"
	"github.com/argmine/argmine/internal/tensorfile"
	"github.com/argmine/argmine/internal/vectors"
	"github.com/argmine/argmine/internal/weights"
)

// The kinds of frozen input.
const (
	staticVectors    = "vectors"
	encoderWords     = "encoder-words"
	encoderSentences = "encoder-sentences"
	importedFeatures = "features"
)

// reader is a frozen input. It is safe for concurrent use.
type reader interface {
	width() int
	// read returns a row for each word of the text's units in turn, or for each unit.
	read(x *text) ([]float32, error)
}

// newReader makes an input from its stored form.
func newReader(kind string, file tensorfile.File) (reader, error) {
	switch kind {
	case staticVectors:
		table, err := vectors.FromFile(file)
		return vectorReader{table}, err
	case encoderWords, encoderSentences:
		return newEncoderReader(file, kind == encoderWords)
	case importedFeatures:
		return newFeatureReader(file.Tensors)
	}
	return nil, fmt.Errorf("an input of kind %q is not one that this version of argmine reads", kind)
}

func widthOf(inputs []reader) (width int) {
	for _, input := range inputs {
		width += input.width()
	}
	return width
}

// fill sets the features of each unit, with the inputs side by side.
func fill(x *text, inputs []reader, perWord bool) error {
	parts := make([][]float32, len(inputs))
	for i, input := range inputs {
		var err error
		if parts[i], err = input.read(x); err != nil {
			return fmt.Errorf("text %q: %w", x.doc.ID, err)
		}
	}
	for _, u := range x.units {
		rows := 1
		if perWord {
			rows = len(u.words)
		}
		u.features = make([]float32, 0, rows*widthOf(inputs))
		for range rows {
			for i, input := range inputs {
				u.features, parts[i] = append(u.features, parts[i][:input.width()]...), parts[i][input.width():]
			}
		}
	}
	return nil
}

type vectorReader struct{ table *vectors.Table }

func (r vectorReader) width() int { return r.table.Width() }

func (r vectorReader) read(x *text) (rows []float32, _ error) {
	row := make([]float32, r.width())
	for _, u := range x.units {
		for i := range u.words {
			r.table.Lookup(row, u.word(i))
			rows = append(rows, row...)
		}
	}
	return rows, nil
}

// encoderReader gives a frozen encoder's last layer: at each word's first piece, or at each sentence's.
type encoderReader struct {
	*transformer
	perWord bool
}

// The metadata of a stored encoder.
const pretrainedKey, precisionKey = "pretrained", "precision"

func encoderFile(p *pretrained, set weights.Set, precision string) (tensorfile.File, error) {
	if precision == model.Int8 {
		set = set.Quantized()
	}
	described, err := json.Marshal(p)
	return tensorfile.File{Tensors: set, Meta: map[string]string{pretrainedKey: string(described), precisionKey: precision}}, err
}

func newEncoderReader(file tensorfile.File, perWord bool) (reader, error) {
	var p pretrained
	if err := json.Unmarshal([]byte(file.Meta[pretrainedKey]), &p); err != nil {
		return nil, errors.New("not a stored encoder")
	}
	set := weights.Set(file.Tensors)
	b := nn.Load(set.Float)
	if file.Meta[precisionKey] != model.Int8 {
		set = nil
	}
	tr, err := newTransformer(&p, b, set)
	if err == nil {
		_, err = b.Params()
	}
	return encoderReader{tr, perWord}, err
}

func (r encoderReader) width() int { return r.transformer.width }

func (r encoderReader) read(x *text) (features []float32, _ error) {
	t := tapes.Get().(*nn.Tape)
	defer tapes.Put(t)
	t.Reset()
	inGroups(t, x.units, func(units []*unit) {
		if r.perWord {
			hidden, rows := r.readWords(t, units)
			features = append(features, t.Gather(hidden, rows.first).Data...)
			return
		}
		var s sequences
		for _, u := range units {
			r.add(&s, r.Positions, u.text)
		}
		features = append(features, t.Gather(r.encode(t, s), starts(s.lengths)).Data...)
	})
	return features, nil
}

// featureReader gives features that another program made, on tokens of its own.
// A text's are named by its SHA-256, and their offsets in code points by that and ".spans".
type featureReader struct {
	tensors map[string]tensorfile.Tensor
	cols    int
}

const spansSuffix = ".spans"

func newFeatureReader(tensors map[string]tensorfile.Tensor) (reader, error) {
	r := featureReader{tensors: tensors}
	for name, t := range tensors {
		if len(name) != 2*sha256.Size {
			continue
		}
		spans := tensors[name+spansSuffix]
		if len(t.Shape) != 2 || t.I8 != nil || t.Shape[1] < 1 || r.cols != 0 && t.Shape[1] != r.cols {
			return nil, fmt.Errorf("tensor %s has shape %v: every text needs a matrix of floats, all equally wide", name, t.Shape)
		}
		if !slices.Equal(spans.Shape, []int{t.Shape[0], 2}) || spans.I8 != nil {
			return nil, fmt.Errorf("tensor %s%s must hold the start and end of each of %d tokens, as float32", name, spansSuffix, t.Shape[0])
		}
		if _, err := weights.Set(tensors).Float(name, t.Shape[0], t.Shape[1]); err != nil {
			return nil, err
		}
		r.cols = t.Shape[1]
	}
	if r.cols == 0 {
		return nil, errors.New("no tensor is named by a text's SHA-256: see docs/baselines.md")
	}
	return r, nil
}

func (r featureReader) width() int { return r.cols }

// read gives a word the mean of the tokens that overlap it, or zeros.
func (r featureReader) read(x *text) (rows []float32, _ error) {
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(x.doc.Text)))
	tokens, ok := r.tensors[name]
	if !ok && len(x.units) > 0 {
		return nil, fmt.Errorf("no features were imported for this text (SHA-256 %s): docs/baselines.md says how to add them", name)
	}
	spans := r.tensors[name+spansSuffix].F32
	for _, u := range x.units {
		for _, w := range u.words {
			start, end := float32(x.index.Point(u.span.Start+w.Start)), float32(x.index.Point(u.span.Start+w.End))
			sum, count := make([]float32, r.cols), float32(0)
			for i := range len(spans) / 2 {
				if spans[2*i] < end && start < spans[2*i+1] {
					kernel.Axpy(sum, 1, tokens.F32[i*r.cols:])
					count++
				}
			}
			for _, v := range sum {
				rows = append(rows, v/max(count, 1))
			}
		}
	}
	return rows, nil
}
