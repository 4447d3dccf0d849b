package main

import (
	"cmp"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/annotation"
	"github.com/argmine/argmine/internal/curate"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/group"
	"github.com/argmine/argmine/internal/progress"
)

type assignCommand struct {
	design        annotation.Design
	read          format.ReadOptions
	by            group.By
	output, model string
}

func newAssignCommand() *cobra.Command {
	var c assignCommand
	cmd := &cobra.Command{
		Use:   "assign PATH... --annotators A,B,C -o DIR",
		Short: "Share abstracts out to annotators, as brat projects",
		Long: `Assign writes a folder of batches for each annotator. Loads differ by at most one
abstract, overall and in each group, and all pairs of annotators meet about
equally often. A PATH is anything that argmine mine reads. Duplicates and
records with no abstract are left out, with a warning.`,
		Example: "  argmine corpus assign search.ris --annotators a1,a2,a3,a4 --model small -o project",
		Args:    cobra.MinimumNArgs(1),
		RunE:    c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "write the project to this new `folder`")
	flags.StringSliceVar(&c.design.Annotators, "annotators", nil, "the annotators' `names`")
	flags.IntVar(&c.design.Overlap, "overlap", 3, "give each abstract to this `number` of annotators, or to all if there are fewer")
	flags.IntVar(&c.design.BatchSize, "batch", 25, "put at most this `number` of abstracts in a batch")
	flags.StringVar(&c.design.Scheme, "scheme", annotation.Spans, "label `spans` and links as AbstRCT does, or sentences as SciARK does")
	flags.StringVar(&c.model, "model", "", "pre-label with this `model`: \"small\" or a folder")
	flags.Uint64Var(&c.design.Seed, "seed", 1, "seed of the shuffle")
	registerGroup(cmd, &c.by)
	flags.StringVar(&c.read.From, "from", "", "read every file as this `format`")
	flags.StringVar(&c.read.AbstractColumn, "abstract-column", "", "take abstracts from the column with this `name`")
	cobra.CheckErr(cmp.Or(cmd.MarkFlagRequired("output"), cmd.MarkFlagRequired("annotators")))
	return cmd
}

func (c *assignCommand) run(cmd *cobra.Command, paths []string) error {
	if !cmd.Flags().Changed("overlap") {
		c.design.Overlap = min(c.design.Overlap, len(c.design.Annotators))
	}
	c.read.Stdin, c.read.Warn = cmd.InOrStdin(), logTo(cmd.ErrOrStderr())
	reader, err := format.NewReader(paths, c.read)
	if err := cmp.Or(c.design.Validate(), needNewFolder(c.output), err); err != nil {
		return usageError{err}
	}
	docs, err := curate.Gather(cmd.Context(), reader, c.read.Warn)
	if err != nil {
		return err
	}
	files := make([]string, len(docs))
	for i := range docs {
		files[i] = docs[i].Source.File
	}
	groupBy, groups, err := c.by.Assign(docs, files)
	if err != nil {
		return err
	}
	plan := c.design.Assign(docs, groupBy, groups)
	if c.model != "" {
		if err := c.prelabel(cmd, plan, len(docs)); err != nil {
			return err
		}
	}
	if err := writeFolder(c.output, plan.Write); err != nil {
		return err
	}
	return plan.Page().WriteText(cmd.OutOrStdout())
}

func (c *assignCommand) prelabel(cmd *cobra.Command, plan *annotation.Plan, total int) error {
	m, err := loadModel(c.model)
	if err != nil {
		return err
	}
	bar := progress.OnTerminal(cmd.ErrOrStderr())
	defer bar.Finish()
	var done atomic.Int64
	return plan.Prelabel(cmd.Context(), m, func() { bar.Step(float64(done.Add(1))/float64(total), false) })
}
