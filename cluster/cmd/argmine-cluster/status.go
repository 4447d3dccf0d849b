package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"

	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/internal/format/outline"
)

func newStatusCommand(server *serverFlags) *cobra.Command {
	var (
		format string
		wait   bool
	)
	cmd := &cobra.Command{
		Use:   "status OUTPUT",
		Short: "Show a job's progress, its workers and its unreadable input",
		Long: `Status shows the job at OUTPUT. It exits with 0 while the job runs, and once it
has finished with no unreadable input.`,
		Args: takes("OUTPUT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			write := map[string]statusWriter{"text": writeText, "json": writeJSON}[format]
			if write == nil {
				return usageErrorf("--format is %q, and must be text or json", format)
			}
			options, err := server.options(cmd)
			if err != nil {
				return err
			}
			c, err := client.NewLazyClient(options) // a finished job needs no server
			if err != nil {
				return err
			}
			defer c.Close()
			return withJob(cmd, args[0], func(j *job.Job) error { return report(cmd, c, j, wait, write) })
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "write this `format`: text or json")
	cmd.Flags().BoolVar(&wait, "wait", false, "show the progress on standard error until the job ends")
	return cmd
}

// report writes a job's status, at once or when it has ended.
func report(cmd *cobra.Command, c client.Client, j *job.Job, wait bool, write statusWriter) error {
	s, err := flow.Inspect(cmd.Context(), c, j)
	if err == nil && wait {
		s, err = follow(cmd, c, j, s)
	}
	if err != nil {
		return err
	}
	if err := write(cmd.OutOrStdout(), s); err != nil {
		return err
	}
	if s.State == flow.Running || s.State == flow.Finished && s.Unreadable+s.Totals.Unmined == 0 {
		return nil
	}
	return errReported
}

// follow outlasts a restart of the server or the storage.
func follow(cmd *cobra.Command, c client.Client, j *job.Job, s flow.Status) (flow.Status, error) {
	var last string
	var err error
	// Each look lists the receipts, so a long job gets fewer.
	for pause := 2 * time.Second; err != nil || s.State == flow.Running || s.State == flow.Unknown; pause = min(2*pause, time.Minute) {
		line := outline.Join("; ", progressLine(s), s.Error)
		switch {
		case err != nil:
			line = err.Error()
		case len(s.Retrying) > 0:
			line += "; retrying: " + s.Retrying[0].Error
		case s.State == flow.Running && len(s.Workers) == 0:
			line += "; waiting for a worker with model " + s.Model
		}
		if line != last {
			say(cmd, "%s", line)
		}
		last = line
		ctx, cancel := context.WithTimeout(cmd.Context(), pause)
		if err != nil {
			<-ctx.Done()
		}
		flow.Await(ctx, c, j)
		cancel()
		if s, err = flow.Inspect(cmd.Context(), c, j); cmd.Context().Err() != nil {
			return s, cmd.Context().Err()
		}
	}
	return s, nil
}

type statusWriter func(io.Writer, flow.Status) error

func writeJSON(w io.Writer, s flow.Status) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	e.SetEscapeHTML(false)
	return e.Encode(s)
}

func progressLine(s flow.Status) string {
	of := func(t job.Tally, noun string) string {
		return outline.Number(t.Done) + " of " + outline.Plural(t.Total, noun)
	}
	line := fmt.Sprintf("%d%%: read %s", int(100*s.Share), of(s.Files, "file"))
	if s.Shards.Total > 0 {
		line += fmt.Sprintf(", and mined %s (%s)", of(s.Records, "record"), of(s.Shards, "shard"))
	}
	return line
}

func writeText(w io.Writer, s flow.Status) error {
	var text strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-11s %s\n", label, outline.Printable(fmt.Sprintf(format, args...)))
	}
	// The first few of a list are shown, each on a row of its own.
	const few = 10
	rest := func(n int) {
		if n > few {
			row("", "and %s more, which --format json lists", outline.Number(n-few))
		}
	}
	row("Job", "%s, submitted %s", s.ID, s.Submitted.Format("2006-01-02 15:04 MST"))
	row("Input", "%s", s.Input)
	row("Output", "%s", s.Output)
	row("Model", "%s", s.Model)
	switch s.State {
	case flow.Cancelled, flow.Failed, flow.Stopped:
		row("State", "%s; the same submit command continues it", outline.Join(": ", string(s.State), s.Error))
	default:
		row("State", "%s", outline.Join(": ", string(s.State), s.Error))
	}
	row("Progress", "%s", progressLine(s))
	if s.State == flow.Running && len(s.Workers) == 0 {
		row("Workers", "none has this model yet: run argmine-cluster worker")
	} else if s.State == flow.Running {
		row("Workers", "%s seen in the last few minutes", outline.Number(len(s.Workers)))
	}
	for _, r := range s.Retrying[:min(few, len(s.Retrying))] {
		row("Retrying", "attempt %d, last on %s: %s", r.Attempt, r.Worker, r.Error)
	}
	rest(len(s.Retrying))
	if t := s.Totals; t != nil {
		row("Found", "%s, %s of evidence and %s; %s without abstract",
			outline.Plural(t.Claims, "claim"), outline.Plural(t.Evidence, "piece"), outline.Plural(t.Links, "link"), outline.Plural(t.NoAbstract, "record"))
		if t.Unmined > 0 {
			row("Not mined", "%s, kept with no model named; the workers' logs say why", outline.Plural(t.Unmined, "record"))
		}
	}
	for _, f := range s.BadFiles[:min(few, len(s.BadFiles))] {
		first := strings.Join(f.Errors[:min(1, len(f.Errors))], "")
		row("Bad file", "%s (%s unreadable, %s kept)", first, outline.Number(f.Unreadable), outline.Plural(f.Records, "record"))
	}
	rest(len(s.BadFiles))
	_, err := io.WriteString(w, text.String())
	return err
}
