package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/batch"
	"github.com/argmine/argmine/internal/brief"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/sdg"
)

var sdgServices = []string{sdg.PubMed, sdg.EuropePMC, sdg.OpenAlex}

type sdgCommand struct {
	records                           recordFlags
	vocabulary, query, service, brief string
	list                              bool
}

func newSDGCommand() *cobra.Command {
	var c sdgCommand
	cmd := &cobra.Command{
		Use:   "sdg [PATH...]",
		Short: "Tag records with Sustainable Development Goal targets",
		Long: `Sdg tags each record with the SDG targets whose keyterms are in its title,
abstract or keywords, and shows the words that matched. It reads and writes as
convert does. The built-in queries for the 169 targets are model-written.

` + pathsHelp,
		Example: `  argmine sdg search.ris -o tagged.xlsx
  argmine sdg --list
  argmine sdg --query 3.1 --service pubmed
  argmine sdg mined.jsonl --brief 3.1 -o brief.docx`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.vocabulary, "vocabulary", "", "use the queries in this `file` or folder: TOML, or Aurora's XML")
	flags.BoolVar(&c.list, "list", false, "list the targets")
	flags.StringVar(&c.query, "query", "", "print the query of this `target` or goal, and its form for each search service")
	flags.StringVar(&c.service, "service", "", "with --query, print only the form for this `service`: "+strings.Join(sdgServices, ", "))
	flags.StringVar(&c.brief, "brief", "", "write a policy brief on this `target` from mined records, as html or docx")
	c.records.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("list", "query", "brief")
	for _, flag := range []string{"output", "format"} {
		cmd.MarkFlagsMutuallyExclusive("list", "query", flag)
	}
	_ = cmd.RegisterFlagCompletionFunc("service", cobra.FixedCompletions(sdgServices, cobra.ShellCompDirectiveNoFileComp)) // fails only for an unknown flag
	return cmd
}

func (c *sdgCommand) run(cmd *cobra.Command, paths []string) error {
	query := cmd.Flags().Changed("query")
	switch {
	case (c.list || query) && len(paths) > 0:
		return usageErrorf("--list and --query read no records, but %q was given", paths[0])
	case c.service != "" && !query:
		return usageErrorf("--service needs --query TARGET")
	case c.service != "" && !slices.Contains(sdgServices, c.service):
		return usageErrorf("unknown service %q: use one of %s", c.service, strings.Join(sdgServices, ", "))
	}
	vocabulary, err := sdg.Load(c.vocabulary)
	if err != nil {
		return err
	}
	if !c.list && !query {
		return c.tag(cmd, paths, vocabulary)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	if c.list {
		printTargets(out, vocabulary.Targets())
		return out.Flush()
	}
	targets, err := vocabulary.Select(c.query)
	if err != nil {
		return usageError{err}
	}
	printQueries(out, targets, c.service)
	return out.Flush()
}

func (c *sdgCommand) tag(cmd *cobra.Command, paths []string, vocabulary *sdg.Vocabulary) error {
	if cmd.Flags().Changed("brief") {
		targets, err := vocabulary.Select(c.brief)
		if err != nil {
			return usageError{err}
		}
		if len(targets) > 1 {
			return usageErrorf("a brief is on one target, such as %s, not on a whole goal", targets[0].ID)
		}
		c.records.outputFor = (&brief.Brief{Target: targets[0], Date: time.Now()}).OutputFor
	}
	var tally sdg.Tally
	err := c.records.run(cmd, paths, func(job *batch.Job) error {
		job.Mine = func(_ context.Context, doc argument.Document) (argument.Document, error) {
			doc = vocabulary.Tag(doc)
			tally.Add(&doc)
			return doc, nil
		}
		job.Threads = runtime.GOMAXPROCS(0)
		job.Options += " vocabulary=" + vocabulary.ID()
		return nil
	})
	// A resumed run has counted only its own part.
	if counts := tally.String(); err == nil && counts != "" && !c.records.quiet && !c.records.resume {
		fmt.Fprintln(cmd.ErrOrStderr(), counts)
	}
	return err
}

func printTargets(w io.Writer, targets []sdg.Target) {
	for i, t := range targets {
		if i == 0 || t.Goal != targets[i-1].Goal {
			fmt.Fprintf(w, "Goal %d: %s\n", t.Goal, sdg.GoalTitle(t.Goal))
		}
		fmt.Fprintf(w, "  %-6s %s\n", t.ID, outline.Printable(t.Title))
	}
}

// printQueries prints each target in full or, for one service, as a bare line.
func printQueries(w io.Writer, targets []sdg.Target, service string) {
	for i, t := range targets {
		if service != "" {
			fmt.Fprintln(w, t.Query(service))
			continue
		}
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintf(w, "SDG %s %s\n  %s\n", t.ID, outline.Printable(t.Title), outline.Legible(strings.Join(t.Lines, "\n  ")))
		for _, name := range sdgServices {
			fmt.Fprintf(w, "\n%s:\n%s\n", literature.Service(name).Title(), t.Query(name))
		}
	}
}
