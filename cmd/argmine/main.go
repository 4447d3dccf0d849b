// Argmine finds the claims in scientific abstracts, the evidence for and
// against them, and the links between the two.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/format/outline"
)

// Exit statuses. The last is the shell's convention for Ctrl-C.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() {
	os.Exit(run())
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "argmine",
		Short:         "Find claims, evidence and their links in scientific abstracts",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		newMineCommand(),
		newConvertCommand(),
		newSDGCommand(),
		newAddCommand(),
		newSearchCommand(),
		newExportCommand(),
		newLibraryCommand(),
		newServeCommand(),
		newTrainCommand(),
		newEvalCommand(),
		newReproduceCommand(),
		newAgreeCommand(),
		newCorpusCommand(),
		newVersionCommand(),
	)
	return root
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal asks the command to stop; a second one ends the process.
	context.AfterFunc(ctx, stop)

	root := newRootCommand()
	started := false
	// cobra checks required and exclusive flags only after this hook, so do it here:
	// then every error before the command starts is one of usage.
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
		started = err == nil
		return err
	}
	cmd, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errReported):
		return exitFailed
	case !started || errors.As(err, new(usageError)):
		fmt.Fprintf(os.Stderr, "argmine: %s\nRun '%s --help' for usage.\n", outline.Legible(strings.TrimSpace(err.Error())), cmd.CommandPath())
		return exitUsage
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "argmine: interrupted")
		return exitInterrupted
	default:
		fmt.Fprintf(os.Stderr, "argmine: %s\n", outline.Legible(err.Error()))
		return exitFailed
	}
}

// errReported is a failure that the command has already explained.
var errReported = errors.New("some input was unreadable")

// usageError is a mistake in the command line, as opposed to a failure.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error {
	return usageError{fmt.Errorf(format, args...)}
}
