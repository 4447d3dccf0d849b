package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
	"github.com/argmine/argmine/internal/web"
)

func newServeCommand() *cobra.Command {
	var (
		path   libraryFlag
		model  string
		config web.Config
	)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Open a library in the web workbench, with an HTTP API",
		Long: `Serve runs the workbench: add abstracts, search their claims, and check and correct
them in a browser. The API behind it is described at /openapi.json.

It listens only to this machine, unless it is given another address and a token.`,
		Example: `  argmine serve
  ARGMINE_TOKEN=$(openssl rand -hex 16) argmine serve --addr 0.0.0.0:8080`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			config.Token = cmp.Or(config.Token, os.Getenv("ARGMINE_TOKEN"))
			if err := config.Check(); errors.Is(err, web.ErrNoToken) {
				return usageErrorf("%v: set ARGMINE_TOKEN or --token", err)
			} else if err != nil {
				return usageError{err}
			}
			if config.Queue < 1 || config.MaxBody < 1 || config.MaxUpload < 1 {
				return usageErrorf("--queue, --max-body and --max-upload must be at least 1")
			}
			if config.Threads, err = chooseThreads(config.Threads); err != nil {
				return err
			}
			if config.Miner, err = loadMiner(model); err != nil {
				return err
			}
			runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), config.Threads+web.SpareThreads))
			return path.with(cmd, true, func(lib *library.Library) error {
				config.Library, config.Literature, config.Log = lib, literature.New(literature.FromEnv()), logTo(cmd.ErrOrStderr())
				server, err := web.Listen(config)
				if err != nil {
					return fmt.Errorf("%w; choose another address with --addr", err)
				}
				fmt.Fprintf(cmd.ErrOrStderr(), "The workbench for %s is at %s\nPress Ctrl-C to stop.\n", lib.Path(), server.URL())
				return server.Serve(cmd.Context())
			})
		},
	}
	path.register(cmd)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&config.Addr, "addr", "127.0.0.1:8080", "listen on this `address`; port 0 picks a free one")
	flags.StringVar(&config.Token, "token", "", "require this `token`; $ARGMINE_TOKEN does too, and other users cannot see it")
	flags.StringSliceVar(&config.Hosts, "allow-host", nil, "also answer to these host `names`, as behind a proxy")
	flags.StringVar(&model, "model", "small", "mine with this `model`: a name, or a folder made by argmine train")
	flags.IntVar(&config.Threads, "threads", 0, "mine this `many` records at once (default: one for each core)")
	flags.IntVar(&config.Queue, "queue", web.DefaultQueue, "let this `many` requests wait to be mined, and answer the rest with 429")
	flags.Int64Var(&config.MaxBody, "max-body", web.DefaultMaxBody, "refuse a request of more `bytes` with 413")
	flags.Int64Var(&config.MaxUpload, "max-upload", web.DefaultMaxUpload, "refuse an upload of more `bytes` with 413")
	return cmd
}
