// Package annotation follows texts through annotation: it shares them out as a
// brat project, reads the annotators' copies back, lines their labels up as
// ratings, and merges them into gold labels.
package annotation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/argmine/argmine/argument"
)

// The schemes of annotation.
const (
	// Spans is AbstRCT's: every claim and result as a span, with links.
	Spans = "spans"
	// Sentences is SciARK's: the sentences of the main claim and its key evidence.
	Sentences = "sentences"
)

// The files of a project, beside a folder for each annotator.
const (
	manifestFile   = "project.json"
	recordsFile    = "abstracts.jsonl"
	assignmentFile = "assignment.csv"
)

const manifestSchema = 1

// manifest is what a project remembers of how it was made.
type manifest struct {
	Schema     int      `json:"schema"`
	Scheme     string   `json:"scheme"`
	Annotators []string `json:"annotators"`
	Overlap    int      `json:"overlap"`
	Seed       uint64   `json:"seed"`
	Group      string   `json:"group,omitempty"`
	Model      string   `json:"model,omitempty"`
}

// project is a manifest and the records, with any labels that annotators were given.
type project struct {
	manifest
	dir     string
	records []argument.Document
}

// IsProject reports whether dir was made by [Plan.Write].
func IsProject(dir string) bool { return exists(filepath.Join(dir, manifestFile)) }

// ProjectFiles returns the files that dir has if it is a project.
func ProjectFiles(dir string) []string {
	return []string{filepath.Join(dir, manifestFile), filepath.Join(dir, recordsFile), filepath.Join(dir, assignmentFile)}
}

// findProject reads the project that path is, or is an annotator's folder of. It returns nil if there is none.
func findProject(path string) (*project, error) {
	p := &project{dir: path}
	if !IsProject(p.dir) {
		p.dir = filepath.Join(path, "..")
	}
	file := filepath.Join(p.dir, manifestFile)
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, nil // folders need not be part of a project
	}
	if err := json.Unmarshal(data, &p.manifest); err != nil {
		return nil, fmt.Errorf("%s: %w; restore it, or remove it to read the folders alone", file, err)
	}
	switch {
	case p.Schema > manifestSchema:
		return nil, fmt.Errorf("%s has version %d, and this version of argmine reads up to %d: upgrade argmine", file, p.Schema, manifestSchema)
	case p.Scheme != Spans && p.Scheme != Sentences: // another program's file
		return nil, nil
	}
	records, err := os.Open(filepath.Join(p.dir, recordsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err != nil {
		return nil, err
	}
	defer records.Close()
	for doc, err := range argument.ReadLines(records) {
		if err != nil {
			return nil, fmt.Errorf("%s: %w", records.Name(), err)
		}
		p.records = append(p.records, doc)
	}
	return p, nil
}

// bratConfig offers annotators only the labels and links that a scheme allows.
var bratConfig = map[string]string{
	Spans: `[entities]
Premise
Claim
MajorClaim

[relations]
Support	Arg1:Premise, Arg2:Premise|Claim|MajorClaim
Support	Arg1:Claim|MajorClaim, Arg2:Claim|MajorClaim
Attack	Arg1:Premise, Arg2:Premise|Claim|MajorClaim
Attack	Arg1:Claim|MajorClaim, Arg2:Claim|MajorClaim

[events]

[attributes]
`,
	Sentences: `[entities]
Premise
Claim

[relations]

[events]

[attributes]
`,
}

// bratLooks shows brat's customary "Premise" under the name that the docs use.
const bratLooks = `[labels]
Premise | Evidence
MajorClaim | Major claim

[drawing]
Premise	bgColor:#9cc9f5
Claim	bgColor:#ffd67a
MajorClaim	bgColor:#f5a742
Support	color:#1a7f37
Attack	color:#b3261e
`
