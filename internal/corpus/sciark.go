package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/argmine/argmine/argument"
)

type sciarkAbstract struct {
	Sentences []string `json:"sentences"`
	Labels    []string `json:"labels"` // null, in the main file, decodes as ""
	SDG       any      `json:"sdg"`    // a string or a number
}

var sciarkRoles = map[string]argument.Role{
	"": argument.RoleNone, "none": argument.RoleNone, "neither": argument.RoleNone,
	"evidence": argument.RoleEvidence, "claim": argument.RoleClaim,
}

// isSciARK reports whether data is an object whose first value is an object
// with sentences or labels.
func isSciARK(data []byte) bool {
	dec := json.NewDecoder(bytes.NewReader(data))
	for range 3 { // the brace, the first id, and the brace of its value
		token, err := dec.Token()
		if _, isKey := token.(string); err != nil || !isKey && token != json.Delim('{') {
			return false
		}
	}
	for dec.More() {
		key, err := dec.Token()
		if key == "sentences" || key == "labels" {
			return true
		}
		if err != nil || dec.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	return false
}

// parseSciARK reads the abstracts in the order of the file.
func parseSciARK(path string, data []byte) ([]argument.Document, error) {
	dec := json.NewDecoder(bytes.NewReader(data))
	fail := func(err error) ([]argument.Document, error) {
		line := 1 + bytes.Count(data[:dec.InputOffset()], []byte("\n"))
		return nil, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	const shape = `SciARK JSON is one object that maps each id to {"sentences": [...], "labels": [...]}`
	if _, err := dec.Token(); err != nil {
		return fail(err)
	}
	var docs []argument.Document
	for dec.More() {
		id, err := dec.Token()
		if err != nil {
			return fail(fmt.Errorf("%w; %s", err, shape))
		}
		var abstract sciarkAbstract
		if err := dec.Decode(&abstract); err != nil {
			return fail(fmt.Errorf("abstract %q: %w; %s", id, err, shape))
		}
		doc, err := abstract.document(fmt.Sprint(id))
		if err != nil {
			return fail(fmt.Errorf("abstract %q: %w", id, err))
		}
		docs = append(docs, doc)
	}
	if _, err := dec.Token(); err != nil {
		return fail(errors.New("the file ends early; " + shape))
	}
	if _, err := dec.Token(); !errors.Is(err, io.EOF) {
		return fail(errors.New("more follows the closing brace; " + shape))
	}
	return docs, nil
}

func (a sciarkAbstract) document(id string) (argument.Document, error) {
	if err := checkLabelCount(a.Sentences, a.Labels); err != nil {
		return argument.Document{}, err
	}
	doc := joinSentences(id, a.Sentences)
	if a.SDG != nil {
		doc.Meta = argument.Meta{{Name: "sdg", Value: fmt.Sprint(a.SDG)}}
	}
	for i, label := range a.Labels {
		role, ok := sciarkRoles[strings.ToLower(label)]
		if !ok {
			return doc, fmt.Errorf("sentence %d has the label %q; use CLAIM, EVIDENCE or NONE", i, label)
		}
		doc.Sentences[i].Role = role
	}
	return doc, nil
}

func checkLabelCount(sentences, labels []string) error {
	if len(sentences) == 0 || len(sentences) != len(labels) {
		return fmt.Errorf("%d sentences and %d labels; give at least one sentence, and one label for each", len(sentences), len(labels))
	}
	return nil
}
