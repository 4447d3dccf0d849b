package web

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/argmine/argmine/internal/brief"
	"github.com/argmine/argmine/internal/export"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/sdg"
	"github.com/argmine/argmine/internal/spool"
)

func (s *Server) search(ctx context.Context, in *struct {
	library.Selection
	Offset int `query:"offset" minimum:"0" maximum:"100000"`
	Limit  int `query:"limit" minimum:"1" maximum:"200" default:"25"`
}) (*reply[library.Results], error) {
	return answer(s.Library.Search(ctx, in.Selection, in.Offset, in.Limit))
}

func (s *Server) export(ctx context.Context, in *struct {
	library.Selection
	Format string `query:"format" required:"true" doc:"A format of argmine export. brat comes as a zip archive."`
	Brief  string `query:"brief" doc:"An SDG target, for its policy brief in the format html or docx."`
}) (*huma.StreamResponse, error) {
	job, name := export.Job{Library: s.Library, Selection: in.Selection}, "argmine"
	vocabulary, err := s.Library.Vocabulary(ctx)
	if err != nil {
		return nil, err
	}
	if in.Brief == "" {
		job.Output, err = format.OutputFor(in.Format, "")
	} else if err = job.AsBrief(vocabulary, in.Brief, in.Format, ""); err == nil {
		name = "brief-sdg-" + job.Selection.SDG[0]
	}
	if err != nil {
		return nil, invalid(err)
	}
	// The whole file is made first, so that a failure gets a status and a slow client holds no snapshot.
	file, err := spool.NewFile()
	if err != nil {
		return nil, err
	}
	var warnings []string
	if err := job.Download(ctx, file, func(warning string) { warnings = append(warnings, warning) }); err != nil {
		return nil, cmp.Or(err, file.Close())
	}
	extension := cmp.Or(map[string]string{"brat": "brat.zip", "sciark": "sciark.json", "text": "txt"}[job.Output.Name], job.Output.Name)
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		defer file.Close()
		ctx.SetHeader("Content-Type", cmp.Or(map[string]string{"docx": brief.DocxType}[extension], "application/octet-stream"))
		ctx.SetHeader("Content-Disposition", `attachment; filename="`+name+"."+extension+`"`)
		if len(warnings) > 0 {
			ctx.SetHeader("Argmine-Warning", strings.Join(warnings, "; "))
		}
		_, _ = io.Copy(ctx.BodyWriter(), io.NewSectionReader(file, 0, 1<<62)) // fails only if the client has gone
	}}, nil
}

type description struct {
	library.Status
	Path  string `json:"path"`
	Model string `json:"model" doc:"The model that mines new records."`
}

func (s *Server) describe(ctx context.Context, _ *none) (*reply[description], error) {
	status, err := s.Library.Status(ctx)
	return answer(description{status, s.Library.Path(), s.Miner.Model()}, err)
}

func (s *Server) overview(ctx context.Context, _ *none) (*reply[[]library.Tally], error) {
	return answer(s.Library.Overview(ctx))
}

// topic is a goal or a target.
type topic struct {
	ID      string  `json:"id"`
	Title   string  `json:"title"`
	Targets []topic `json:"targets,omitempty"`
}

func (s *Server) goals(ctx context.Context, _ *none) (*reply[[]topic], error) {
	vocabulary, err := s.Library.Vocabulary(ctx)
	if err != nil {
		return nil, err
	}
	goals := []topic{}
	for _, t := range vocabulary.Targets() {
		if id, _, _ := strings.Cut(t.ID, "."); len(goals) == 0 || goals[len(goals)-1].ID != id {
			goals = append(goals, topic{ID: id, Title: sdg.GoalTitle(t.Goal)})
		}
		goal := &goals[len(goals)-1]
		goal.Targets = append(goal.Targets, topic{ID: t.ID, Title: t.Title})
	}
	return answer(goals, nil)
}

type synonymList struct {
	Text string `json:"text" maxLength:"200000" doc:"One group of words or phrases a line, with commas between them."`
}

func (s *Server) synonyms(ctx context.Context, _ *none) (*reply[synonymList], error) {
	text, err := s.Library.Synonyms(ctx)
	return answer(synonymList{text}, err)
}

func (s *Server) setSynonyms(ctx context.Context, in *struct{ Body synonymList }) (*none, error) {
	return nil, s.Library.SetSynonyms(ctx, in.Body.Text)
}
