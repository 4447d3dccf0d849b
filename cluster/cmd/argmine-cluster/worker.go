package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/cluster/internal/flow"
	"github.com/argmine/argmine/cluster/internal/job"
	"github.com/argmine/argmine/internal/model"
	"github.com/argmine/argmine/models/small"
)

const maxThreads = 1024

func newWorkerCommand(server *serverFlags) *cobra.Command {
	var (
		name    string
		threads int
		verbose bool
	)
	cmd := &cobra.Command{
		Use:   "worker",
		Short: "Mine the shards of every job that pins this worker's model",
		Long: `Worker mines on all cores until it is stopped. Run one on each machine, and add
or stop them at any time.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if threads < 0 || threads > maxThreads {
				return usageErrorf("--threads is %d, and must be from 1 to %d, or 0 for all cores", threads, maxThreads)
			}
			m, err := loadModel(name)
			if err != nil {
				return err
			}
			logAt := func(level slog.Level) *slog.Logger {
				return slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), &slog.HandlerOptions{Level: level}))
			}
			log := logAt(slog.LevelInfo)
			if verbose {
				log = logAt(slog.LevelDebug)
			}
			c, err := server.dial(cmd, logAt(slog.LevelWarn))
			if err != nil {
				return err
			}
			defer c.Close()
			miner := job.NewMiner(m, cmp.Or(threads, runtime.GOMAXPROCS(0)), func(message string) { log.Error(message) })
			return flow.Work(cmd.Context(), c, miner, log)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&name, "model", "small", "mine with this `model`: a name, or a folder made by argmine train")
	flags.IntVar(&threads, "threads", 0, "mine this `many` records at once (default: one for each core)")
	flags.BoolVarP(&verbose, "verbose", "v", false, "log the start of each task too")
	return cmd
}

func loadModel(name string) (job.Model, error) {
	folder := os.DirFS(name)
	if name == "small" {
		folder = small.FS()
	}
	config, err := fs.ReadFile(folder, model.ConfigFile)
	if err != nil {
		return job.Model{}, fmt.Errorf(`model %s: %w; give "small" or a folder made by argmine train`, name, err)
	}
	miner, err := argmine.Load(folder)
	if err != nil {
		return job.Model{}, fmt.Errorf("model %s: %w", name, err)
	}
	return job.Model{ID: miner.Model(), SHA256: fmt.Sprintf("%x", sha256.Sum256(config)), Mine: miner.Mine}, nil
}
