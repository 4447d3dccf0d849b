package web

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"golang.org/x/sync/errgroup"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/record"
)

const (
	// maxRecords bounds the time of one request, and the memory of many tiny records.
	maxRecords = 1000
	// maxText, in bytes, is longer than most whole papers. Mining needs far more memory than its text.
	maxText = 200_000
)

func checkLength(name, text string) error {
	if len(text) <= maxText {
		return nil
	}
	return huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("%s is longer than the limit of %d bytes: send it in parts, or use argmine mine", name, maxText))
}

type mineRecords struct {
	Records []argument.Document `json:"records" maxItems:"1000"`
}

// UnmarshalJSON stops one record past the limit: a few bytes of JSON can make a large struct.
func (m *mineRecords) UnmarshalJSON(data []byte) error {
	var body struct {
		Records json.RawMessage `json:"records"`
	}
	if json.Unmarshal(data, &body) != nil || !bytes.HasPrefix(body.Records, []byte("[")) {
		return nil //nolint:nilerr // the handler explains the shape
	}
	items := json.NewDecoder(bytes.NewReader(body.Records))
	_, err := items.Token()
	for m.Records = []argument.Document{}; err == nil && items.More() && len(m.Records) <= maxRecords; {
		var doc argument.Document
		if err = items.Decode(&doc); err != nil {
			err = fmt.Errorf("records[%d]: %w", len(m.Records), err)
		}
		m.Records = append(m.Records, doc)
	}
	return err
}

func (s *Server) mine(ctx context.Context, in *struct{ Body mineRecords }) (*reply[mineRecords], error) {
	records := in.Body.Records
	if records == nil {
		return nil, huma.Error422UnprocessableEntity(`the body must be {"records": [{"text": "..."}, ...]}`)
	}
	if len(records) > maxRecords {
		return nil, huma.NewError(http.StatusRequestEntityTooLarge, fmt.Sprintf("the request has more than the limit of %d records: send it in parts", maxRecords))
	}
	for i := range records {
		if err := checkLength(fmt.Sprintf("the text of records[%d]", i), records[i].Text); err != nil {
			return nil, err
		}
		if err := records[i].Validate(); err != nil {
			return nil, invalid(fmt.Errorf("records[%d]: %w", i, err))
		}
	}
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(s.Threads)
	for i := range records {
		workers.Go(func() (err error) {
			record.Complete(&records[i])
			records[i], err = s.Miner.Mine(ctx, records[i])
			return err
		})
	}
	return answer(mineRecords{records}, workers.Wait())
}

type health struct {
	Status string `json:"status" enum:"ok"`
	Model  string `json:"model"`
}

func (s *Server) health(ctx context.Context, _ *none) (*reply[health], error) {
	if err := s.Library.Ping(ctx); err != nil {
		s.Log(err.Error())
		return nil, huma.Error503ServiceUnavailable("the library cannot be read")
	}
	return answer(health{"ok", s.Miner.Model()}, nil)
}

type pasted struct {
	Title string `json:"title,omitempty"`
	Text  string `json:"text" doc:"The abstract. It is stored as it is."`
	Year  int    `json:"year,omitempty" minimum:"0" maximum:"9999"`
}

// document returns the record for a pasted abstract.
func (p pasted) document() (argument.Document, error) {
	doc := argument.Document{Title: strings.TrimSpace(p.Title), Text: strings.TrimSpace(p.Text), Year: p.Year, Source: argument.Source{File: "pasted"}}
	if doc.Text == "" {
		return doc, huma.Error422UnprocessableEntity("the abstract is empty")
	}
	if err := checkLength("the abstract", doc.Text); err != nil {
		return doc, err
	}
	record.Complete(&doc)
	return doc, nil
}
