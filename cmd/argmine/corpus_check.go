package main

import (
	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/curate"
)

func newCheckCommand() *cobra.Command {
	var report reportFlags
	cmd := &cobra.Command{
		Use:   "check PATH...",
		Short: "Find wrong offsets, forbidden links, duplicates and leaks",
		Long: `Check lists spans that do not match their text, links that the scheme forbids,
and texts that occur twice: within a split a duplicate, between two a leak. It
changes nothing, and exits with status 1 if it finds any.

` + labelledHelp + ` Each is one split, as
is each JSON file or brat folder within a folder.`,
		Example: `  argmine corpus check gold.jsonl
  argmine corpus check train/ dev/ test/`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := report.check(paths...); err != nil {
				return err
			}
			checkup, err := curate.Check(paths)
			if err != nil {
				return err
			}
			if err := report.write(cmd, checkup); err != nil || checkup.Problems == 0 {
				return err
			}
			return errReported
		},
	}
	report.register(cmd, "output", "o")
	return cmd
}
