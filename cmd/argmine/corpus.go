package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/outfile"
)

func newCorpusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "corpus",
		Short: "Download a labelled corpus, or build one: assign, merge, check, split and count it",
		Long:  "docs/building-a-corpus.md goes from raw abstracts to a trained, scored model.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newGetCommand(), newAssignCommand(), newMergeCommand(), newCheckCommand(), newSplitCommand(), newStatsCommand())
	return cmd
}

const labelledHelp = "A PATH is a brat folder, SciARK JSON or labelled JSON Lines."

// needNewFolder refuses a folder that holds anything: it may be somebody's work.
func needNewFolder(path string) error {
	if entries, _ := os.ReadDir(path); len(entries) > 0 {
		return usageErrorf("%s is not empty, and nothing in it will be overwritten: name a new folder", path)
	} else if path == "" || path == "-" {
		return usageErrorf("name a new folder with -o")
	}
	return nil
}

// writeFolder makes a folder whole or not at all.
func writeFolder(path string, write func(dir string) error) error {
	folder, err := outfile.CreateFolder(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	if err := write(folder.Temp); err != nil {
		return err
	}
	return folder.Commit()
}
