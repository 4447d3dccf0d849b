package format

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/argmine/argmine/internal/format/brat"
	"github.com/argmine/argmine/internal/results"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// file is one input, or the reason why a path gives none.
type file struct {
	path string
	info fs.FileInfo // nil for standard input, and with err
	brat bool        // it has an .ann beside it
	err  error

	results bool // it is the manifest of a cluster job
}

func (f file) regular() bool { return f.info != nil && f.info.Mode().IsRegular() }

// listFiles expands folders, recursively and in order of name.
func listFiles(paths []string, warn func(string)) []file {
	var files []file
	for _, path := range paths {
		f := file{path: path}
		if path != Stdin {
			f = statFile(path)
		}
		switch {
		case f.info != nil && f.info.IsDir():
			before := len(files)
			if files = appendFolder(files, f, nil, warn); len(files) == before {
				files = append(files, file{path: path, err: errors.New("the folder holds no files to read")})
			}
		case filepath.Base(path) == results.ManifestFile && results.IsFolder(filepath.Dir(path)):
			files = append(files, resultsFile(filepath.Dir(path)))
		case isAnn(path) && f.err == nil:
			// A shell's * names both files of a pair, which is still one record.
			if text := textOf(path); !slices.Contains(paths, text) {
				files = append(files, statFile(text))
			}
		default:
			files = append(files, f)
		}
	}
	return files
}

func statFile(path string) file {
	info, err := os.Stat(path)
	if err != nil {
		return file{path: path, err: err}
	}
	f := file{path: path, info: info}
	if isText(path) {
		_, err := os.Stat(brat.AnnPath(path))
		f.brat = err == nil
	}
	return f
}

// appendFolder follows links to folders, except back to one of the parents.
func appendFolder(files []file, dir file, parents []fs.FileInfo, warn func(string)) []file {
	if slices.ContainsFunc(parents, func(parent fs.FileInfo) bool { return os.SameFile(parent, dir.info) }) {
		return files
	}
	if results.IsFolder(dir.path) {
		return append(files, resultsFile(dir.path))
	}
	entries, err := os.ReadDir(dir.path)
	if err != nil {
		return append(files, file{path: dir.path, err: err})
	}
	for _, entry := range entries {
		path := filepath.Join(dir.path, entry.Name())
		if Skip(entry.Name(), path, warn) {
			continue
		}
		switch f := statFile(path); {
		case f.info != nil && f.info.IsDir():
			files = appendFolder(files, f, append(parents, dir.info), warn)
		case isAnn(path):
			if _, err := os.Stat(textOf(path)); err != nil {
				files = append(files, file{path: path, err: errNoText})
			}
		case f.err == nil && !f.regular():
			warn(path + ": not a regular file, so it is left out")
		default:
			files = append(files, f)
		}
	}
	return files
}

var errNoText = errors.New("these brat annotations have no .txt file beside them")

func isAnn(path string) bool { return filepath.Ext(path) == ".ann" }

func isText(path string) bool { return strings.EqualFold(filepath.Ext(path), ".txt") }

func textOf(annPath string) string { return strings.TrimSuffix(annPath, ".ann") + ".txt" }

// Skip reports whether a name in a folder or archive is no input: hidden, left
// by another program or an unfinished run, or a note about the folder.
func Skip(name, path string, warn func(string)) bool {
	name = strings.ToLower(name)
	stem, ext, _ := strings.Cut(name, ".")
	if slices.Contains([]string{"readme", "license", "licence"}, stem) && (ext == "" || ext == "md" || ext == "txt") {
		warn(path + ": left out; name it on the command line to have it read")
		return true
	}
	return stem == "" || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, ".partial") || slices.Contains([]string{
		"__macosx", "thumbs.db", "desktop.ini", "annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf",
	}, name)
}

// Reads reports whether path is one of the input files, or a folder that holds one.
func (r *Reader) Reads(path string) bool {
	target, err := os.Stat(path)
	return err == nil && slices.ContainsFunc(r.files, func(f file) bool {
		if f.info == nil || !target.IsDir() {
			return f.regular() && os.SameFile(f.info, target)
		}
		dir, err := os.Stat(filepath.Dir(f.path))
		return err == nil && os.SameFile(dir, target)
	})
}

// ErrStream is the error of [Reader.Fingerprint] for input that can be read only once.
var ErrStream = errors.New("standard input and pipes cannot be read again")

// Fingerprint returns a hash of the names and contents of all input files.
func (r *Reader) Fingerprint() (string, error) {
	sum := sha256.New()
	for _, f := range r.files {
		if f.err == nil && !f.regular() {
			return "", ErrStream
		}
		paths := []string{f.path}
		if f.brat {
			paths = append(paths, brat.AnnPath(f.path))
		}
		for _, path := range paths {
			// An unreadable file counts as empty here, and is reported when it is read.
			var size int64
			if content, err := os.Open(path); err == nil {
				size, _ = io.Copy(sum, content)
				content.Close()
			}
			fmt.Fprintf(sum, "\x00%d %s\x00", size, path)
		}
	}
	return fmt.Sprintf("%x", sum.Sum(nil)), nil
}
