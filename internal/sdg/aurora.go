package sdg

import (
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// auroraFile is one goal's file of the Aurora Universities Network. Its filters,
// which limit a Scopus search to years and institutions, are no part of a subject.
type auroraFile struct {
	XMLName     xml.Name           `xml:"query"`
	Identifiers []auroraIdentifier `xml:"identifier"`
	Definitions []struct {
		Number      string             `xml:"subquery-identifier"`
		Identifiers []auroraIdentifier `xml:"identifier"`
		Lines       []struct {
			Field string `xml:"field,attr"`
			Query string `xml:",chardata"`
		} `xml:"query-lines>query-line"`
	} `xml:"query-definitions>query-definition"`
}

type auroraIdentifier struct {
	Type  string `xml:"type,attr"`
	Value string `xml:",chardata"`
}

func identifier(list []auroraIdentifier, kind string) string {
	for _, id := range list {
		if id.Type == kind {
			return strings.TrimSpace(id.Value)
		}
	}
	return ""
}

var targetAddress = regexp.MustCompile(`/\d+\.\w+$`)

func decodeAurora(data []byte) ([]Target, error) {
	var file auroraFile
	if err := xml.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("not a vocabulary in Aurora's XML: %w", err)
	}
	if len(file.Definitions) == 0 {
		return nil, errors.New("not a vocabulary in Aurora's XML: it has no query-definition")
	}
	var targets []Target
	for _, d := range file.Definitions {
		id := strings.TrimLeft(identifier(file.Identifiers, "sdg"), "0") + "." + strings.TrimSpace(d.Number)
		if address := identifier(d.Identifiers, "uri"); strings.HasSuffix(id, ".") && targetAddress.MatchString(address) {
			id = path.Base(address)
		}
		var lines []string
		for _, line := range d.Lines {
			if err := checkField(line.Field); err != nil {
				return nil, fmt.Errorf("target %s: %w", id, err)
			}
			if query := oneLine(line.Query); query != "" {
				lines = append(lines, query)
			}
		}
		if len(lines) == 0 { // a target that is listed but has no query yet
			continue
		}
		t, err := newTarget(strings.ToLower(id), "", lines, scopus)
		if err != nil {
			return nil, err
		}
		targets = append(targets, t)
	}
	return targets, nil
}
