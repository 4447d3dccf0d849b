package main

import (
	"github.com/spf13/cobra"

	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/job"
)

func newCancelCommand(server *serverFlags) *cobra.Command {
	return &cobra.Command{
		Use:   "cancel OUTPUT",
		Short: "Stop a job, keeping its shards so that submit can continue it",
		Args:  takes("OUTPUT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withJob(cmd, args[0], func(j *job.Job) error {
				c, err := server.dial(cmd, nil)
				if err != nil {
					return err
				}
				defer c.Close()
				wasRunning, err := flow.Cancel(cmd.Context(), c, j)
				if wasRunning {
					say(cmd, "cancelled job %s; the same submit command continues it", j.ID)
				} else if err == nil {
					say(cmd, "job %s is not running on this server", j.ID)
				}
				return err
			})
		},
	}
}
