package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/corpus/fetch"
	"github.com/argmine/argmine/internal/format/outline"
)

// corporaFolder is where "corpus get" puts the corpora, and "reproduce" looks for them.
const corporaFolder = "corpora"

func newGetCommand() *cobra.Command {
	var output, from string
	cmd := &cobra.Command{
		Use:       "get abstrct|sciark",
		Short:     "Download one of the papers' corpora from its authors, and show its licence",
		Args:      cobra.ExactArgs(1),
		ValidArgs: []string{"abstrct", "sciark"},
		RunE: func(cmd *cobra.Command, args []string) error {
			c, ok := fetch.Named(args[0])
			if !ok {
				return usageErrorf("there is no corpus %q: use abstrct or sciark", args[0])
			}
			output, from = cmp.Or(output, filepath.Join(corporaFolder, c.Name)), cmp.Or(from, c.URL)
			if err := needNewFolder(output); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Credit: %s\nLicence: %s\n", c.Credit, c.Licence)
			var files int
			var unchanged bool
			err := writeFolder(output, func(dir string) (err error) {
				if files, err = c.Download(cmd.Context(), from, dir); err == nil {
					unchanged, err = c.Unchanged(dir)
				}
				return err
			})
			if err != nil {
				return err
			}
			if !unchanged {
				fmt.Fprintln(cmd.ErrOrStderr(), "argmine: warning: the texts or labels differ from those behind the figures in docs/reproducing.md")
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s has %d files.\n", outline.Legible(output), files)
			return nil
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this new `folder` (default: corpora/NAME)")
	cmd.Flags().StringVar(&from, "from", "", "download the repository's tar.gz archive from this `URL` instead")
	return cmd
}
