package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/curate"
	"github.com/argmine/argmine/internal/group"
)

func newStatsCommand() *cobra.Command {
	var (
		report reportFlags
		by     group.By
		plot   string
	)
	cmd := &cobra.Command{
		Use:   "stats PATH...",
		Short: "Count a corpus, and plot where its claims and evidence are",
		Long: `Stats counts abstracts, sentences, claims, evidence and links, says how often the
first evidence comes before the first claim, and draws a histogram of their
positions. Its rows are the SDGs if the texts have them, and else the folders.

` + labelledHelp,
		Example: "  argmine corpus stats gold.jsonl --group topic --plot positions.svg",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if plot != "" && !strings.EqualFold(filepath.Ext(plot), ".svg") {
				return usageErrorf("--plot writes SVG: name a FILE.svg")
			}
			if err := report.check(append(paths, by.Table)...); err != nil {
				return err
			}
			c, err := curate.Load(paths, by, logTo(cmd.ErrOrStderr()))
			if err == nil && !c.Grouped() {
				err = c.Regroup(group.By{Field: group.Folder})
			}
			if err != nil {
				return err
			}
			stats := c.Stats()
			if err := report.write(cmd, stats); err != nil || plot == "" {
				return err
			}
			return writeOutput(cmd, plot, func(w io.Writer) error {
				_, err := io.WriteString(w, string(stats.Plot()))
				return err
			})
		},
	}
	report.register(cmd, "output", "o")
	cmd.Flags().StringVar(&plot, "plot", "", "write the histogram to this SVG `file`")
	registerGroup(cmd, &by)
	return cmd
}
