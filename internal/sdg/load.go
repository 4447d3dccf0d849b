package sdg

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

const (
	formatVersion = 1
	// matchVersion goes up when the same queries come to match differently.
	matchVersion = 1
	maxFileBytes = 8 << 20
)

//go:embed vocabulary/*.toml
var builtIn embed.FS

// Default returns the built-in vocabulary of all 169 targets. It is built on first use.
func Default() *Vocabulary { return defaultVocabulary() }

var defaultVocabulary = sync.OnceValue(func() *Vocabulary {
	names, _ := fs.Glob(builtIn, "vocabulary/*")
	targets, _, err := readFiles(names, builtIn.ReadFile)
	if err != nil {
		panic("sdg: the built-in vocabulary is damaged: " + err.Error())
	}
	return newVocabulary(targets)
})

// Load reads a vocabulary from a file, or from the .toml and .xml files in a
// folder. A file is in argmine's TOML format or in Aurora's XML. An empty name
// gives [Default].
func Load(name string) (*Vocabulary, error) {
	if name == "" {
		return Default(), nil
	}
	names := []string{name}
	if entries, err := os.ReadDir(name); err == nil {
		names = nil
		for _, e := range entries {
			if ext := strings.ToLower(path.Ext(e.Name())); !e.IsDir() && (ext == ".toml" || ext == ".xml") {
				names = append(names, filepath.Join(name, e.Name()))
			}
		}
	}
	targets, extends, err := readFiles(names, readFile)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return nil, fmt.Errorf("%s holds no targets: give a vocabulary in TOML or Aurora's XML, or a folder of them", name)
	}
	for _, standard := range Default().targets {
		i := slices.IndexFunc(targets, func(t Target) bool { return t.ID == standard.ID })
		if i < 0 && extends {
			targets = append(targets, standard)
		} else if i >= 0 && targets[i].Title == "" {
			targets[i].Title = standard.Title
		}
	}
	return newVocabulary(targets), nil
}

func readFile(name string) ([]byte, error) {
	if info, err := os.Stat(name); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB, so it is not a vocabulary", name, maxFileBytes>>20)
	}
	return os.ReadFile(name)
}

// readFiles gathers targets. One that is defined twice matches by either definition.
func readFiles(names []string, read func(string) ([]byte, error)) (targets []Target, extends bool, err error) {
	place := map[string]int{}
	for _, name := range names {
		data, err := read(name)
		if err != nil {
			return nil, false, fmt.Errorf("cannot read the vocabulary: %w", err)
		}
		found, more, err := decode(data)
		if err != nil {
			return nil, false, fmt.Errorf("%s: %w", name, err)
		}
		extends = extends || more
		for _, t := range found {
			if i, ok := place[t.ID]; ok {
				targets[i].Lines = append(targets[i].Lines, t.Lines...)
				targets[i].clauses = append(targets[i].clauses, t.clauses...)
			} else {
				place[t.ID], targets = len(targets), append(targets, t)
			}
		}
	}
	return targets, extends, nil
}

func decode(data []byte) (targets []Target, extends bool, err error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		targets, err = decodeAurora(data)
		return targets, false, err
	}
	return decodeTOML(data)
}

func decodeTOML(data []byte) (targets []Target, extends bool, err error) {
	var file struct {
		Version int  `toml:"version"`
		Extend  bool `toml:"extend"`
		Targets map[string]struct {
			Title string `toml:"title"`
			Query string `toml:"query"`
		} `toml:"target"`
	}
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&file)
	if file.Version > formatVersion {
		return nil, false, fmt.Errorf("the vocabulary has version %d, and this program reads up to %d: update argmine", file.Version, formatVersion)
	}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return nil, false, fmt.Errorf(`line %d: unknown key %q: a file has version, extend and tables such as [target."3.1"], each with title and query`,
			line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return nil, false, fmt.Errorf("line %d: not a vocabulary in TOML or Aurora's XML: %w", line, err)
	}
	if err != nil {
		return nil, false, err
	}
	if file.Version != formatVersion {
		return nil, false, fmt.Errorf("the vocabulary must start with: version = %d", formatVersion)
	}
	for _, id := range slices.SortedFunc(maps.Keys(file.Targets), Compare) {
		t, err := newTarget(id, oneLine(file.Targets[id].Title), queryLines(file.Targets[id].Query), native)
		if err != nil {
			return nil, false, err
		}
		targets = append(targets, t)
	}
	return targets, file.Extend, nil
}

// queryLines cuts a query at the line ends that are outside brackets, and drops # comments.
func queryLines(query string) []string {
	var lines []string
	open := 0
	for line := range strings.Lines(query) {
		line, _, _ = strings.Cut(line, "#")
		if line = oneLine(line); line == "" {
			continue
		}
		if open > 0 {
			lines[len(lines)-1] += " " + line
		} else {
			lines, open = append(lines, line), 0
		}
		open += strings.Count(line, "(") - strings.Count(line, ")")
	}
	return lines
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func fingerprint(targets []Target) string {
	h := sha256.New()
	fmt.Fprint(h, matchVersion)
	for _, t := range targets {
		fmt.Fprintf(h, "%q%q", t.ID, t.Lines)
	}
	return fmt.Sprintf("%x", h.Sum(nil)[:6])
}
