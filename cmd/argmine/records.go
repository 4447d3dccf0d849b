package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/batch"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/progress"
)

const pathsHelp = `A PATH is a file, a folder or - for standard input, which is also the default.
Each file's format is told from its content: plain text (one abstract), RIS,
PubMed, Web of Science, BibTeX, EndNote XML, CSV, Excel, JSON, JATS, PDF, brat
or CoNLL, as it is or in gzip or zip.`

// recordFlags are the flags of the commands that read records and write them.
type recordFlags struct {
	read                  format.ReadOptions
	format, output        string
	dedupe, resume, quiet bool
	// outputFor, unless nil, stands in for [format.OutputFor].
	outputFor func(name, path string) (format.Output, error)
}

func (f *recordFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file`, in the format of its extension")
	flags.StringVar(&f.format, "format", "", "write this `format`: "+strings.Join(format.OutputNames(), ", "))
	registerReading(cmd, &f.read)
	flags.BoolVar(&f.dedupe, "dedupe", false, "merge duplicates, by DOI, PMID, then title and year")
	flags.BoolVar(&f.resume, "resume", false, "continue an interrupted run with -o FILE.jsonl")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no progress bar or summary, only warnings and errors")
	for flag, values := range map[string][]string{"format": format.OutputNames(), "from": format.InputNames()} {
		_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	}
}

// registerReading adds the flags that say how to read files.
func registerReading(cmd *cobra.Command, read *format.ReadOptions) {
	flags := cmd.Flags()
	flags.StringVar(&read.From, "from", "", "read every file as this `format`: "+strings.Join(format.InputNames(), ", "))
	flags.StringVar(&read.AbstractColumn, "abstract-column", "", "take abstracts from the column with this `name`")
	flags.StringVar(&read.TitleColumn, "title-column", "", "take titles from the column with this `name`")
	flags.BoolVar(&read.FullText, "full-text", false, "read the results, discussion and conclusions of JATS and PDF too")
}

// chooseOutput fills in where the job writes, and in what format.
func (f *recordFlags) chooseOutput(job *batch.Job) (err error) {
	if f.output != "-" {
		job.Path = f.output
	}
	name := f.format
	if info, err := os.Stat(job.Path); name == "" && (err == nil && info.IsDir() || strings.HasSuffix(job.Path, "/")) {
		name = "brat"
	}
	if f.outputFor == nil {
		f.outputFor = format.OutputFor
	}
	if job.Output, err = f.outputFor(name, job.Path); err != nil {
		return usageError{err}
	}
	screen, onScreen := progress.AsTerminal(job.Stdout)
	onScreen = onScreen && job.Path == ""
	switch {
	case job.Output.Folder && job.Path == "":
		return usageErrorf("%s needs a folder: name one with -o", job.Output.Name)
	case job.Output.Binary && onScreen:
		return usageErrorf("%s is not for a terminal: name a file with -o", job.Output.Name)
	case f.resume && (job.Output.Name != "jsonl" || job.Path == "" || outfile.IsDevice(job.Path)):
		return usageErrorf("--resume needs -o FILE.jsonl; argmine convert turns that into any other format")
	case onScreen:
		const widest = 110 // longer lines are hard to read
		job.Text.Width = min(screen.Width()-1, widest)
		job.Text.Colour = os.Getenv("NO_COLOR") == "" && screen.Escapes()
	}
	return nil
}

// run reads paths and writes their records. prepare, which may be nil, adds the
// mining to the job once the command line is known to be right.
func (f *recordFlags) run(cmd *cobra.Command, paths []string, prepare func(*batch.Job) error) (err error) {
	if len(paths) == 0 {
		if _, typing := progress.AsTerminal(cmd.InOrStdin()); typing {
			return usageErrorf("name a file or folder to read, or - to type or paste an abstract")
		}
		paths = []string{format.Stdin}
	}
	var mu sync.Mutex
	log := cmd.ErrOrStderr()
	job := &batch.Job{
		Dedupe: f.dedupe, Resume: f.resume, Stdout: cmd.OutOrStdout(),
		Options: changedFlags(cmd, "from", "abstract-column", "title-column", "full-text", "dedupe", "min-score"),
		Log: func(message string) {
			mu.Lock()
			defer mu.Unlock()
			fmt.Fprintln(log, "argmine:", strings.ReplaceAll(outline.Legible(message), "\n", " "))
		},
	}
	if err := f.chooseOutput(job); err != nil {
		return err
	}
	f.read.Stdin, f.read.Warn = cmd.InOrStdin(), job.Log
	if job.Reader, err = format.NewReader(paths, f.read); err != nil {
		return usageError{err}
	}
	if job.Reader.Reads(job.Path) {
		return usageErrorf("%s is among the input, which must not be overwritten: write somewhere else", job.Path)
	}
	if prepare != nil {
		if err := prepare(job); err != nil {
			return err
		}
	}
	_, onScreen := progress.AsTerminal(job.Stdout)
	if !f.quiet {
		job.Bar = progress.OnTerminal(log)
		log = job.Bar.Above(log)
	}
	if onScreen {
		job.Stdout = job.Bar.Above(job.Stdout)
	}

	signal.Ignore(syscall.SIGPIPE) // so that the run can tidy up
	summary, err := job.Run(cmd.Context())
	job.Bar.Finish()
	if isClosedPipe(err) {
		err = nil // the reader, such as head, has all that it wants
	} else if !f.quiet && (err == nil || summary.Read > 0) {
		printSummary(cmd, summary, onScreen && job.Path == "")
	}
	if err == nil && summary.Unreadable > 0 {
		return errReported
	}
	return err
}

// changedFlags spells out those of the named flags that the command has, and that are not at their default.
func changedFlags(cmd *cobra.Command, names ...string) string {
	var changed []string
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && flag.Value.String() != flag.DefValue {
			changed = append(changed, "--"+name+"="+flag.Value.String())
		}
	}
	return strings.Join(changed, " ")
}

func printSummary(cmd *cobra.Command, summary *outline.Summary, belowResults bool) {
	log, width := cmd.ErrOrStderr(), 0
	if screen, ok := progress.AsTerminal(log); ok {
		if width = screen.Width() - 1; belowResults && summary.Written > 0 {
			fmt.Fprintln(log)
		}
	}
	for _, sentence := range []string{summary.Findings(), summary.Reading()} {
		if sentence != "" {
			fmt.Fprintln(log, strings.Join(outline.Wrap(sentence, width), "\n"))
		}
	}
}

func isClosedPipe(err error) bool {
	const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232) // on Windows
	return errors.Is(err, syscall.EPIPE) || runtime.GOOS == "windows" && (errors.Is(err, brokenPipe) || errors.Is(err, noData))
}
