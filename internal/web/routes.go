package web

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/export"
	"github.com/argmine/argmine/internal/library"
)

//go:embed workbench
var workbench embed.FS

const uploadPath = "/v1/imports/files"

// op is the short form of an operation: "METHOD /path", its name, and what it does.
type op struct {
	route, name, summary string
	status               int
	gate                 gate
}

type router struct {
	*Server
	api huma.API
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	r := router{s, humago.New(mux, apiConfig())}

	add(r, op{route: "POST /v1/mine", name: "mine", summary: "Mine records, and store nothing", gate: s.mining}, s.mine)
	add(r, op{route: "GET /healthz", name: "health", summary: "Tell whether the server can answer"}, s.health)

	add(r, op{route: "GET /v1/library", name: "describe-library", summary: "Describe the library"}, s.describe)
	add(r, op{route: "GET /v1/search", name: "search", summary: "Find claims and their evidence"}, s.search)
	add(r, op{route: "GET /v1/export", name: "export", summary: "Download a selection, or a policy brief", gate: s.exports}, s.export)
	add(r, op{route: "GET /v1/overview", name: "overview", summary: "Count claims by goal, target and year"}, s.overview)
	add(r, op{route: "GET /v1/sdg", name: "list-goals", summary: "List the SDG goals and targets"}, s.goals)
	add(r, op{route: "GET /v1/synonyms", name: "get-synonyms", summary: "Get the synonyms"}, s.synonyms)
	add(r, op{route: "PUT /v1/synonyms", name: "put-synonyms", summary: "Replace the synonyms"}, s.setSynonyms)

	add(r, op{route: "POST /v1/records", name: "add-record", summary: "Mine one abstract and add it", status: http.StatusCreated, gate: s.mining}, s.addRecord)
	add(r, op{route: "GET /v1/records/{id}", name: "get-record", summary: "Get a record with its findings and corrections"}, s.record)
	add(r, op{route: "DELETE /v1/records/{id}", name: "remove-record", summary: "Remove a record"}, s.removeRecord)
	add(r, op{route: "POST /v1/records/{id}/steps", name: "correct", summary: "Record a reviewer's corrections"}, s.correct)
	add(r, op{route: "DELETE /v1/records/{id}/steps/{step}", name: "undo", summary: "Take back a step of corrections"}, s.undo)
	add(r, op{route: "POST /v1/entries/{id}/unmerge", name: "unmerge", summary: "Make a merged entry a record of its own"}, s.unmerge)

	add(r, op{route: "GET /v1/imports", name: "list-imports", summary: "List recent imports and their progress"}, s.listImports)
	add(r, op{route: "POST /v1/imports", name: "start-import", summary: "Import from a literature service", status: http.StatusAccepted}, s.startImport)
	add(r, op{route: "POST " + uploadPath, name: "upload", summary: "Import files", status: http.StatusAccepted, gate: s.uploads}, s.upload)
	add(r, op{route: "DELETE /v1/imports/{id}", name: "cancel-import", summary: "Stop an import, and keep what it has done"}, s.cancelImport)
	add(r, op{route: "GET /v1/searches", name: "list-searches", summary: "List the saved searches"}, s.savedSearches)
	add(r, op{route: "DELETE /v1/searches/{id}", name: "forget-search", summary: "Remove a saved search"}, s.forgetSearch)
	completeSpec(r.api.OpenAPI())

	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	pages, _ := fs.Sub(workbench, "workbench") // fails only for a malformed name
	files := http.FileServerFS(pages)
	mux.Handle("GET /{$}", files)
	mux.HandleFunc("GET /static/{file}", func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == ".js" { // Windows' registry can call it text, which browsers refuse to run
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		files.ServeHTTP(w, r)
	})
	return s.metrics.observe(s.guard(mux))
}

func apiConfig() huma.Config {
	config := huma.DefaultConfig("argmine", "1")
	config.Info.Description = "Claims, evidence and their links in scientific abstracts. Offsets are half-open ranges of Unicode code points."
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil // the page of docs would load scripts from the internet
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.Security = []map[string][]string{{"token": {}}, {}}
	config.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[argument.Meta](), reflect.TypeFor[map[string]any]())
	return config
}

// completeSpec adds what reflection cannot see.
func completeSpec(spec *huma.OpenAPI) {
	for _, name := range [...]string{"Document", "Section", "Sentence", "Component", "Relation", "SDGTag"} {
		spec.Components.Schemas.Map()[name].AdditionalProperties = true
	}
	binary := &huma.Schema{Type: huma.TypeString, Format: "binary"}
	spec.Paths[uploadPath].Post.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{
		"multipart/form-data": {Schema: &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{"file": {Type: huma.TypeArray, Items: binary}}}},
	}}
	spec.Paths["/v1/export"].Get.Responses["200"].Content = map[string]*huma.MediaType{"application/octet-stream": {Schema: binary}}
}

// add registers a handler, and turns its errors into statuses.
func add[In, Out any](r router, o op, handle func(context.Context, *In) (*Out, error)) {
	method, pattern, _ := strings.Cut(o.route, " ")
	operation := huma.Operation{
		Method: method, Path: pattern, OperationID: o.name, Summary: o.summary, DefaultStatus: o.status,
		MaxBodyBytes:    r.MaxBody + 1, // huma refuses a body that reaches its limit
		BodyReadTimeout: 30 * time.Second,
		// A record may be looser than its schema, as in a file: "abstract" for "text", a year in quotes.
		SkipValidateBody: o.name == "mine",
	}
	if o.gate != nil {
		operation.Middlewares = o.gate.admit(r.api)
	}
	huma.Register(r.api, operation, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		return out, r.statusOf(o.route, err)
	})
}

func (s *Server) statusOf(route string, err error) error {
	const clientClosedRequest = 499
	switch {
	case err == nil, errors.As(err, new(huma.StatusError)):
		return err
	case errors.Is(err, library.ErrNotFound), errors.Is(err, export.ErrEmpty):
		return huma.Error404NotFound(err.Error())
	case errors.As(err, new(library.InputError)):
		return invalid(err)
	case errors.Is(err, context.Canceled):
		return huma.NewError(clientClosedRequest, err.Error())
	}
	s.Log(route + ": " + err.Error())
	return huma.Error500InternalServerError(err.Error())
}

func invalid(err error) error { return huma.Error422UnprocessableEntity(err.Error()) }

// reply is an answer that is only a body.
type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

// none is a request with no parameter, or an answer with no body.
type none struct{}

type byID struct {
	ID int64 `path:"id"`
}
