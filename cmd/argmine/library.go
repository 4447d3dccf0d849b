package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/library"
	"github.com/argmine/argmine/internal/literature"
)

// libraryFlag is the value of --library.
type libraryFlag string

func (f *libraryFlag) register(cmd *cobra.Command) {
	cmd.PersistentFlags().StringVar((*string)(f), "library", cmp.Or(os.Getenv("ARGMINE_LIBRARY"), "argmine.db"), "use the library in this `file`; $ARGMINE_LIBRARY sets the default")
}

// with runs work on the library, which is made first if create is set.
func (f *libraryFlag) with(cmd *cobra.Command, create bool, work func(*library.Library) error) error {
	open := library.Open
	if create {
		open = library.Create
	}
	lib, err := open(cmd.Context(), string(*f))
	if err != nil {
		return err
	}
	if err = work(lib); errors.As(err, new(library.InputError)) {
		err = usageError{err}
	}
	return cmp.Or(err, lib.Close())
}

// logTo returns a function that writes a warning as one line.
func logTo(w io.Writer) func(string) {
	return func(message string) { fmt.Fprintln(w, "argmine:", outline.Printable(message)) }
}

func newLibraryCommand() *cobra.Command {
	var path libraryFlag
	action := func(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, *library.Library, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			return path.with(cmd, false, func(lib *library.Library) error { return run(cmd, lib, args) })
		}}
	}
	byNumber := func(use, short string, change func(*cobra.Command, *library.Library, int64) error) *cobra.Command {
		return action(use, short, cobra.ExactArgs(1), func(cmd *cobra.Command, lib *library.Library, args []string) error {
			n, err := strconv.ParseInt(args[0], 10, 64)
			if err != nil {
				return usageErrorf("%q is not a number", args[0])
			}
			return change(cmd, lib, n)
		})
	}
	cmd := action("library", "Describe a library, undo merges, and keep synonyms and saved searches", cobra.NoArgs, showLibrary)
	cmd.AddCommand(
		action("merges", "List the entries that were merged", cobra.NoArgs, listMerges),
		byNumber("unmerge ENTRY", "Make a merged entry a record of its own", func(cmd *cobra.Command, lib *library.Library, entry int64) error {
			record, err := lib.Unmerge(cmd.Context(), entry)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Entry %d is now record %d. If its abstract is new, argmine add mines it.\n", entry, record)
			}
			return err
		}),
		byNumber("remove RECORD", "Remove a record", func(cmd *cobra.Command, lib *library.Library, record int64) error {
			return lib.Remove(cmd.Context(), record)
		}),
		action("searches", "List the saved searches", cobra.NoArgs, listSearches),
		byNumber("forget SEARCH", "Remove a saved search, and keep its records", func(cmd *cobra.Command, lib *library.Library, search int64) error {
			return lib.ForgetSearch(cmd.Context(), search)
		}),
		action("synonyms [FILE]", "Show the synonyms, or replace them: one group a line, with commas", cobra.MaximumNArgs(1), keepSynonyms),
	)
	path.register(cmd)
	return cmd
}

func showLibrary(cmd *cobra.Command, lib *library.Library, _ []string) error {
	s, err := lib.Status(cmd.Context())
	if err != nil {
		return err
	}
	columns := make([]string, len(s.Columns))
	for i, c := range s.Columns {
		columns[i] = c.Name
	}
	for _, line := range [][2]string{
		{"library", lib.Path()}, {"records", outline.Number(s.Records)}, {"claims", outline.Number(s.Claims)},
		{"reviewed records", outline.Number(s.Reviewed)}, {"not yet mined", outline.Number(s.Unmined)},
		{"merged entries", outline.Number(s.Merged)}, {"deleted by PubMed", outline.Number(s.Withdrawn)},
		{"models", strings.Join(s.Models, ", ")}, {"columns", strings.Join(columns, ", ")},
	} {
		fmt.Fprintf(cmd.OutOrStdout(), "%-18s %s\n", line[0], outline.Printable(cmp.Or(line[1], "none")))
	}
	return nil
}

func listMerges(cmd *cobra.Command, lib *library.Library, _ []string) error {
	merges, err := lib.Merges(cmd.Context())
	for _, entries := range merges {
		fmt.Fprintf(cmd.OutOrStdout(), "record %d\n", entries[0].Record)
		for _, e := range entries {
			fmt.Fprintf(cmd.OutOrStdout(), "  entry %d: %s\n", e.ID, outline.Printable(outline.Join(" · ", e.Title, e.Source, e.Reason)))
		}
	}
	if err == nil && len(merges) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "Nothing has been merged.")
	}
	return err
}

func listSearches(cmd *cobra.Command, lib *library.Library, _ []string) error {
	searches, err := lib.SavedSearches(cmd.Context())
	for _, s := range searches {
		fmt.Fprintf(cmd.OutOrStdout(), "%d. %s: %s (last complete run: %.10s)\n",
			s.ID, literature.Service(s.Service).Title(), outline.Printable(s.Label), cmp.Or(s.Ran, "none"))
	}
	if err == nil && len(searches) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No search is saved. argmine add --pubmed QUERY saves one.")
	}
	return err
}

func keepSynonyms(cmd *cobra.Command, lib *library.Library, args []string) error {
	if len(args) == 0 {
		text, err := lib.Synonyms(cmd.Context())
		fmt.Fprint(cmd.OutOrStdout(), outline.Legible(text))
		return err
	}
	text, err := readSynonyms(args[0])
	if err != nil {
		return err
	}
	return lib.SetSynonyms(cmd.Context(), text)
}
