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
	err = eachLine(path, data, func(line int, record discourseRecord) error {
		if err := checkLabelCount(record.Sentences, record.Labels); err != nil {
			return err
		}
		for i, label := range record.Labels {
			switch record.Labels[i] = strings.ToLower(label); record.Labels[i] {
			case "background", "objective", "method", "result", "other":
			default:
				return fmt.Errorf("sentence %d has the label %q; use background, objective, method, result or other", i, label)
			}
		}
		id := fmt.Sprintf("%s:%d", filepath.Base(path), line)
		abstracts = append(abstracts, Discourse{joinSentences(id, record.Sentences), record.Labels})
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(abstracts) == 0 {
		return nil, fmt.Errorf("%s: no abstracts found; give a CSAbstruct file", path)
	}
	return abstracts, nil
}
