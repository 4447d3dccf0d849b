package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/batch"
	"github.com/argmine/argmine/internal/export"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
)

func newExportCommand() *cobra.Command {
	var f selectionFlags
	var brief string
	cmd := &cobra.Command{
		Use:   "export [QUESTION]",
		Short: "Write a library, or a selection from it, in any format",
		Long: `Export writes records with people's corrections applied. Text and tables hold the
selected findings and their evidence; the other formats hold their whole records.

` + questionHelp,
		Example: `  argmine export -o evidence.xlsx
  argmine export ramipril --year 2000- --show main -o ramipril.csv
  argmine export --checked --format brat -o corrections/
  argmine export --checked --format sciark -o corrections.json
  argmine export --brief 3.1 -o brief.docx`,
		RunE: func(cmd *cobra.Command, words []string) error {
			if err := f.complete(words); err != nil {
				return err
			}
			return f.library.with(cmd, false, func(lib *library.Library) error { return f.export(cmd, lib, brief) })
		},
	}
	f.register(cmd, "all", 0)
	cmd.Flags().StringVar(&f.output.format, "format", "", "write this `format`: "+strings.Join(format.OutputNames(), ", "))
	cmd.Flags().StringVar(&brief, "brief", "", "write the policy brief on this SDG `target`, as html or docx")
	cmd.MarkFlagsMutuallyExclusive("brief", "sdg")
	return cmd
}

// export writes the selection or, if brief names a target, the brief on it.
func (f *selectionFlags) export(cmd *cobra.Command, lib *library.Library, brief string) error {
	ctx, warn := cmd.Context(), logTo(cmd.ErrOrStderr())
	job := export.Job{Library: lib, Selection: f.selection, Limit: f.limit}
	if brief != "" {
		vocabulary, err := lib.Vocabulary(ctx)
		if err != nil {
			return err
		}
		f.output.outputFor = func(name, path string) (format.Output, error) {
			err := job.AsBrief(vocabulary, brief, name, path)
			return job.Output, err
		}
	}
	to := batch.Job{Stdout: cmd.OutOrStdout()}
	if err := f.output.chooseOutput(&to); err != nil {
		return err
	}
	own, _ := os.Stat(lib.Path())
	if other, err := os.Stat(to.Path); err == nil && os.SameFile(own, other) {
		return usageErrorf("%s is the library, which must not be overwritten: write somewhere else", to.Path)
	}
	var summary *outline.Summary
	var err error
	if job.Output = to.Output; to.Path == "" {
		summary, err = job.Write(ctx, format.Target{W: to.Stdout, Text: to.Text, Warn: warn})
	} else {
		summary, err = job.Save(ctx, to.Path, warn)
	}
	if err == nil {
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s with %s.\n", outline.Plural(summary.Written, "record"), outline.Plural(summary.Claims, "claim"))
	}
	return err
}
