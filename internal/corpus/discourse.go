package corpus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/argmine/argmine/argument"
)

// Discourse is an abstract whose sentences are labelled by their purpose.
type Discourse struct {
	Doc argument.Document // with Sentences, and no roles
	// Labels has one for each sentence: background, objective, method, result or other.
	Labels []string
}

type discourseRecord struct {
	Sentences []string `json:"sentences"`
	Labels    []string `json:"labels"`
}

// IsDiscourse reports whether path is a file for [LoadDiscourse], by its first record.
func IsDiscourse(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			return isDiscourse(line)
		}
	}
	return false
}

func isDiscourse(data []byte) bool {
	var first discourseRecord
	err := json.NewDecoder(bytes.NewReader(data)).Decode(&first)
	return err == nil && first.Sentences != nil && first.Labels != nil
}

// LoadDiscourse reads CSAbstruct's JSON Lines. The ids in those files repeat,
// so a document is named by its file and line.
func LoadDiscourse(path string) ([]Discourse, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	var abstracts []Discourse
	for i, line := range bytes.Split(data, []byte("\n")) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		record, err := parseDiscourse(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		id := fmt.Sprintf("%s:%d", filepath.Base(path), i+1)
		abstracts = append(abstracts, Discourse{joinSentences(id, record.Sentences), record.Labels})
	}
	if len(abstracts) == 0 {
		return nil, fmt.Errorf("%s: no abstracts found; give a CSAbstruct file", path)
	}
	return abstracts, nil
}

func parseDiscourse(line []byte) (discourseRecord, error) {
	var record discourseRecord
	if err := json.Unmarshal(line, &record); err != nil {
		return record, fmt.Errorf(`%w; each line must be {"sentences": [...], "labels": [...]}`, err)
	}
	for i, label := range record.Labels {
		switch record.Labels[i] = strings.ToLower(label); record.Labels[i] {
		case "background", "objective", "method", "result", "other":
		default:
			return record, fmt.Errorf("sentence %d has the label %q; use background, objective, method, result or other", i, label)
		}
	}
	return record, checkLabelCount(record.Sentences, record.Labels)
}
