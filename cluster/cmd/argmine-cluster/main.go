// Argmine-cluster mines large collections, such as all of PubMed, on many
// machines. It is a binary of its own so that argmine does without Temporal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/format/outline"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second signal ends the process
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run returns the exit status, which has the meanings of argmine's.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root, parsed := newRootCommand(), false
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.PersistentPreRun = func(*cobra.Command, []string) { parsed = true }
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		say(cmd, "interrupted; a job that has started goes on")
		return 130
	case !parsed || errors.As(err, new(usageError)):
		say(cmd, "%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
		return 2
	case !errors.Is(err, errReported):
		say(cmd, "%v", err)
	}
	return 1
}

// errReported is a failure that the command's output explains.
var errReported = errors.New("see above")

// usageError is a mistake in the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func say(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.ErrOrStderr(), "argmine-cluster:", outline.Legible(fmt.Sprintf(format, args...)))
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "argmine-cluster",
		Short: "Mine large collections of abstracts on many machines",
		Long: `argmine-cluster mines large collections of abstracts on many machines, which a
Temporal server coordinates. A job is known by its OUTPUT.

` + locationHelp,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	server := new(serverFlags)
	server.register(root)
	root.AddCommand(newSubmitCommand(server), newWorkerCommand(server), newStatusCommand(server), newCancelCommand(server), newFetchCommand())
	return root
}
