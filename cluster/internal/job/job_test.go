package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/results"
	"github.com/argmine/argmine/internal/testenv"
)

func TestResultsAreThoseOfOneRun(t *testing.T) {
	files := map[string]string{
		"a.jsonl": lines(3) + "{broken\n" + lines(1), "a/z.xml": pubmed("", 1, 2, 3), "a-b.xml": pubmed("2", 1, 40),
		"b.txt": "Ferns help.", "b.ann": "T1\tClaim 0 11\tFerns help.\n", "c.ann": "", "cut.xml": pubmed("", 4, 5)[:400],
		"empty": "", ".hidden/x.txt": "No.", "README.txt": "No.", "zz.xml": pubmed("7"),
	}
	for i := range partFiles - 8 { // so that the last part has only a deletion
		files[fmt.Sprintf("many/%03d.txt", i)] = "Moss grew."
	}
	for _, format := range []results.Format{results.JSONLines, results.Parquet} {
		f := newFixture(t, files)
		f.Format, f.ShardRecords = format, 40
		f.write("long.txt", strings.Repeat("Ferns grew. ", 20_000))
		m := f.complete(f.submit())
		f.wantSameAsLocal()

		var faults []string
		for _, in := range m.Inputs {
			faults = append(faults, in.Errors...)
		}
		if _, want := f.transcript(f.Input, false); !slices.Equal(faults, want) || results.Unreadable(m.Inputs) != 4 {
			t.Errorf("the manifest has the faults\n%q, want\n%q", faults, want)
		}
		if first, last := m.Shards[0], m.Shards[len(m.Shards)-1]; first.Records != 12 || last.Records != 0 || last.Revisions == nil {
			t.Errorf("a long text must end the first shard, and the last has only a deletion: %+v, %+v", first, last)
		}
		if want := (results.Counts{Records: 204, Claims: 204}); m.Totals != want {
			t.Errorf("the totals are %+v, want %+v", m.Totals, want)
		}
		if _, err := os.Stat(f.output(workDir)); err == nil {
			t.Error("the working files are left")
		}
	}
}

func TestRealExports(t *testing.T) {
	for _, kind := range []string{"pubmed-xml", "medline", "ris", "json", "bibtex", "xlsx"} {
		f := newFixture(t, nil)
		f.Input, f.Format, f.ShardRecords = testenv.Shared(t, "exports/"+kind), results.Parquet, 100
		f.complete(f.submit())
		f.wantSameAsLocal()
	}
}

func TestStepsMayBeRepeated(t *testing.T) {
	f := newFixture(t, map[string]string{"a.xml": pubmed("9", 1, 2, 3, 4, 5)})
	j, ctx := f.submit(), t.Context()
	check(t, store.Each(ctx, 3, func(ctx context.Context, _ int) error {
		_, err := j.Split(ctx, 0)
		return err
	}))
	check(t, os.Rename(f.input("a.xml"), f.input("away"))) // no shard reads its file again
	check(t, j.Mine(ctx, Shard{0, 2}, f.miner))
	p, err := j.Progress(ctx)
	if err != nil || p.Files != (Tally{1, 1}) || p.Shards != (Tally{1, 3}) || p.Records != (Tally{1, 5}) || int(100*p.Share) != 33 || p.Totals != nil {
		t.Errorf("the progress is %+v, %v", p, err)
	}
	f.mineAll(j)
	f.complete(j)
	check(t, errors.Join(j.Mine(ctx, Shard{0, 0}, f.miner), j.Finish(ctx)))
	if f.mined.Load() != 5 {
		t.Errorf("5 records were mined %d times", f.mined.Load())
	}
	check(t, os.Rename(f.input("away"), f.input("a.xml")))
	f.wantSameAsLocal()
}

func TestSlowWorkerYieldsToTheShardThatIsThere(t *testing.T) {
	f := newFixture(t, map[string]string{"a.jsonl": lines(1)})
	j := f.submit()
	_, err := j.Split(t.Context(), 0)
	check(t, err)
	slow := f.miner.Model
	slow.Mine = func(ctx context.Context, doc argument.Document) (argument.Document, error) {
		// Meanwhile another stores the shard, and is lost before its receipt.
		err := errors.Join(j.Mine(ctx, Shard{}, f.miner), os.Remove(f.output(Shard{}.receipt())))
		doc.Model = "other bytes"
		return doc, err
	}
	check(t, j.Mine(t.Context(), Shard{}, NewMiner(slow, 1, func(message string) { t.Error(message) })))
	if m := f.complete(j); m.Totals.Claims != 1 {
		t.Errorf("the totals are %+v", m.Totals)
	}
	f.wantSameAsLocal()
}

func TestInputThatChanges(t *testing.T) {
	f := newFixture(t, map[string]string{"a.jsonl": lines(1), "gone.jsonl": lines(1), "grown.jsonl": lines(1)})
	j := f.submit()
	check(t, os.Rename(f.Input, f.Input+"-away"))
	_, err := j.Split(t.Context(), 0)
	wantError(t, err, "cannot fetch the input") // a worker without the mount must not blame the files
	check(t, errors.Join(os.Rename(f.Input+"-away", f.Input), os.Remove(f.input("gone.jsonl"))))
	f.write("grown.jsonl", lines(2))
	m := f.complete(j)
	if got := fmt.Sprint(m.Inputs[1].Errors, m.Inputs[2].Errors); m.Totals.Records != 1 || !strings.Contains(got, "gone.jsonl: it cannot be fetched") || !strings.Contains(got, "and now has") {
		t.Errorf("%+v, with errors %s", m.Totals, got)
	}
}

func TestRecordThatBreaksTheModelIsKept(t *testing.T) {
	f := newFixture(t, map[string]string{"a.txt": "Poison.", "b.txt": "Ferns help."})
	if got, want := f.complete(f.submit()).Totals, (results.Counts{Records: 2, Unmined: 1, Claims: 1}); got != want {
		t.Errorf("the totals are %+v, want %+v", got, want)
	}
}

func TestOtherModelIsRefused(t *testing.T) {
	f := newFixture(t, map[string]string{"a.jsonl": lines(1)})
	j := f.submit()
	_, err := j.Split(t.Context(), 0)
	check(t, err)
	err = j.Mine(t.Context(), Shard{}, NewMiner(Model{ID: f.Model, SHA256: "2"}, 1, nil))
	if wantError(t, err, "the job needs model fake@1"); errors.As(err, new(Fatal)) {
		t.Error("the refusal must leave the shard to another worker")
	}
	f.complete(j)
	f.wantSameAsLocal()
}

func TestLostShardIsMadeAnew(t *testing.T) {
	f := newFixture(t, map[string]string{"a.jsonl": lines(5)})
	j := f.submit()
	f.mineAll(j)
	check(t, os.Remove(f.output(j.shardName(Shard{0, 1}))))
	if err := j.Finish(t.Context()); !errors.As(err, new(Fatal)) {
		t.Fatalf("finished without a shard: %v", err)
	}
	if f.complete(f.submit()); f.mined.Load() != 5+2 {
		t.Errorf("%d records were mined", f.mined.Load())
	}
	f.wantSameAsLocal()
}

func TestFetch(t *testing.T) {
	f := newFixture(t, map[string]string{"a.xml": pubmed("9", 1, 2, 3)})
	j, to := f.submit(), t.TempDir()
	fetch := func(to string) error {
		_, err := j.Fetch(t.Context(), store.Location(to))
		return err
	}
	wantError(t, fetch(to), "has not finished")
	shard := f.complete(j).Shards[0].Path
	wantError(t, fetch(f.Input), "is not empty")
	check(t, fetch(to))
	check(t, os.WriteFile(filepath.Join(to, shard), []byte("damaged"), 0o600))
	check(t, fetch(to))
	check(t, os.WriteFile(f.output(shard), []byte("damaged"), 0o600))
	wantError(t, fetch(t.TempDir()), "does not have the checksum")
	f.Output = store.Location(to)
	f.wantSameAsLocal()
}
