package argument

import (
	"fmt"
	"slices"
)

// Validate reports the first way in which the findings do not fit the text: an
// offset outside it, a quote that is not the text at its offsets, sentences out
// of order, an undefined label, or a link to a component that is not there.
func (d *Document) Validate() error {
	if len(d.Sections)+len(d.Sentences)+len(d.Components)+len(d.Relations) == 0 {
		return nil
	}
	text := []rune(d.Text)
	checkRange := func(kind string, name any, start, end int) error {
		if start < 0 || end < start || end > len(text) {
			return fmt.Errorf("%s %v has offsets [%d,%d), which is not a range of the text's %d code points", kind, name, start, end, len(text))
		}
		return nil
	}
	for i, s := range d.Sections {
		if err := checkRange("section", i+1, s.Start, s.End); err != nil {
			return err
		}
	}
	for i, s := range d.Sentences {
		if err := checkRange("sentence", i+1, s.Start, s.End); err != nil {
			return err
		}
		if i > 0 && s.Start < d.Sentences[i-1].End {
			return fmt.Errorf("sentence %d starts before sentence %d ends", i+1, i)
		}
		if !slices.Contains([]Role{"", RoleNone, RoleEvidence, RoleClaim}, s.Role) {
			return fmt.Errorf("sentence %d has role %q, not claim, evidence or none", i+1, s.Role)
		}
	}
	ids := make(map[string]bool, len(d.Components))
	for i, c := range d.Components {
		if c.ID == "" || ids[c.ID] {
			return fmt.Errorf("component %d needs an id of its own", i+1)
		}
		ids[c.ID] = true
		if err := checkRange("component", c.ID, c.Start, c.End); err != nil {
			return err
		}
		if c.Type != Claim && c.Type != Evidence {
			return fmt.Errorf("component %s has type %q, not claim or evidence", c.ID, c.Type)
		}
		if at := string(text[c.Start:c.End]); at != c.Text || at == "" {
			return fmt.Errorf("component %s quotes %.40q, but code points [%d,%d) are %.40q", c.ID, c.Text, c.Start, c.End, at)
		}
	}
	for i, r := range d.Relations {
		if !ids[r.Source] || !ids[r.Target] || r.Source == r.Target {
			return fmt.Errorf("relation %d links %q to %q, which are not two of the components", i+1, r.Source, r.Target)
		}
		if r.Type != Support && r.Type != Attack {
			return fmt.Errorf("relation %d has type %q, not support or attack", i+1, r.Type)
		}
	}
	return nil
}
