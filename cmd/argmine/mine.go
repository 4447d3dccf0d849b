package main

import (
	"github.com/spf13/cobra"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/internal/batch"
)

const maxThreads = 1024

func newMineCommand() *cobra.Command {
	var (
		records  recordFlags
		model    string
		minScore float64
		threads  int
	)
	cmd := &cobra.Command{
		Use:   "mine [PATH...]",
		Short: "Find the claims and evidence in abstracts",
		Long:  "Mine finds each abstract's claims, and the evidence that supports or attacks them.\n\n" + pathsHelp,
		Example: `  argmine mine abstract.txt
  argmine mine pubmed.nbib scopus.ris --dedupe -o evidence.xlsx
  argmine mine exports/ -o mined.jsonl --resume`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if !(minScore >= 0 && minScore <= 1) {
				return usageErrorf("--min-score is %g, and must be from 0 to 1", minScore)
			}
			threads, err := chooseThreads(threads)
			if err != nil {
				return err
			}
			return records.run(cmd, paths, func(job *batch.Job) error {
				miner, err := loadMiner(model, argmine.WithMinScore(minScore))
				if err != nil {
					return err
				}
				job.Mine, job.Model, job.Threads = miner.Mine, miner.Model(), threads
				return nil
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&model, "model", "small", "mine with this `model`: a name, or a folder made by argmine train")
	flags.Float64Var(&minScore, "min-score", 0, "leave out findings and links whose score is below this `probability`")
	flags.IntVar(&threads, "threads", 0, "mine this `many` records at once (default: one for each core)")
	records.register(cmd)
	return cmd
}
