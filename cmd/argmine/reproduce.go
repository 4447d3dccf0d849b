package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/reproduce"
)

type reproduceCommand struct {
	options     reproduce.Options
	inputs, set []string
	format      string
}

func newReproduceCommand() *cobra.Command {
	var c reproduceCommand
	cmd := &cobra.Command{
		Use:   "reproduce TABLE",
		Short: "Rebuild a table of one of the two papers",
		Long: `Reproduce trains and scores the systems in a table, and prints each figure
beside the published one. It first says what that will cost. After an
interruption, the same command resumes. docs/reproducing.md lists the rows.

  mayer-2            components in AbstRCT
  mayer-3            relations in AbstRCT
  fergadis-5         sentence roles in SciARK, over ten folds
  fergadis-6         their confusion matrix
  fergadis-figure-4  leaving one goal out, and transfer from AbstRCT`,
		Example: `  argmine corpus get sciark
  argmine reproduce fergadis-5 --dry-run
  argmine reproduce fergadis-5 --only position,bert-bilstm
  argmine reproduce mayer-2 --only glove --input glove=glove.6B.100d.txt`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: reproduce.Tables(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.checkFlags(); err != nil {
				return err
			}
			return c.run(cmd, args[0])
		},
	}
	flags, o := cmd.Flags(), &c.options
	flags.StringSliceVar(&o.Only, "only", nil, "run only these `rows`")
	flags.StringVar(&o.Corpus, "corpus", corporaFolder, "the corpus's `folder`, or one that holds abstrct and sciark")
	flags.StringVar(&c.format, "format", "text", "write `text` or json")
	flags.BoolVar(&o.DryRun, "dry-run", false, "only show the cost, and the figures of finished rows")
	flags.StringVar(&o.Output, "work", "", "keep models and features in this `folder` (default: argmine/reproduce in the user's cache)")
	flags.StringVar(&o.Encoder, "encoder", "", "use this `encoder` in place of each row's own")
	flags.StringArrayVar(&c.inputs, "input", nil, "give the vectors or features that a row needs, as `NAME=PATH`")
	flags.StringArrayVar(&c.set, "set", nil, "change a setting in each recipe that has it, as `NAME=VALUE`")
	flags.IntVar(&o.Folds, "folds", reproduce.Folds, "use only the first so many of SciARK's folds")
	flags.IntVar(&o.Threads, "threads", runtime.GOMAXPROCS(0), "number of cores to use")
	return cmd
}

func (c *reproduceCommand) checkFlags() error {
	o := &c.options
	switch {
	case c.format != "text" && c.format != "json":
		return usageErrorf("--format %q: use text or json", c.format)
	case o.Threads < 1:
		return usageErrorf("--threads must be at least 1")
	case o.Folds < 1 || o.Folds > reproduce.Folds:
		return usageErrorf("--folds must be from 1 to %d", reproduce.Folds)
	}
	o.Inputs, o.Set = map[string]string{}, map[string]any{}
	for _, input := range c.inputs {
		name, path, _ := strings.Cut(input, "=")
		if o.Inputs[name] = path; path == "" {
			return usageErrorf("--input %q: give NAME=PATH", input)
		}
	}
	for _, setting := range c.set {
		name, text, ok := strings.Cut(setting, "=")
		if !ok || slices.Contains([]string{"version", "system", "data", "exclude", "vectors", "features", "encoder"}, name) {
			return usageErrorf("--set %q: give NAME=VALUE for a setting other than the system, its data and its inputs", setting)
		}
		value := struct{ V any }{text}
		_ = toml.Unmarshal([]byte("V = "+text), &value) // what is not a TOML value is a string
		o.Set[name] = value.V
	}
	return nil
}

func (c *reproduceCommand) run(cmd *cobra.Command, table string) (err error) {
	o := c.options
	o.Bundled, o.Log, o.CheckpointEvery = bundledModels, cmd.ErrOrStderr(), 2*time.Minute
	if o.Output == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("nowhere to keep the runs (%w): name a folder with --work", err)
		}
		o.Output = filepath.Join(cache, "argmine", "reproduce")
	}
	if o.Root, err = os.Getwd(); err != nil {
		return err
	}
	o.Output = o.Path(o.Output)
	report, err := reproduce.Run(cmd.Context(), table, o)
	if errors.As(err, new(reproduce.Usage)) {
		return usageError{err}
	}
	if err != nil {
		return err
	}
	write := report.WriteText
	if c.format == "json" {
		write = report.WriteJSON
	}
	if err := write(cmd.OutOrStdout()); err != nil {
		return err
	}
	for _, row := range report.Rows {
		if row.Status == reproduce.Failed || row.Status == reproduce.NotRun && len(o.Only) > 0 {
			return errReported
		}
	}
	return nil
}
