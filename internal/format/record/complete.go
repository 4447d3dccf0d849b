package record

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/clean"
	"github.com/argmine/argmine/internal/segment"
)

// Complete adds what every record has, whatever its format: an ID, flags and
// the trial registrations that its text names. It never changes the text.
func Complete(doc *argument.Document) {
	if doi := clean.DOI(doc.DOI); doi != "" {
		doc.DOI = doi
	}
	if doc.ID == "" {
		doc.ID = DeriveID(doc)
	}
	doc.TrialRegistrations = clean.AppendTrials(doc.TrialRegistrations, doc.Text)
	// The text may have been filled in since an earlier run flagged it.
	doc.Flags = slices.DeleteFunc(doc.Flags, func(flag string) bool { return flag == argument.FlagNoAbstract })
	if doc.Flags == nil {
		doc.Flags = []string{}
	}
	if strings.TrimSpace(doc.Text) == "" {
		doc.Flags = slices.Insert(doc.Flags, 0, argument.FlagNoAbstract)
	}
	if mayBeTruncated(doc.Text) && segment.Split(doc).Truncated {
		doc.AddFlag(argument.FlagTruncated)
	}
	if notEnglish(doc.Text) {
		doc.AddFlag(argument.FlagNotEnglish)
	}
	if retracted(doc) {
		doc.AddFlag(argument.FlagRetracted)
	}
}

// mayBeTruncated spares most texts from being split, which would take longer than all the rest of reading.
func mayBeTruncated(text string) bool {
	text = strings.TrimSpace(text)
	if strings.HasSuffix(text, "...") || strings.HasSuffix(text, "…") {
		return true
	}
	return slices.ContainsFunc([]string{"uncated", "UNCATED", "hortened", "HORTENED"}, func(cue string) bool { return strings.Contains(text, cue) })
}

// DeriveID returns the ID of a record that was given none.
func DeriveID(doc *argument.Document) string {
	if pmid := clean.PMID(doc.PMID); pmid != "" {
		return "pmid:" + pmid
	}
	if doi := clean.DOI(doc.DOI); doi != "" {
		return "doi:" + doi
	}
	sum := sha256.Sum256([]byte(doc.Title + "\n" + doc.Text))
	return "sha256:" + hex.EncodeToString(sum[:8])
}

// retracted tells a retracted paper by its type or its title. The notice that
// retracts it ("Retraction of Publication") is not itself retracted.
func retracted(doc *argument.Document) bool {
	if slices.ContainsFunc(doc.PublicationTypes, func(t string) bool { return strings.Contains(strings.ToLower(t), "retracted") }) {
		return true
	}
	title := strings.ToLower(doc.Title)
	for _, mark := range [...]string{"retracted:", "retracted article", "retracted chapter"} {
		if strings.HasPrefix(title, mark) {
			return true
		}
	}
	for _, mark := range [...]string{"[retracted]", "(retracted)", "(retracted article", "[retracted article", "[retracted in"} {
		if strings.Contains(title, mark) {
			return true
		}
	}
	return false
}

// splitInline cuts an abstract that has no labels at its inline headings.
// Sections are all given or all found, so full text cannot leave these for later.
func splitInline(parts []clean.Part) []clean.Part {
	if len(parts) != 1 || parts[0].Label != "" {
		return parts
	}
	doc := argument.Document{Text: parts[0].Text}
	sections := segment.Split(&doc).Sections
	if len(sections) == 0 {
		return parts
	}
	parts = nil
	for _, s := range sections {
		parts = append(parts, clean.Part{Label: s.Label, Text: doc.Slice(s.Start, s.End)})
	}
	return parts
}
