package main

import (
	"github.com/spf13/cobra"

	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format/outline"
)

func newFetchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fetch OUTPUT FOLDER",
		Short: "Copy a finished job's results to a folder, for argmine add",
		Long: `Fetch copies a finished job's results and verifies their checksums. Run again, it
copies only what is missing or damaged.`,
		Args: takes("OUTPUT", "FOLDER"),
		RunE: func(cmd *cobra.Command, args []string) error {
			to, err := store.Parse(args[1])
			if err != nil {
				return usageError{err}
			}
			return withJob(cmd, args[0], func(j *job.Job) error {
				m, err := j.Fetch(cmd.Context(), to)
				if err == nil {
					say(cmd, "%s has %s in %s, all verified", to, outline.Plural(m.Totals.Records, "record"), outline.Plural(len(m.Shards), "shard"))
				}
				return err
			})
		},
	}
}
