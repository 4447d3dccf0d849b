package job

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
)

// textPerRecord, in bytes, ends a shard early whose texts are much longer than
// abstracts, so that it takes about as long as the others.
const textPerRecord = 4 << 10

// stager cuts a part's records into shards, and stores them for [Job.Mine].
type stager struct {
	job    *Job
	part   int
	report *report

	// The open shard.
	docs      []argument.Document
	text      int
	revisions results.Revisions
}

// add takes a record and, if it came from PubMed, the date of its revision.
func (s *stager) add(ctx context.Context, doc argument.Document, revised *string) error {
	if len(s.docs) >= s.job.ShardRecords || s.text >= s.job.ShardRecords*textPerRecord {
		if err := s.flush(ctx); err != nil {
			return err
		}
	}
	if revised != nil {
		if s.revisions.Revised == nil {
			s.revisions.Revised = map[int]string{}
		}
		s.revisions.Revised[len(s.docs)] = *revised
	}
	s.docs, s.text = append(s.docs, doc), s.text+len(doc.Text)
	return nil
}

func (s *stager) withdraw(pmids []string) {
	if s.revisions.Deleted == nil {
		s.revisions.Deleted = map[int][]string{}
	}
	s.revisions.Deleted[len(s.docs)] = append(s.revisions.Deleted[len(s.docs)], pmids...)
}

// flush stores the open shard, which may have deletions and no record.
func (s *stager) flush(ctx context.Context) error {
	if len(s.docs)+len(s.revisions.Deleted) == 0 {
		return nil
	}
	data, err := pack(s.docs, s.revisions)
	if err != nil {
		return err
	}
	if _, err := store.Settle(ctx, s.job.out, s.report.staged(Shard{s.part, len(s.report.Shards)}), data); err != nil {
		return err
	}
	s.report.Shards = append(s.report.Shards, len(s.docs))
	s.docs, s.text, s.revisions = nil, 0, results.Revisions{}
	return nil
}

// pack makes a staged file: gzipped JSON Lines, of which the first is the revisions.
func pack(docs []argument.Document, revisions results.Revisions) ([]byte, error) {
	lines, err := results.JSONLines.Encode(docs)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // fails only for an unknown level
	err = json.NewEncoder(w).Encode(revisions)
	_, _ = w.Write(lines) // Close repeats the error
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

func unpack(packed []byte) (docs []argument.Document, revisions results.Revisions, err error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, revisions, err
	}
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, revisions, err
	}
	first, lines, _ := bytes.Cut(data, []byte("\n"))
	docs, err = results.JSONLines.Decode(lines)
	err = errors.Join(err, json.Unmarshal(first, &revisions))
	return docs, revisions, err
}
