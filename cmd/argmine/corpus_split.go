package main

import (
	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/curate"
	"github.com/argmine/argmine/internal/group"
)

func newSplitCommand() *cobra.Command {
	var (
		how      curate.Splitting
		by       group.By
		output   string
		leaveOut bool
	)
	cmd := &cobra.Command{
		Use:   "split PATH... -o DIR",
		Short: "Make seeded folds, or leave out one group at a time",
		Long: `Split writes a folder for each fold, with train.jsonl, dev.jsonl and test.jsonl.
Every text is tested on exactly once, groups are spread evenly, and duplicates
stay together.

` + labelledHelp,
		Example: `  argmine corpus split gold.jsonl --folds 10 --seed 1 -o folds
  argmine corpus split gold.jsonl --leave-one-out --group sdg -o domains`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if how.Folds < 2 || !(how.Dev >= 0 && how.Dev < 1) {
				return usageErrorf("--folds must be at least 2, and --dev from 0 to below 1")
			}
			if err := needNewFolder(output); err != nil {
				return err
			}
			if leaveOut {
				how.Folds = 0
			}
			c, err := curate.Load(paths, by, logTo(cmd.ErrOrStderr()))
			if err != nil {
				return err
			}
			splits, err := c.Split(how)
			if err != nil {
				return err
			}
			if err := writeFolder(output, splits.Write); err != nil {
				return err
			}
			return splits.Page().WriteText(cmd.OutOrStdout())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&output, "output", "o", "", "write the folds to this new `folder`")
	flags.IntVar(&how.Folds, "folds", 10, "`number` of folds")
	flags.BoolVar(&leaveOut, "leave-one-out", false, "make each group the test set of one fold")
	flags.Float64Var(&how.Dev, "dev", 0.2, "`share` of each fold's other texts to keep for development")
	flags.Uint64Var(&how.Seed, "seed", 1, "seed of the shuffle")
	registerGroup(cmd, &by)
	cmd.MarkFlagsMutuallyExclusive("folds", "leave-one-out")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}
