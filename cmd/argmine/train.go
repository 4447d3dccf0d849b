package main

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/argmine/argmine/internal/train"
)

func newTrainCommand() *cobra.Command {
	options := train.Options{Bundled: bundledModels}
	var seed uint64
	cmd := &cobra.Command{
		Use:   "train RECIPE -o DIR",
		Short: "Train a model on labelled abstracts",
		Long: `Train fine-tunes a pretrained encoder, or a model such as "small", on brat
folders, SciARK JSON or labelled JSON Lines. The epoch that scores best on the
development data is left in DIR, ready for --model. After an interruption or a
kill, the same command resumes from the last checkpoint.

A recipe is a short TOML file (docs/training.md has every setting):

  version = 1
  model = "small"     # or: encoder = "sentence-transformers/all-MiniLM-L6-v2"

  [[data]]
  train = "my-brat-folder"`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Threads < 1 {
				return usageErrorf("--threads must be at least 1")
			}
			recipe, err := train.ReadRecipe(args[0])
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				recipe.Seed = seed
			}
			options.Root = cmp.Or(options.Root, filepath.Dir(args[0]))
			options.Log, options.Terminal = os.Stderr, term.IsTerminal(int(os.Stderr.Fd()))
			return train.Run(cmd.Context(), recipe, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "write the model and its checkpoint to this `folder`")
	flags.StringVar(&options.Root, "data", "", "find the recipe's relative paths in this `folder` (default: the recipe's own)")
	flags.Uint64Var(&seed, "seed", 0, "use this seed instead of the recipe's")
	flags.IntVar(&options.Threads, "threads", runtime.GOMAXPROCS(0), "number of cores to use")
	flags.BoolVar(&options.Restart, "restart", false, "start again, replacing any checkpoint or model in the output folder")
	flags.DurationVar(&options.CheckpointEvery, "checkpoint-every", 2*time.Minute, "time between checkpoints")
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}
