package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/argmine/argmine/internal/collect"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
)

// importRequest names a search, identifiers or a saved search. With none of them,
// the import only mines what waits in the library.
type importRequest struct {
	Service string `json:"service,omitempty" enum:"pubmed,europepmc,openalex" doc:"The default for a search is pubmed."`
	Query   string `json:"query,omitempty" doc:"In the service's own syntax."`
	SDG     string `json:"sdg,omitempty" doc:"A target or goal to search by, alone or with a query."`
	Limit   int    `json:"limit,omitempty" minimum:"0" doc:"The most records that a search fetches. The default is all."`
	IDs     string `json:"ids,omitempty" doc:"PMIDs and DOIs, separated by white space or commas."`
	Saved   int64  `json:"saved,omitempty" doc:"A saved search to run for what is new."`
}

func (s *Server) startImport(ctx context.Context, in *struct{ Body importRequest }) (*reply[importState], error) {
	t, err := &task{label: "Mining what was left"}, error(nil)
	switch r := in.Body; {
	case r.IDs != "" && (r.Query+r.SDG != "" || r.Saved != 0), r.Saved != 0 && r.Query+r.SDG != "":
		err = invalid(errors.New("give only one of a search, ids and saved"))
	case r.IDs != "":
		t, err = s.fetchTask(r)
	case r.Query+r.SDG != "" || r.Saved != 0:
		t, err = s.searchTask(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	return answer(s.imports.enqueue(t))
}

func (s *Server) fetchTask(r importRequest) (*task, error) {
	ids, err := literature.ParseIDs(r.IDs)
	req := literature.Request{Service: literature.Service(r.Service), IDs: ids}
	if err := cmp.Or(err, s.Literature.Check(req)); err != nil {
		return nil, invalid(err)
	}
	fetch := func(ctx context.Context, run *collect.Run) error { return run.Fetch(ctx, s.Literature, req) }
	return &task{label: outline.Plural(len(ids), "identifier"), store: fetch}, nil
}

func (s *Server) searchTask(ctx context.Context, r importRequest) (*task, error) {
	searches, err := s.searchesOf(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, search := range searches {
		if err := s.Literature.Check(collect.Request(search)); err != nil {
			return nil, invalid(err)
		}
	}
	label := searches[0].Label
	if len(searches) > 1 {
		label = outline.Join(", within ", r.Query, "SDG "+r.SDG)
	}
	return &task{label: literature.Service(searches[0].Service).Title() + ": " + label, store: func(ctx context.Context, run *collect.Run) error {
		for _, search := range searches {
			if err := run.Search(ctx, s.Literature, search); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

// searchesOf returns at least one search, or an error.
func (s *Server) searchesOf(ctx context.Context, r importRequest) ([]library.SavedSearch, error) {
	if r.Saved != 0 {
		saved, err := s.Library.SavedSearches(ctx)
		saved = slices.DeleteFunc(saved, func(search library.SavedSearch) bool { return search.ID != r.Saved })
		if err == nil && len(saved) == 0 {
			err = fmt.Errorf("saved search %d is %w", r.Saved, library.ErrNotFound)
		}
		return saved, err
	}
	vocabulary, err := s.Library.Vocabulary(ctx)
	if err != nil {
		return nil, err
	}
	searches, err := collect.Searches(vocabulary, cmp.Or(r.Service, string(literature.PubMed)), r.Query, r.SDG, r.Limit)
	if err != nil {
		return nil, invalid(err)
	}
	return searches, nil
}

func (s *Server) savedSearches(ctx context.Context, _ *none) (*reply[[]library.SavedSearch], error) {
	return answer(s.Library.SavedSearches(ctx))
}

func (s *Server) forgetSearch(ctx context.Context, in *byID) (*none, error) {
	return nil, s.Library.ForgetSearch(ctx, in.ID)
}

type uploadRequest struct {
	AbstractColumn string `query:"abstract_column" doc:"The column of a table that holds the abstracts, if it is not found by itself."`
	FullText       bool   `query:"full_text" doc:"Read the results, discussion and conclusions of JATS and PDF too."`

	request *http.Request
	writer  http.ResponseWriter
}

// Resolve takes the request itself, so that files stream to disk.
func (u *uploadRequest) Resolve(ctx huma.Context) []error {
	u.request, u.writer = humago.Unwrap(ctx)
	return nil
}

func (s *Server) upload(_ context.Context, in *uploadRequest) (*reply[importState], error) {
	folder, err := os.MkdirTemp("", "argmine-upload-")
	if err != nil {
		return nil, err
	}
	t := &task{folder: folder}
	_ = http.NewResponseController(in.writer).SetReadDeadline(time.Now().Add(answerTime)) // every TCP connection has deadlines
	in.request.Body = http.MaxBytesReader(in.writer, in.request.Body, s.MaxUpload)
	names, err := receive(in.request, folder)
	if err != nil {
		t.tidy()
		if errors.As(err, new(*http.MaxBytesError)) {
			return nil, huma.NewError(http.StatusRequestEntityTooLarge, tooLarge(s.MaxUpload))
		}
		return nil, invalid(err)
	}
	if t.label = names[0]; len(names) > 1 {
		t.label += " and " + outline.Plural(len(names)-1, "other file")
	}
	opts := format.ReadOptions{Options: record.Options{AbstractColumn: in.AbstractColumn, FullText: in.FullText}}
	t.store = func(ctx context.Context, run *collect.Run) error {
		return run.Files(ctx, []string{folder}, opts, folder+string(filepath.Separator))
	}
	return answer(s.imports.enqueue(t))
}

// receive saves a form's files side by side, as brat's pairs must be.
func receive(r *http.Request, folder string) (names []string, err error) {
	const mostFiles = 10_000
	form, err := r.MultipartReader()
	if err != nil {
		return nil, fmt.Errorf("send the files as multipart/form-data: %w", err)
	}
	taken := map[string]bool{}
	for len(names) <= mostFiles {
		part, err := form.NextPart()
		switch {
		case errors.Is(err, io.EOF) && len(names) > 0:
			return names, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("the form holds no file")
		case err != nil:
			return nil, err
		case part.FileName() == "":
			continue
		}
		name := safeName(part.FileName())
		if taken[strings.ToLower(name)] || !filepath.IsLocal(name) {
			name = fmt.Sprintf("%d-%s", len(names)+1, name)
		}
		taken[strings.ToLower(name)], names = true, append(names, name)
		file, err := os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return nil, err
		}
		if _, err = io.Copy(file, part); cmp.Or(err, file.Close()) != nil {
			return nil, cmp.Or(err, fmt.Errorf("%s could not be saved", name))
		}
	}
	return nil, fmt.Errorf("the form has more than %d files: put them in a zip archive", mostFiles)
}

// safeName returns a file name that is neither a path nor hidden, on any system.
func safeName(name string) string {
	const longest = 200 // bytes
	name = strings.ToValidUTF8(name[max(len(name)-longest, 0):], "")
	name = strings.Map(func(r rune) rune {
		if r < ' ' || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	return cmp.Or(strings.Trim(name, ". "), "file")
}
