package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/evaluate"
	"github.com/argmine/argmine/internal/model"
)

const maxResamples = 100_000

type evalCommand struct {
	models, predictions, against, without []string
	format, output, textsFile             string
	options                               evaluate.Options
}

func newEvalCommand() *cobra.Command {
	var c evalCommand
	cmd := &cobra.Command{
		Use:   "eval GOLD...",
		Short: "Score a model, or a file of predictions, against gold labels",
		Long: `Eval prints every figure that the gold labels allow, with bootstrap intervals,
for each GOLD and as the mean over those of a kind. A GOLD is a brat folder,
SciARK JSON, CSAbstruct or labelled JSON Lines. docs/evaluation.md defines the
figures.

Give --model, --predictions or --against once for all sets or, as
cross-validation needs, once for each GOLD in the same order.`,
		Example: `  argmine eval my-brat-folder
  argmine eval dev.json --model runs/new --against small
  argmine eval my-brat-folder --predictions mined.jsonl -o errors.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, gold []string) error {
			if err := c.checkFlags(gold); err != nil {
				return err
			}
			return c.run(cmd, gold)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&c.models, "model", nil, "score this `model`: a name or a folder (default \"small\")")
	flags.StringArrayVar(&c.predictions, "predictions", nil, "score the predictions in this `file` or brat folder instead")
	flags.StringArrayVar(&c.against, "against", nil, "compare with this `model or file` of predictions, on the same texts")
	flags.StringSliceVar(&c.without, "without", nil, "take `titles,headings` (either or both) out of sentence-labelled texts")
	flags.StringVar(&c.format, "format", "", "write `text`, json, or html with each error (default: by -o's extension, else text)")
	flags.StringVarP(&c.output, "output", "o", "", "write to this `file`")
	flags.StringVar(&c.textsFile, "write-texts", "", "only write the texts to predict on to this `file`, as JSON Lines without labels")
	flags.IntVar(&c.options.Resamples, "resamples", 2000, "number of bootstrap resamples; 0 for no intervals")
	flags.Uint64Var(&c.options.Seed, "seed", 1, "seed of the bootstrap")
	flags.IntVar(&c.options.Threads, "threads", runtime.GOMAXPROCS(0), "number of cores to use")
	cmd.MarkFlagsMutuallyExclusive("model", "predictions")
	for _, flag := range []string{"model", "predictions", "against", "format", "output"} {
		cmd.MarkFlagsMutuallyExclusive("write-texts", flag)
	}
	return cmd
}

func (c *evalCommand) checkFlags(gold []string) error {
	byExtension := map[string]string{".json": "json", ".html": "html", ".htm": "html"}
	c.format = cmp.Or(c.format, byExtension[strings.ToLower(filepath.Ext(c.output))], "text")
	switch {
	case evaluate.Formats[c.format] == nil:
		return usageErrorf("--format %q: use text, json or html", c.format)
	case c.options.Threads < 1:
		return usageErrorf("--threads must be at least 1")
	case c.options.Resamples < 0 || c.options.Resamples > maxResamples:
		return usageErrorf("--resamples must be from 0 to %d", maxResamples)
	}
	for _, names := range [][]string{c.models, c.predictions, c.against} {
		if len(names) > 1 && len(names) != len(gold) {
			return usageErrorf("%d systems for %d gold sets: give one for all, or one for each", len(names), len(gold))
		}
	}
	for _, part := range c.without {
		switch part {
		case "titles":
			c.options.Without.Titles = true
		case "headings":
			c.options.Without.Headings = true
		default:
			return usageErrorf("--without %q: use titles, headings or both", part)
		}
	}
	if out, err := os.Stat(cmp.Or(c.output, c.textsFile)); err == nil {
		for _, path := range slices.Concat(gold, c.predictions, c.against) {
			if in, err := os.Stat(path); err == nil && os.SameFile(in, out) {
				return usageErrorf("%s is an input; write to another file", path)
			}
		}
	}
	return nil
}

func (c *evalCommand) run(cmd *cobra.Command, gold []string) error {
	warn := func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), "argmine: warning:", message) }
	sets, err := evaluate.LoadSets(gold, c.options.Without, warn)
	if err != nil {
		return err
	}
	if c.textsFile != "" {
		return writeOutput(cmd, c.textsFile, func(w io.Writer) error { return writeRecords(w, evaluate.Texts(sets)) })
	}

	fromFile := func(path string) (evaluate.System, error) { return evaluate.FromFile(path, warn) }
	names, open := c.models, modelSystem
	if len(c.predictions) > 0 {
		names, open = c.predictions, fromFile
	} else if len(names) == 0 {
		names = []string{"small"}
	}
	systems, err := openSystems(names, len(sets), open)
	if err != nil {
		return err
	}
	against, err := openSystems(c.against, len(sets), func(name string) (evaluate.System, error) {
		if _, err := os.Stat(filepath.Join(name, model.ConfigFile)); err == nil || bundledModels[name] != nil {
			return modelSystem(name)
		}
		return fromFile(name)
	})
	if err != nil {
		return err
	}

	report, err := evaluate.Run(cmd.Context(), sets, systems, against, c.options)
	if err != nil {
		return err
	}
	err = writeOutput(cmd, c.output, func(w io.Writer) error { return evaluate.Formats[c.format](report, w) })
	for _, message := range report.Warnings { // last, so that they stay on the screen
		warn(message)
	}
	return err
}

func modelSystem(name string) (evaluate.System, error) {
	m, err := loadModel(name)
	if err != nil {
		return nil, err
	}
	return evaluate.FromModel(m, model.Merge), nil
}

// openSystems returns a system for each of n sets, or none if there are no names.
func openSystems(names []string, n int, open func(string) (evaluate.System, error)) ([]evaluate.System, error) {
	systems := make([]evaluate.System, len(names))
	for i, name := range names {
		var err error
		if systems[i], err = open(name); err != nil {
			return nil, err
		}
	}
	if len(systems) == 1 {
		systems = slices.Repeat(systems, n)
	}
	return systems, nil
}

func writeRecords(w io.Writer, docs []argument.Document) error {
	lines := argument.NewLineWriter(w)
	for _, doc := range docs {
		if err := lines.Write(doc); err != nil {
			return err
		}
	}
	return nil
}
