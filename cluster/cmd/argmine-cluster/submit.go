package main

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/cluster/internal/store"
	"github.com/argmine/argmine/internal/format"
	"github.com/argmine/argmine/internal/results"
)

const maxShardRecords = 50_000 // a worker holds a few shards in memory

type submitFlags struct {
	request       job.Request
	pace          flow.Pace
	output, model string
	after         []string
	wait          bool
}

func newSubmitCommand(server *serverFlags) *cobra.Command {
	var f submitFlags
	cmd := &cobra.Command{
		Use:   "submit INPUT -o OUTPUT",
		Short: "Start a job that mines every file in a folder or under an S3 prefix",
		Long: `Submit starts a job that mines every file below INPUT. The same command again
changes nothing while the job runs or once it has finished, and continues it if it
was cancelled or has failed.

` + locationHelp,
		Example: `  argmine-cluster submit s3://pubmed/files -o s3://pubmed/mined/baseline --format parquet
  argmine-cluster submit s3://pubmed/files -o s3://pubmed/mined/update-1 --after s3://pubmed/mined/baseline`,
		Args: takes("INPUT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := f.check(args[0]); err != nil {
				return usageError{err}
			}
			return f.run(cmd, server)
		},
	}
	flags, r := cmd.Flags(), &f.request
	flags.SortFlags = false
	flags.StringVarP(&f.output, "output", "o", "", "write the results to this empty `location`")
	flags.StringVar((*string)(&r.Format), "format", string(results.JSONLines), "write shards in this `format`: jsonl or parquet")
	flags.StringVar(&f.model, "model", "small", "pin this `model`: a name, or a folder made by argmine train")
	flags.StringArrayVar(&r.Include, "include", nil, "read only the files that match this `pattern`, such as '*.xml.gz'; may be repeated")
	flags.StringArrayVar(&f.after, "after", nil, "leave out the files that the finished job at this `location` has read; may be repeated")
	flags.BoolVar(&f.wait, "wait", false, "follow the job until it ends, as status --wait does")
	flags.IntVar(&r.ShardRecords, "shard-records", 1000, "put at most this `many` records in a shard")
	flags.IntVar(&f.pace.Parallel, "parallel", 1000, "offer the workers about this `many` shards at a time")
	flags.DurationVar(&f.pace.Heartbeat, "heartbeat-timeout", time.Minute, "give a task to another worker after this `long` a silence")
	flags.StringVar(&r.From, "from", "", "read every file as this `format`: "+strings.Join(format.InputNames(), ", "))
	flags.StringVar(&r.AbstractColumn, "abstract-column", "", "take abstracts from the column with this `name`")
	flags.StringVar(&r.TitleColumn, "title-column", "", "take titles from the column with this `name`")
	flags.BoolVar(&r.FullText, "full-text", false, "read the results, discussion and conclusions of JATS and PDF too")
	return cmd
}

// check completes the request from the command line.
func (f *submitFlags) check(input string) error {
	r := &f.request
	switch {
	case f.output == "":
		return errors.New("name a folder or S3 prefix for the results with -o")
	case r.ShardRecords < 1 || r.ShardRecords > maxShardRecords:
		return fmt.Errorf("--shard-records is %d, and must be from 1 to %d", r.ShardRecords, maxShardRecords)
	case f.pace.Parallel < 1 || f.pace.Parallel > flow.MaxParallel:
		return fmt.Errorf("--parallel is %d, and must be from 1 to %d", f.pace.Parallel, flow.MaxParallel)
	case f.pace.Heartbeat < time.Second:
		return fmt.Errorf("--heartbeat-timeout is %v, and must be 1s or more", f.pace.Heartbeat)
	}
	for _, pattern := range r.Include {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--include %q: %w", pattern, err)
		}
	}
	var locations []store.Location
	for _, typed := range append([]string{input, f.output}, f.after...) {
		location, err := store.Parse(typed)
		if err != nil {
			return err
		}
		locations = append(locations, location)
	}
	r.Input, r.Output, r.After = string(locations[0]), locations[1], locations[2:]
	_, err := format.NewReader(nil, format.ReadOptions{From: r.From})
	return errors.Join(err, r.Format.Check())
}

func (f *submitFlags) run(cmd *cobra.Command, server *serverFlags) error {
	ctx, r := cmd.Context(), f.request
	model, err := loadModel(f.model)
	if err != nil {
		return err
	}
	c, err := server.dial(cmd, nil)
	if err != nil {
		return err
	}
	defer c.Close()
	r.Model, r.ModelSHA256, r.Warn = model.ID, model.SHA256, func(message string) { say(cmd, "%s", message) }
	j, isNew, err := job.Submit(ctx, r)
	if errors.Is(err, job.ErrNothingNew) {
		say(cmd, "there is nothing to do: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	defer j.Close()

	manifest, err := j.Manifest(ctx)
	started := false
	if err == nil && manifest == nil {
		started, err = flow.Start(ctx, c, j, f.pace)
	}
	switch {
	case err != nil:
		return fmt.Errorf("job %s was not started, so run the same command again: %w", j.ID, err)
	case manifest != nil:
		say(cmd, "this job has already finished")
	case !started:
		say(cmd, "this job is already running")
	case !isNew:
		say(cmd, "continuing this job where it stopped")
	}
	return report(cmd, c, j, f.wait, writeText)
}
