package format

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/format/record"
	"github.com/argmine/argmine/internal/results"
)

// resultsFile stands for the whole of a cluster job's folder. The manifest has
// the shards' checksums, so it also serves for [Reader.Fingerprint].
func resultsFile(dir string) file {
	f := statFile(filepath.Join(dir, results.ManifestFile))
	f.results = true
	return f
}

// readResults yields a job's records as they were mined, and repeats what
// PubMed's files said beside them. A damaged shard is lost, but no other.
func (r *Reader) readResults(f file) error {
	manifest := f.path
	folder, err := results.Open(filepath.Dir(manifest))
	if err = cmp.Or(err, f.err); err != nil {
		return err
	}
	if n := results.Unreadable(folder.Inputs); n > 0 {
		r.opts.Warn(fmt.Sprintf("%s: the job found %s of its input's records or files unreadable; this file lists them", manifest, outline.Number(n)))
	}
	r.current.size = f.info.Size()
	done, withdrawn := 0, 0
	for _, shard := range folder.Shards {
		docs, revisions, err := folder.Read(shard)
		if err != nil {
			err = placed{fmt.Errorf("%w (%s left out)", err, outline.Plural(shard.Records, "record"))}
		}
		if err := r.report(manifest, err); err != nil {
			return err
		}
		for i := 0; i <= len(docs); i++ {
			if pmids := revisions.Deleted[i]; len(pmids) > 0 && r.opts.Deleted != nil {
				r.opts.Deleted(pmids)
			} else {
				withdrawn += len(pmids)
			}
			if i == len(docs) {
				break
			}
			if date, ok := revisions.Revised[i]; ok && r.opts.Revised != nil {
				r.opts.Revised(date)
			}
			if r.opts.FromJob != nil {
				r.opts.FromJob()
			}
			r.share = float64(done+i+1) / float64(folder.Totals.Records)
			if !r.yield(docs[i], nil) {
				return record.ErrStop
			}
		}
		done += shard.Records
	}
	if withdrawn > 0 {
		r.opts.Warn(fmt.Sprintf("%s: the job's update files also withdraw %s from PubMed, which are not records", manifest, outline.Plural(withdrawn, "PMID")))
	}
	return nil
}
