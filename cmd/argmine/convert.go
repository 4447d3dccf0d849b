package main

import "github.com/spf13/cobra"

func newConvertCommand() *cobra.Command {
	var records recordFlags
	cmd := &cobra.Command{
		Use:   "convert [PATH...]",
		Short: "Read records and write them in another format, without mining",
		Long:  "Convert reads and writes as mine does, with no model. Findings in the input are kept.\n\n" + pathsHelp,
		Example: `  argmine convert search.ris
  argmine convert exports/ --dedupe -o records.csv
  argmine convert mined.jsonl -o report.html`,
		RunE: func(cmd *cobra.Command, paths []string) error { return records.run(cmd, paths, nil) },
	}
	records.register(cmd)
	return cmd
}
