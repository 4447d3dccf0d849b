package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/batch"
	"github.com/argmine/argmine/internal/export"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/question"
)

const questionHelp = `A QUESTION is plain words, sought in the title, the claim and its evidence, in any
word form or in an abbreviation that the abstract defines. All must occur, except
those joined by "or". It may hold "a phrase", a prefix*, (brackets) and NOT.`

// selectionFlags are the flags of the commands that select from a library.
type selectionFlags struct {
	library   libraryFlag
	selection library.Selection
	output    recordFlags
	synonyms  string
	limit     int
}

func (f *selectionFlags) register(cmd *cobra.Command, show string, limit int) {
	f.library.register(cmd)
	flags, s := cmd.Flags(), &f.selection
	flags.SortFlags = false
	flags.StringVar(&s.Years, "year", "", "only these `years`: 2010, 2000-2010, 2010- or none")
	flags.StringSliceVar(&s.SDG, "sdg", nil, "only records with one of these SDG `targets` or goals, such as 3.1,7")
	flags.Float64Var(&s.MinScore, "min-score", 0, "only findings whose score is at least this `probability`")
	flags.StringVar(&s.Attacked, "attacked", "", "only findings that something attacks, or with --attacked=no that nothing does")
	flags.Lookup("attacked").NoOptDefVal = "yes"
	flags.StringSliceVar(&s.Review, "review", nil, "only findings in these `states`: unreviewed, accepted, corrected, rejected")
	flags.BoolVar(&s.Checked, "checked", false, "only records that a person has reviewed")
	flags.StringArrayVar(&s.Where, "where", nil, "only records that meet this `condition` on your own columns: COLUMN=VALUE or COLUMN!=VALUE")
	flags.StringVar(&s.Show, "show", show, "select these `rows`: main, claims, findings (with unlinked evidence) or all (with records that have none)")
	flags.StringVar(&s.Sort, "sort", "relevance", "give them in this `order`: relevance, newest, oldest or added")
	flags.StringVar(&f.synonyms, "synonyms", "", "also use the synonyms in this `file`: one group a line, with commas")
	flags.IntVarP(&f.limit, "limit", "n", limit, "give at most this `many` rows; 0 gives all")
	flags.StringVarP(&f.output.output, "output", "o", "", "write to this `file`, in the format of its extension")
}

// complete adds the question and the synonyms to the selection.
func (f *selectionFlags) complete(words []string) (err error) {
	if f.limit < 0 {
		return usageErrorf("--limit is %d, and must be 1 or more, or 0 for all", f.limit)
	}
	f.selection.Question = strings.Join(words, " ")
	if f.synonyms != "" {
		f.selection.Synonyms, err = readSynonyms(f.synonyms)
	}
	return err
}

func readSynonyms(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if _, err := question.ParseSynonyms(string(text)); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return string(text), nil
}

func newSearchCommand() *cobra.Command {
	var f selectionFlags
	cmd := &cobra.Command{
		Use:   "search [QUESTION]",
		Short: "Answer a question with a library's claims and their evidence",
		Long:  "Search gives a library's claims, best first, each with its evidence, and the\nevidence that leads to no claim.\n\n" + questionHelp,
		Example: `  argmine search effect of ramipril or lisinopril on death or mortality
  argmine search '"heart failure" NOT diabet*' --year 2000- --attacked
  argmine search --sdg 3.1 --review accepted --where label_included=1`,
		RunE: func(cmd *cobra.Command, words []string) error {
			if err := f.complete(words); err != nil {
				return err
			}
			return f.library.with(cmd, false, func(lib *library.Library) error {
				if f.output.output != "" && f.output.format == "json" {
					return usageErrorf("--format json writes to standard output: redirect it, or use jsonl with -o")
				}
				if f.output.output != "" || !slices.Contains([]string{"", "text", "json"}, f.output.format) {
					if !cmd.Flags().Changed("limit") && f.output.output != "" {
						f.limit = 0 // a file gets all, where a screen gets the first
					}
					return f.export(cmd, lib, "")
				}
				return f.answer(cmd, lib)
			})
		},
	}
	f.register(cmd, "findings", 50)
	cmd.Flags().StringVar(&f.output.format, "format", "", "write this `format`: text, json, or one of argmine export")
	return cmd
}

func (f *selectionFlags) answer(cmd *cobra.Command, lib *library.Library) error {
	const all = 1 << 30
	results, err := lib.Search(cmd.Context(), f.selection, 0, cmp.Or(f.limit, all))
	if err != nil {
		return err
	}
	if f.output.format == "json" {
		out := json.NewEncoder(cmd.OutOrStdout())
		out.SetEscapeHTML(false)
		return out.Encode(results)
	}
	job := batch.Job{Stdout: cmd.OutOrStdout()}
	if err := f.output.chooseOutput(&job); err != nil {
		return err
	}
	if err := export.WriteAnswer(job.Stdout, results.Hits, job.Text); err != nil {
		return err
	}
	total := outline.Number(results.Total)
	if results.More {
		total = "more than " + total
	}
	account := fmt.Sprintf("Showing %s of %s", outline.Number(len(results.Hits)), total)
	if results.Total == 0 {
		account = "Nothing found"
	}
	if results.Understood != "" {
		account += " for " + outline.Printable(results.Understood)
	}
	switch {
	case results.Relaxed:
		account += ". Nothing had every part of the question, so each of these lacks one"
	case results.Total == 0:
		account += ". Try fewer words or filters, or --show all"
	case len(results.Hits) < results.Total:
		account += ". --limit shows more"
	}
	fmt.Fprintln(cmd.ErrOrStderr(), account+".")
	return nil
}
