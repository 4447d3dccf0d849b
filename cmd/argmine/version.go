package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/kernel"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Show the version, the bundled model and the processor instructions in use",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			miner, err := loadMiner("small")
			if err != nil {
				return err
			}
			version := "(devel)"
			if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
				version = info.Main.Version
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "argmine %s, %s, %s/%s\nmodel: %s\nkernels: %s\n",
				version, runtime.Version(), runtime.GOOS, runtime.GOARCH, miner.Model(), kernel.Path())
			return err
		},
	}
}
