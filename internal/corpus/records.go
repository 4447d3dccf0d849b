package corpus

import (
	"fmt"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/argmine/argmine/argument"
)

// LoadRecords reads argmine's own JSON Lines, labelled or not, and checks that
// the labels fit their text. A record with no id is named by its file and line.
func LoadRecords(path string) ([]argument.Document, error) {
	data, err := readText(path)
	if err != nil {
		return nil, err
	}
	return parseRecords(path, data)
}

func parseRecords(path string, data []byte) ([]argument.Document, error) {
	var docs []argument.Document
	err := eachLine(path, data, func(line int, doc argument.Document) error {
		if doc.ID == "" {
			doc.ID = fmt.Sprintf("%s:%d", filepath.Base(path), line)
		}
		docs = append(docs, doc)
		return checkLabels(&doc)
	})
	return docs, err
}

func parseLabelled(path string, data []byte, warn func(string)) ([]argument.Document, error) {
	docs, err := parseRecords(path, data)
	if err != nil {
		return nil, err
	}
	total := len(docs)
	docs = slices.DeleteFunc(docs, func(doc argument.Document) bool {
		return doc.Text == "" || doc.Components == nil && !HasRoles(&doc)
	})
	if 0 < len(docs) && len(docs) < total {
		warn(fmt.Sprintf("%s: left out %d of %d records, which have no text or no labels", path, total-len(docs), total))
	}
	return docs, nil
}

// HasRoles reports whether any sentence of doc is labelled with a role.
func HasRoles(doc *argument.Document) bool {
	return slices.ContainsFunc(doc.Sentences, func(s argument.Sentence) bool { return s.Role != "" })
}

func checkLabels(doc *argument.Document) error {
	size := utf8.RuneCountInString(doc.Text)
	const unit = "offsets count Unicode code points"
	for i, s := range doc.Sentences {
		switch {
		case s.Start < 0 || s.End < s.Start || s.End > size:
			return fmt.Errorf("sentence %d is at [%d, %d) in a text of length %d; %s", i, s.Start, s.End, size, unit)
		case s.Role != "" && s.Role != argument.RoleNone && s.Role != argument.RoleEvidence && s.Role != argument.RoleClaim:
			return fmt.Errorf("sentence %d has the role %q; use claim, evidence or none", i, s.Role)
		}
	}
	ids := map[string]bool{}
	for _, c := range doc.Components {
		switch {
		case c.Start < 0 || c.End <= c.Start || c.End > size:
			return fmt.Errorf("component %q is at [%d, %d) in a text of length %d; %s", c.ID, c.Start, c.End, size, unit)
		case c.Text != "" && c.Text != doc.Slice(c.Start, c.End):
			return fmt.Errorf("component %q does not quote the text at [%d, %d); %s", c.ID, c.Start, c.End, unit)
		case c.Type != argument.Claim && c.Type != argument.Evidence:
			return fmt.Errorf("component %q has the type %q; use claim or evidence", c.ID, c.Type)
		case ids[c.ID] && c.ID != "":
			return fmt.Errorf("two components have the id %q; give each its own", c.ID)
		}
		ids[c.ID] = true
	}
	for _, r := range doc.Relations {
		switch {
		case !ids[r.Source] || !ids[r.Target] || r.Source == r.Target:
			return fmt.Errorf("the link from %q to %q must join two of the record's components", r.Source, r.Target)
		case r.Type != argument.Support && r.Type != argument.Attack:
			return fmt.Errorf("the link from %q to %q has the type %q; use support or attack", r.Source, r.Target, r.Type)
		}
	}
	return nil
}
