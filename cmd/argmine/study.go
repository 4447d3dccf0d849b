package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/annotation"
	"github.com/argmine/argmine/internal/group"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/outfile"
	"github.com/argmine/argmine/internal/page"
	"github.com/argmine/argmine/internal/ratings"
)

const studyHelp = `The labels come from one of:

  - a brat folder for each annotator, or the folder that holds those folders;
    a file of labelled JSON Lines may stand for a folder
  - CSV, TSV or xlsx with a row for each rating (long) or a column for each
    annotator (wide); ratings may be missing
  - a library, whose reviewers are the annotators

The output says how a table's columns were understood, and flags overrule that.`

// studyFlags are the flags of the commands that read several annotators' labels.
type studyFlags struct {
	tables  ratings.Options
	texts   annotation.Options
	library libraryFlag
}

func (f *studyFlags) register(cmd *cobra.Command) {
	registerGroup(cmd, &f.texts.Group)
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.library), "library", "", "read the reviewers' labels in this `file`")
	flags.StringVar(&f.texts.Scheme, "scheme", "", "texts: the labels are `spans` with links, or sentences (default: the project's)")
	flags.BoolVar(&f.texts.SkipEmpty, "skip-empty", false, "texts: take a copy with no labels as not done yet")
	flags.StringVar(&f.tables.Layout, "layout", "", "tables: `long`, wide, counts (a column for each label) or cross (two annotators)")
	flags.StringSliceVar(&f.tables.Item, "item", nil, "tables: the `columns` that name an item")
	flags.StringSliceVar(&f.tables.Annotator, "annotator", nil, "tables: the column that names the annotator, or the annotators' `columns`")
	flags.StringSliceVar(&f.tables.Label, "label", nil, "tables: the `columns` that hold the label")
	flags.StringVar(&f.tables.Text, "text", "", "tables: the `column` that holds an item's text")
	flags.StringVar(&f.tables.Sheet, "sheet", "", "tables: the `sheet` of a workbook")
	flags.StringSliceVar(&f.tables.Missing, "missing", ratings.DefaultMissing, "tables: the `values` that mean no rating")
}

func registerGroup(cmd *cobra.Command, by *group.By) {
	cmd.Flags().StringVar(&by.Field, "group", "", "group by this `column`, or by sdg, year, journal or folder (default: sdg, if there is one)")
	cmd.Flags().StringVar(&by.Table, "groups", "", "take the texts' groups from this `table` of IDs and groups")
}

// read returns labelled texts or, from tables, a study.
func (f *studyFlags) read(cmd *cobra.Command, paths []string) (set *annotation.Set, study *ratings.Study, err error) {
	source := annotation.Library
	if (f.library == "") == (len(paths) == 0) {
		return nil, nil, usageErrorf("name the tables or folders that hold the labels, or a library with --library")
	} else if f.library == "" {
		if source, paths, err = annotation.Identify(paths); err != nil {
			return nil, nil, err
		}
	}
	if err := f.check(cmd, source); err != nil {
		return nil, nil, err
	}
	switch source {
	case annotation.Tables:
		f.tables.Group, f.tables.Stdin = f.texts.Group.Field, cmd.InOrStdin()
		study, err = ratings.Read(paths, f.tables)
	case annotation.Texts:
		set, err = annotation.Load(paths, f.texts)
	default:
		if f.library == "" {
			f.library = libraryFlag(paths[0])
		}
		err = f.library.with(cmd, false, func(lib *library.Library) (err error) {
			set, err = annotation.LoadLibrary(cmd.Context(), lib, f.texts)
			return err
		})
	}
	return set, study, err
}

func (f *studyFlags) check(cmd *cobra.Command, source annotation.Source) error {
	foreign, owner := []string{"layout", "item", "annotator", "label", "text", "sheet", "missing"}, "tables"
	if source == annotation.Tables {
		foreign, owner = []string{"scheme", "skip-empty", "groups"}, "annotated texts"
	}
	if i := slices.IndexFunc(foreign, cmd.Flags().Changed); i >= 0 {
		return usageErrorf("--%s is only for %s", foreign[i], owner)
	}
	if !slices.Contains([]string{"", ratings.Long, ratings.Wide, ratings.Counts, ratings.Cross}, f.tables.Layout) {
		return usageErrorf("--layout %q: use long, wide, counts or cross", f.tables.Layout)
	}
	if err := annotation.CheckScheme(cmp.Or(f.texts.Scheme, annotation.Spans)); err != nil {
		return usageError{err}
	}
	return nil
}

// complain reports what was wrong with a study's input. It returns [errReported] if any was unreadable.
func complain(cmd *cobra.Command, study *ratings.Study) error {
	const most = 30
	log := logTo(cmd.ErrOrStderr())
	faults := study.Complaints()[:len(study.Faults)]
	for _, messages := range [][]string{study.Warnings, faults} {
		for _, message := range messages[:min(most, len(messages))] {
			log(message)
		}
		if len(messages) > most {
			log(fmt.Sprintf("and %d more, which --format json lists", len(messages)-most))
		}
	}
	if len(faults) > 0 {
		return errReported
	}
	return nil
}

// reportFlags say where a report goes, and in what form.
type reportFlags struct{ format, output string }

func (f *reportFlags) register(cmd *cobra.Command, output, shorthand string) {
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&f.output, output, shorthand, "", "write the report to this `file`")
	cmd.Flags().StringVar(&f.format, "format", "", "write the report as `text`, json or html (default: by the file's extension, else text)")
}

func (f *reportFlags) check(inputs ...string) error {
	byExtension := map[string]string{".json": "json", ".html": "html", ".htm": "html"}
	f.format = cmp.Or(f.format, byExtension[strings.ToLower(filepath.Ext(f.output))], "text")
	if !slices.Contains([]string{"text", "json", "html"}, f.format) {
		return usageErrorf("--format %q: use text, json or html", f.format)
	}
	return spareInputs(f.output, inputs)
}

func (f *reportFlags) write(cmd *cobra.Command, report interface{ Page() *page.Page }) error {
	return writeOutput(cmd, f.output, func(w io.Writer) error {
		switch f.format {
		case "json":
			out := json.NewEncoder(w)
			out.SetIndent("", "  ")
			out.SetEscapeHTML(false)
			return out.Encode(report)
		case "html":
			return report.Page().WriteHTML(w)
		}
		return report.Page().WriteText(w)
	})
}

// spareInputs refuses an output that is one of the inputs, or a project's own file.
func spareInputs(output string, inputs []string) error {
	out, err := os.Stat(output)
	if err != nil {
		return nil //nolint:nilerr // what is not there cannot be overwritten
	}
	for _, input := range inputs {
		for _, path := range append(annotation.ProjectFiles(input), input) {
			if in, err := os.Stat(path); err == nil && os.SameFile(in, out) {
				return usageErrorf("%s is among the input, which must not be overwritten: write somewhere else", output)
			}
		}
	}
	return nil
}

// writeOutput writes a file whole or not at all, or to standard output for "" and "-".
func writeOutput(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(cmd.OutOrStdout())
	}
	return outfile.Replace(path, write)
}
