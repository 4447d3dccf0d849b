// Package results is the folder that a job of argmine-cluster leaves: shards of
// mined records, as JSON Lines or Parquet, and a manifest of their counts and
// checksums. The cluster writes it and argmine reads it.
package results

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/argmine/argmine/argument"
)

// Version is the layout that is written, and the newest that is read.
const Version = 1

// The files at the top of the folder.
const (
	JobFile      = "job.json"      // a [Job], written first
	ManifestFile = "manifest.json" // a [Manifest], written last
)

// Job is what was asked for.
type Job struct {
	// Version comes first, and its name tells these files from other JSON.
	Version   int       `json:"argmine_results"`
	ID        string    `json:"id"`
	Submitted time.Time `json:"submitted"`
	Settings
}

// Settings and the input files decide a job's results.
type Settings struct {
	Input string `json:"input"`
	Model string `json:"model"`
	// ModelSHA256 is the hash of model.json, which holds that of the weights.
	ModelSHA256  string `json:"model_sha256"`
	Format       Format `json:"format"`
	ShardRecords int    `json:"shard_records"`

	From           string `json:"from,omitempty"`
	AbstractColumn string `json:"abstract_column,omitempty"`
	TitleColumn    string `json:"title_column,omitempty"`
	FullText       bool   `json:"full_text,omitempty"`
}

// Manifest describes a finished job. Inputs and shards are in input order.
type Manifest struct {
	Job
	Finished time.Time `json:"finished"`
	Totals   Counts    `json:"totals"`
	Inputs   []Input   `json:"inputs"`
	Shards   []Shard   `json:"shards"`
}

// Input is a file that a job reads, and what came of it.
type Input struct {
	// Name is relative to [Settings.Input], with slashes.
	Name     string    `json:"name"`
	Bytes    int64     `json:"bytes"`
	Modified time.Time `json:"modified"`
	// SHA256 is empty if the file could not be fetched.
	SHA256  string `json:"sha256,omitempty"`
	Records int    `json:"records"`
	// Unreadable counts damaged records, and one for a file that could not be
	// finished. Errors has the first of their messages.
	Unreadable int      `json:"unreadable"`
	Errors     []string `json:"errors,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Shard is a file of consecutive records.
type Shard struct {
	File
	Counts
	// Revisions, if the records came from PubMed's own formats, holds a [Revisions].
	Revisions *File `json:"revisions,omitempty"`
}

// Counts sum up mined records.
type Counts struct {
	Records    int `json:"records"`
	NoAbstract int `json:"no_abstract"`
	// Unmined records are kept without findings, because the model failed on them.
	Unmined  int `json:"unmined"`
	Claims   int `json:"claims"`
	Evidence int `json:"evidence"`
	Links    int `json:"links"`
}

// Count sums up docs.
func Count(docs []argument.Document) Counts {
	c := Counts{Records: len(docs)}
	for i := range docs {
		doc := &docs[i]
		if doc.HasFlag(argument.FlagNoAbstract) {
			c.NoAbstract++
		}
		if doc.Model == "" {
			c.Unmined++
		}
		for _, component := range doc.Components {
			if component.Type == argument.Claim {
				c.Claims++
			} else {
				c.Evidence++
			}
		}
		c.Links += len(doc.Relations)
	}
	return c
}

// Add adds other to c.
func (c *Counts) Add(other Counts) {
	c.Records += other.Records
	c.NoAbstract += other.NoAbstract
	c.Unmined += other.Unmined
	c.Claims += other.Claims
	c.Evidence += other.Evidence
	c.Links += other.Links
}

// Unreadable sums [Input.Unreadable].
func Unreadable(inputs []Input) (n int) {
	for _, in := range inputs {
		n += in.Unreadable
	}
	return n
}

// Revisions is what PubMed's files say beside a shard's records, which a library
// needs in order to apply updates.
type Revisions struct {
	// Revised has the date of last revision, as YYYYMMDD or "", of each record
	// that came from PubMed, by its place in the shard from 0.
	Revised map[int]string `json:"revised,omitempty"`
	// Deleted has the PMIDs that were withdrawn, by the number of the shard's
	// records that came before.
	Deleted map[int][]string `json:"deleted,omitempty"`
}

// File is one of the folder's files. Its path is relative, with slashes.
type File struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Describe returns the entry for a file with this content.
func Describe(path string, data []byte) File {
	return File{Path: path, Bytes: int64(len(data)), SHA256: fmt.Sprintf("%x", sha256.Sum256(data))}
}

var errChanged = errors.New("its size or checksum is not the one in the manifest, so it is damaged or was changed: copy it again")

// Verify checks that data is the file's content.
func (f File) Verify(data []byte) error {
	if Describe(f.Path, data) != f {
		return errChanged
	}
	return nil
}

// ParseJob reads a [JobFile].
func ParseJob(data []byte) (*Job, error) {
	job := new(Job)
	return job, parse(data, job, job)
}

// ParseManifest reads a [ManifestFile]. Its paths all lie within the folder.
func ParseManifest(data []byte) (*Manifest, error) {
	m := new(Manifest)
	if err := parse(data, m, &m.Job); err != nil {
		return nil, err
	}
	var sum Counts
	for _, shard := range m.Shards {
		sum.Add(shard.Counts)
		for _, f := range shard.Files() {
			if !isInside(f.Path) {
				return nil, fmt.Errorf("it is damaged: %q is not a path within the folder", f.Path)
			}
		}
	}
	if sum.Records != m.Totals.Records {
		return nil, fmt.Errorf("it is damaged: its shards have %d records, and its totals %d", sum.Records, m.Totals.Records)
	}
	return m, nil
}

// Files returns the shard's own file and, if it has any, its revisions.
func (s Shard) Files() []File {
	if s.Revisions == nil {
		return []File{s.File}
	}
	return []File{s.File, *s.Revisions}
}

func parse(data []byte, into any, job *Job) error {
	err := json.Unmarshal(data, into) // fills Version even if a later one changes other fields' types
	switch {
	case job.Version > Version:
		return fmt.Errorf("it has version %d, and this argmine reads up to %d: upgrade argmine", job.Version, Version)
	case err != nil:
		return fmt.Errorf("it is damaged (%w): copy it again", err)
	case job.Version < 1:
		return errors.New("it was not written by argmine-cluster")
	}
	return job.Format.Check()
}
