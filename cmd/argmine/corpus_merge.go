package main

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/annotation"
	"github.com/argmine/argmine/internal/gold"
)

type mergeCommand struct {
	input         studyFlags
	report        reportFlags
	judge         gold.Judge
	output, items string
	top           int
}

func newMergeCommand() *cobra.Command {
	var c mergeCommand
	cmd := &cobra.Command{
		Use:   "merge PATH... -o GOLD",
		Short: "Turn several annotators' labels into gold labels",
		Long: `Merge chooses labels by majority vote or by MACE, which learns whom to trust. It
always runs both, and reports each annotator's competence, the tied votes, and
where the two differ. GOLD is FILE.jsonl or a new brat folder for annotated
texts, and FILE.csv or FILE.tsv for tables.

` + studyHelp,
		Example: `  argmine corpus merge project -o gold.jsonl --items decisions.csv
  argmine corpus merge ratings.csv --method mace -o gold.csv`,
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVarP(&c.output, "output", "o", "", "write the gold labels to this `path`")
	flags.StringVar(&c.judge.Method, "method", gold.Vote, "decide by `vote` or mace")
	flags.Uint64Var(&c.judge.Seed, "seed", 1, "seed of MACE's random starts")
	flags.StringVar(&c.items, "items", "", "write every item's vote, MACE label and entropy to this CSV or TSV `file`")
	c.report.register(cmd, "report", "")
	flags.IntVar(&c.top, "top", 20, "list this `number` of ties and of differences; JSON has all")
	c.input.register(cmd)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))
	return cmd
}

func (c *mergeCommand) run(cmd *cobra.Command, paths []string) error {
	if c.judge.Method != gold.Vote && c.judge.Method != gold.MACE {
		return usageErrorf("--method %q: use vote or mace", c.judge.Method)
	} else if c.top < 0 {
		return usageErrorf("--top must be at least 0")
	}
	inputs := append([]string{string(c.input.library), c.input.texts.Group.Table}, paths...)
	if err := cmp.Or(c.report.check(inputs...), spareInputs(c.output, inputs), spareInputs(c.items, inputs)); err != nil {
		return err
	}
	set, study, err := c.input.read(cmd, paths)
	if err != nil {
		return err
	}
	switch ext := strings.ToLower(filepath.Ext(c.output)); {
	case set != nil:
		var docs []argument.Document
		docs, study = set.Merge(c.judge.Decide)
		err = c.writeTexts(cmd, docs, set.Scheme, ext)
	case study.Layers[0].Nameless:
		return usageErrorf("a cross table does not name its items, so it has no gold labels")
	case ext != ".csv" && ext != ".tsv":
		return usageErrorf("the gold labels of a table are a table: give -o FILE.csv or FILE.tsv")
	default:
		for _, layer := range study.Layers {
			c.judge.Decide(layer)
		}
		err = c.writeItems(cmd, c.output)
	}
	if err == nil && c.items != "" {
		err = c.writeItems(cmd, c.items)
	}
	if err != nil {
		return err
	}
	return cmp.Or(c.report.write(cmd, c.judge.Report(study, c.top)), complain(cmd, study))
}

func (c *mergeCommand) writeTexts(cmd *cobra.Command, docs []argument.Document, scheme, ext string) error {
	switch ext {
	case ".jsonl":
		return writeOutput(cmd, c.output, func(w io.Writer) error { return writeRecords(w, docs) })
	case "":
		if err := needNewFolder(c.output); err != nil {
			return err
		}
		return writeFolder(c.output, func(dir string) error { return annotation.WriteBrat(dir, docs, scheme) })
	}
	return usageErrorf("the gold labels of texts need -o FILE.jsonl or a new folder; --items writes a table too")
}

func (c *mergeCommand) writeItems(cmd *cobra.Command, path string) error {
	separator := ','
	if strings.EqualFold(filepath.Ext(path), ".tsv") {
		separator = '\t'
	}
	return writeOutput(cmd, path, func(w io.Writer) error { return c.judge.WriteItems(w, separator) })
}
