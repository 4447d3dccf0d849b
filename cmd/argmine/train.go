package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/baseline"
	"github.com/argmine/argmine/internal/fit"
	"github.com/argmine/argmine/internal/hub"
	"github.com/argmine/argmine/internal/train"
)

func newTrainCommand() *cobra.Command {
	options := fit.Options{Bundled: bundledModels}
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
  train = "my-brat-folder"

With system = "NAME" it trains one of the two papers' systems instead:
docs/baselines.md lists them.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if options.Threads < 1 {
				return usageErrorf("--threads must be at least 1")
			}
			options.Root, options.Log = cmp.Or(options.Root, filepath.Dir(args[0])), cmd.ErrOrStderr()
			if cmd.Flags().Changed("seed") {
				return trainRecipe(cmd.Context(), args[0], &seed, options)
			}
			return trainRecipe(cmd.Context(), args[0], nil, options)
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

// trainRecipe trains argmine's own model or one of the papers' systems, as the recipe says.
func trainRecipe(ctx context.Context, path string, seed *uint64, options fit.Options) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if head, _ := fit.ReadHead(data); head.System != "" { // either parser reports any error
		recipe, err := baseline.ParseRecipe(data)
		if err == nil && seed != nil {
			recipe, err = recipe.With(map[string]any{"seed": *seed})
		}
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		return (&baseline.Shelf{Fetch: hub.Encoder}).Train(ctx, recipe, options)
	}
	recipe, err := train.ParseRecipe(data)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if seed != nil {
		recipe.Seed = *seed
	}
	return train.Run(ctx, recipe, options)
}
