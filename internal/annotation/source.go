package annotation

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/corpus"
	"github.com/argmine/argmine/internal/format/brat"
)

// Source is what holds annotators' labels.
type Source uint8

// The kinds of source.
const (
	Tables  Source = iota
	Texts          // brat folders or labelled JSON
	Library        // one file
)

// Identify tells what some paths hold. A folder with tables and no brat files stands for those tables.
func Identify(paths []string) (source Source, files []string, err error) {
	for i, path := range paths {
		if _, err := os.Stat(path); err != nil && path != "-" {
			return 0, nil, err
		}
		one, found := identify(path)
		if i > 0 && (one != source || one == Library) {
			return 0, nil, errors.New("give tables of ratings, or annotators' brat folders, or one library, and not a mix")
		}
		source, files = one, append(files, found...)
	}
	return source, files, nil
}

func identify(path string) (Source, []string) {
	info, err := os.Stat(path)
	ext := strings.ToLower(filepath.Ext(path))
	switch {
	case err != nil:
	case info.IsDir():
		if tables := tablesIn(path); tables != nil && !IsProject(path) && !corpus.HasBrat(path) {
			return Tables, tables
		}
		return Texts, []string{path}
	case slices.Contains([]string{".json", ".jsonl", ".ann"}, ext) || ext == ".txt" && exists(brat.AnnPath(path)):
		return Texts, []string{path}
	case info.Mode().IsRegular() && isSQLite(path):
		return Library, []string{path}
	}
	return Tables, []string{path}
}

func tablesIn(dir string) (tables []string) {
	entries, _ := os.ReadDir(dir) // reading it as brat then gives the error
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if slices.Contains([]string{".csv", ".tsv", ".xlsx"}, filepath.Ext(name)) && name[0] != '.' && name[0] != '~' {
			tables = append(tables, filepath.Join(dir, entry.Name()))
		}
	}
	return tables
}

func isSQLite(path string) bool {
	const magic = "SQLite format 3\x00"
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, len(magic))
	_, err = io.ReadFull(file, head)
	return err == nil && string(head) == magic
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
