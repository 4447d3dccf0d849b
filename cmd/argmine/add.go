package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/collect"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/progress"
)

var addServices = [...]literature.Service{literature.PubMed, literature.EuropePMC, literature.OpenAlex}

type addFlags struct {
	library                      libraryFlag
	read                         format.ReadOptions
	queries                      [len(addServices)]string
	model, vocabulary, ids, sdg  string
	service, saved               string
	limit, threads               int
	remine, quiet, setVocabulary bool
}

func newAddCommand() *cobra.Command {
	var f addFlags
	cmd := &cobra.Command{
		Use:   "add [PATH...]",
		Short: "Add records to a library, from files or a literature search, and mine them",
		Long: `Add stores records in a library, merges duplicates, applies PubMed's revisions and
deletions, tags SDG targets, and mines the abstracts that are new. If it is stopped,
run it again. With no PATH or search, it mines what an earlier run left.

A PATH is a file or folder that argmine mine can read, or - for standard input.
The results of an argmine-cluster job are checked and stored, and not mined again.`,
		Example: `  argmine add pubmed.nbib scopus.ris
  argmine add --pubmed 'ramipril AND mortality' --limit 500
  argmine add --sdg 3.1 --service europepmc
  argmine add --ids pmids.txt
  argmine add --saved all`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			f.setVocabulary = cmd.Flags().Changed("vocabulary")
			return f.run(cmd, paths)
		},
	}
	f.library.register(cmd)
	flags := cmd.Flags()
	flags.SortFlags = false
	for i, service := range addServices {
		flags.StringVar(&f.queries[i], string(service), "", "search "+service.Title()+" with this `query`, and save the search")
	}
	flags.StringVar(&f.sdg, "sdg", "", "search by the query of this SDG `target` or goal; with another query, for what matches both")
	flags.StringVar(&f.ids, "ids", "", "fetch the PMIDs and DOIs in this `list`: a file, - or the identifiers with commas")
	flags.StringVar(&f.service, "service", "", "ask this `service` for --sdg and --ids: pubmed, europepmc or openalex")
	flags.StringVar(&f.saved, "saved", "", "run the saved search with this `number`, or all, for what is new")
	flags.IntVar(&f.limit, "limit", 0, "fetch at most this `many` records for each search (default: all)")
	flags.StringVar(&f.vocabulary, "vocabulary", "", "tag this library with the SDG vocabulary in this `path` from now on; '' restores the built-in one")
	flags.StringVar(&f.model, "model", "small", "mine with this `model`: a name, or a folder made by argmine train")
	flags.BoolVar(&f.remine, "remine", false, "also mine again what another model mined; corrections stay")
	flags.IntVar(&f.threads, "threads", 0, "mine this `many` records at once (default: one for each core)")
	registerReading(cmd, &f.read)
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress bar or summary, only warnings and errors")
	return cmd
}

// chooseThreads checks the value of --threads, and turns 0 into the number of cores.
func chooseThreads(threads int) (int, error) {
	if threads < 0 || threads > maxThreads {
		return 0, usageErrorf("--threads is %d, and must be from 1 to %d, or 0 for all cores", threads, maxThreads)
	}
	return cmp.Or(threads, runtime.GOMAXPROCS(0)), nil
}

func (f *addFlags) run(cmd *cobra.Command, paths []string) error {
	threads, err := chooseThreads(f.threads)
	if err != nil {
		return err
	}
	if _, err := format.NewReader(nil, f.read); err != nil {
		return usageError{err}
	}
	if f.limit < 0 {
		return usageErrorf("--limit is %d, and must be 1 or more, or 0 for all", f.limit)
	}
	if f.service != "" && !slices.Contains(addServices[:], literature.Service(f.service)) {
		return usageErrorf("--service is %q, and must be pubmed, europepmc or openalex", f.service)
	}
	miner, err := loadMiner(f.model)
	if err != nil {
		return err
	}
	brings := len(paths) > 0 || cmp.Or(f.queries[:]...)+f.sdg+f.ids != "" || f.setVocabulary
	return f.library.with(cmd, brings, func(lib *library.Library) error {
		log := cmd.ErrOrStderr()
		var bar *progress.Bar
		var last collect.Progress
		run := &collect.Run{Library: lib, Miner: miner, Threads: threads}
		run.Log = func(message string) { logTo(bar.Above(log))(message) }
		run.Progress = func(p collect.Progress) {
			if (p.Stage != last.Stage || p.Done < last.Done) && !f.quiet {
				bar.Finish()
				bar, last.Done = progress.OnTerminal(log), 0
			}
			for range p.Done - last.Done {
				bar.Step(p.Share, false)
			}
			last = p
		}
		err := f.collect(cmd, run, paths)
		bar.Finish()
		if !f.quiet && (err == nil || run.Report != collect.Report{}) {
			fmt.Fprintln(log, run.Report)
			if s, err := lib.Status(context.WithoutCancel(cmd.Context())); err == nil {
				fmt.Fprintf(log, "%s has %s and %s.\n", lib.Path(), outline.Plural(s.Records, "record"), outline.Plural(s.Claims, "claim"))
			}
		}
		if errors.Is(err, context.Canceled) {
			logTo(log)("what was done is saved: run the same command to go on")
		} else if err == nil && run.Report.Failed > 0 {
			return errReported
		}
		return err
	})
}

func (f *addFlags) collect(cmd *cobra.Command, run *collect.Run, paths []string) error {
	ctx, client := cmd.Context(), literature.New(literature.FromEnv())
	if f.setVocabulary {
		if err := run.Library.SetVocabulary(ctx, f.vocabulary); err != nil {
			return err
		}
	}
	searches, err := f.searches(ctx, run.Library)
	if err != nil {
		return err
	}
	for _, s := range searches {
		if err := client.Check(collect.Request(s)); err != nil {
			return err
		}
	}
	if _, err := run.Library.Retag(ctx); err != nil {
		return err
	}
	if f.read.Stdin = cmd.InOrStdin(); len(paths) > 0 {
		if err := run.Files(ctx, paths, f.read, ""); err != nil {
			return err
		}
	}
	if f.ids != "" {
		if err := f.fetchIDs(cmd, run, client); err != nil {
			return err
		}
	}
	for _, s := range searches {
		if err := run.Search(ctx, client, s); err != nil {
			return err
		}
	}
	return run.Mine(ctx, f.remine)
}

// searches returns the new searches that the flags ask for, and then the saved ones.
func (f *addFlags) searches(ctx context.Context, lib *library.Library) (searches []library.SavedSearch, err error) {
	vocabulary, err := lib.Vocabulary(ctx)
	if err != nil {
		return nil, err
	}
	onlySDG := f.sdg != "" && cmp.Or(f.queries[:]...) == ""
	for i, service := range addServices {
		if f.queries[i] != "" || onlySDG && string(service) == cmp.Or(f.service, string(literature.PubMed)) {
			more, err := collect.Searches(vocabulary, string(service), f.queries[i], f.sdg, f.limit)
			if err != nil {
				return nil, usageError{err}
			}
			searches = append(searches, more...)
		}
	}
	if f.saved == "" {
		return searches, nil
	}
	saved, err := lib.SavedSearches(ctx)
	saved = slices.DeleteFunc(saved, func(s library.SavedSearch) bool { return f.saved != "all" && f.saved != strconv.FormatInt(s.ID, 10) })
	if err == nil && len(saved) == 0 {
		err = usageErrorf("--saved %s names no saved search: argmine library searches lists them", f.saved)
	}
	for i := range saved {
		saved[i].Limit = cmp.Or(f.limit, saved[i].Limit)
	}
	return append(searches, saved...), err
}

func (f *addFlags) fetchIDs(cmd *cobra.Command, run *collect.Run, client *literature.Client) error {
	list, err := os.ReadFile(f.ids)
	if f.ids == format.Stdin {
		list, err = io.ReadAll(cmd.InOrStdin())
	} else if ids, _ := literature.ParseIDs(f.ids); err != nil && len(ids) > 0 {
		list, err = []byte(f.ids), nil
	}
	if err != nil {
		return err
	}
	ids, err := literature.ParseIDs(string(list))
	if err != nil {
		run.Report.Failed++
		run.Log("--ids: " + err.Error())
	} else if len(ids) == 0 {
		return fmt.Errorf("%s holds no PMID or DOI", f.ids)
	}
	if len(ids) == 0 {
		return nil
	}
	return run.Fetch(cmd.Context(), client, literature.Request{Service: literature.Service(f.service), IDs: ids})
}
