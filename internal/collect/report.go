package collect

import (
	"strings"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
)

// Report accounts for every record of a run.
type Report struct {
	Read   int `json:"read" doc:"The sum of added, known, merged, revised and withdrawn."`
	Added  int `json:"added"`
	Known  int `json:"known" doc:"Records that were in the library already."`
	Merged int `json:"merged" doc:"Duplicates of other records."`
	// Revised records replaced an earlier version from PubMed.
	Revised   int `json:"revised"`
	Withdrawn int `json:"withdrawn" doc:"Records that PubMed had already deleted."`
	Deleted   int `json:"deleted" doc:"Records in the library that an update file deleted."`
	Failed    int `json:"failed" doc:"Records or files that could not be read or found."`
	Mined     int `json:"mined"`

	NoAbstract int `json:"no_abstract"`
	Retracted  int `json:"retracted"`
}

func (r *Report) count(in *library.Incoming, outcome library.Outcome) {
	if in.Deleted {
		if outcome == library.Withdrawn {
			r.Deleted++
		}
		return
	}
	r.Read++
	*map[library.Outcome]*int{
		library.Added: &r.Added, library.Known: &r.Known, library.Merged: &r.Merged, library.Revised: &r.Revised, library.Withdrawn: &r.Withdrawn,
	}[outcome]++
	if outcome == library.Added && in.Document.HasFlag(argument.FlagNoAbstract) {
		r.NoAbstract++
	}
	if in.Document.HasFlag(argument.FlagRetracted) {
		r.Retracted++
	}
}

// String gives the report in a few sentences.
func (r Report) String() string {
	some := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return outline.Number(n) + " " + what
	}
	var sentences []string
	if r.Read+r.Failed > 0 || r.Mined+r.Deleted == 0 {
		sentences = append(sentences, "Read "+outline.Plural(r.Read, "record")+": "+outline.Join(", ",
			outline.Number(r.Added)+" new", some(r.Known, "already in the library"), some(r.Merged, "merged with a duplicate"),
			some(r.Revised, "revised by PubMed"), some(r.Withdrawn, "deleted by PubMed"), some(r.NoAbstract, "new with no abstract"),
			some(r.Retracted, "retracted"), some(r.Failed, "unreadable"))+".")
	}
	if r.Deleted > 0 {
		sentences = append(sentences, "Withdrew "+outline.Plural(r.Deleted, "record")+" that PubMed has deleted.")
	}
	return strings.Join(append(sentences, "Mined "+outline.Plural(r.Mined, "abstract")+"."), " ")
}
