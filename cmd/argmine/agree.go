package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/reliability"
)

func newAgreeCommand() *cobra.Command {
	var (
		input   studyFlags
		report  reportFlags
		options reliability.Options
	)
	cmd := &cobra.Command{
		Use:   "agree PATH...",
		Short: "Measure how far annotators agree",
		Long: `Agree reports Fleiss', Cohen's and Conger's kappa, Brennan-Prediger,
Krippendorff's alpha and Gwet's AC1 with intervals, each category's and each
annotator's kappa, and the items with most disagreement. For annotated texts it
does so for sentences, tokens and relations. docs/agreement.md has the details.

` + studyHelp,
		Example: `  argmine agree project -o agreement.html
  argmine agree ratings.xlsx --group sdg --format json
  argmine agree --library argmine.db`,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if options.Top < 0 || !(options.Threshold >= -1 && options.Threshold <= 1) {
				return usageErrorf("--top must be at least 0, and --threshold from -1 to 1")
			}
			if err := report.check(append(paths, string(input.library), input.texts.Group.Table)...); err != nil {
				return err
			}
			set, study, err := input.read(cmd, paths)
			if err != nil {
				return err
			}
			if set != nil {
				study = set.Study()
			}
			return cmp.Or(report.write(cmd, reliability.New(study, options)), complain(cmd, study))
		},
	}
	report.register(cmd, "output", "o")
	cmd.Flags().Float64Var(&options.Threshold, "threshold", 0.35, "flag an annotator whose mean pairwise `kappa` is below this")
	cmd.Flags().IntVar(&options.Top, "top", 10, "list this `number` of items with most disagreement")
	input.register(cmd)
	return cmd
}
