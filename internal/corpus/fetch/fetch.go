// Package fetch downloads the two papers' corpora from their authors, and finds them on disk.
package fetch

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"
)

// Corpus is a published corpus.
type Corpus struct {
	Name, Credit, Licence string
	// URL is that of a tar.gz archive of the authors' repository.
	URL string

	data     string // the folder of labelled texts in that repository
	landmark string // something that only this corpus has in that folder
	digest   string // of the texts and labels there, as the figures in the docs were made from
}

// Corpora are those that can be downloaded.
var Corpora = []Corpus{
	{
		Name:    "abstrct",
		Credit:  "Tobias Mayer, Elena Cabrio and Serena Villata (2020). Transformer-based argument mining for healthcare applications. ECAI.",
		Licence: "CC BY-NC-SA 4.0 (https://creativecommons.org/licenses/by-nc-sa/4.0/): no commercial use; credit the authors; share what you derive on the same terms.",
		URL:     "https://gitlab.com/tomaye/abstrct/-/archive/master/abstrct-master.tar.gz",
		data:    "AbstRCT_corpus/data", landmark: "test/glaucoma_test",
		digest: "06c6b725b369c7ad13f93cbc91a8be39f4f100770d913e09ea6dd8df31d649d4",
	},
	{
		Name:    "sciark",
		Credit:  "Aris Fergadis, Dimitris Pappas, Antonia Karamolegkou and Haris Papageorgiou (2021). Argumentation mining in scientific literature for sustainable development. ArgMining.",
		Licence: "none is stated. The paper offers the corpus for research; ask its authors about any other use. Its AbstRCT folder is CC BY-NC-SA 4.0.",
		URL:     "https://github.com/afergadis/SciARK/archive/d6794ccc209a4ee4d277e06489ee05dc8d2f172c.tar.gz",
		data:    "dataset", landmark: "folds/fold1",
		digest: "a0dbc5e50423ac987bd18418c625b2695a72d949ae5aab310ff2f3d2b4fec7ed",
	},
}

// Named returns the corpus with a name.
func Named(name string) (Corpus, bool) {
	for _, c := range Corpora {
		if c.Name == name {
			return c, true
		}
	}
	return Corpus{}, false
}

// Find returns the absolute path of a corpus's labelled texts. dir is a folder
// of corpora, a copy of the authors' repository, or any folder on the way from
// there to the texts. A corpus that lies beside that repository is found too.
func Find(name, dir string) (string, error) {
	c, _ := Named(name)
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	var candidates []string
	for inner := c.data + "/"; ; _, inner, _ = strings.Cut(inner, "/") {
		if candidates = append(candidates, filepath.Join(dir, name, inner), filepath.Join(dir, inner)); inner == "" {
			break
		}
	}
	if _, err := os.Stat(dir); err == nil {
		candidates = append(candidates, filepath.Join(dir, "..", name, c.data), filepath.Join(dir, "..", "..", name, c.data))
	}
	for _, candidate := range candidates {
		if _, err := os.Stat(filepath.Join(candidate, c.landmark)); err == nil {
			return candidate, nil
		}
	}
	return "", fmt.Errorf("%s does not hold the corpus %s: run \"argmine corpus get %[2]s\", or name its folder with --corpus", dir, name)
}

// Limits far above the size of either corpus.
const (
	maxBytes = 1 << 30
	patience = 20 * time.Minute
)

// Download unpacks into dir the archive's labelled texts, and the licence and
// README at its top. It returns the number of files.
func (c Corpus) Download(ctx context.Context, url, dir string) (files int, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	req.Header.Set("User-Agent", "argmine")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, fmt.Errorf("%w; check the connection, or give a mirror with --from", err)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s answered %d %s; try again, or give a mirror with --from", req.URL.Redacted(), resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	if files, err = c.unpack(resp.Body, dir); err != nil {
		return 0, fmt.Errorf("%s: %w", req.URL.Redacted(), err)
	}
	return files, nil
}

func (c Corpus) unpack(r io.Reader, dir string) (files int, err error) {
	unzipped, err := gzip.NewReader(r)
	if err != nil {
		return 0, fmt.Errorf("not a tar.gz archive: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	limited := &io.LimitedReader{R: unzipped, N: maxBytes}
	for archive := tar.NewReader(limited); ; {
		h, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && c.wants(h) {
			files, err = files+1, save(root, h, archive)
		}
		if err != nil {
			return 0, fmt.Errorf("the archive cannot be unpacked: %w", err)
		}
	}
	if _, err := io.Copy(io.Discard, limited); err != nil || limited.N == 0 { // gzip's checksum comes last
		return 0, errors.Join(errors.New("the archive is damaged or too large"), err)
	}
	if _, err := root.Stat(path.Join(c.data, c.landmark)); err != nil {
		return 0, fmt.Errorf("the archive has no %s, so it is not %s", path.Join(c.data, c.landmark), c.Name)
	}
	return files, nil
}

// inRepository returns an entry's name without the archive's top folder.
func inRepository(h *tar.Header) string {
	_, name, _ := strings.Cut(strings.TrimPrefix(h.Name, "./"), "/")
	return name
}

func (c Corpus) wants(h *tar.Header) bool {
	name := inRepository(h)
	top, _, _ := strings.Cut(c.data, "/")
	return h.Typeflag == tar.TypeReg && (strings.HasPrefix(name, top+"/") || name == "LICENSE" || name == "README.md")
}

func save(root *os.Root, h *tar.Header, content io.Reader) error {
	name := inRepository(h)
	if !fs.ValidPath(name) {
		return fmt.Errorf("the name %q leads out of its folder", h.Name)
	}
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	f, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Close())
}

// Unchanged reports whether a download has exactly the texts and labels that the figures in the docs were made from.
func (c Corpus) Unchanged(dir string) (bool, error) {
	h, fsys := sha256.New(), os.DirFS(dir)
	err := fs.WalkDir(fsys, c.data, func(name string, _ fs.DirEntry, err error) error {
		if ext := path.Ext(name); err != nil || ext != ".txt" && ext != ".ann" && ext != ".json" {
			return err
		}
		data, err := fs.ReadFile(fsys, name)
		fmt.Fprintf(h, "%s %x\n", name, sha256.Sum256(data))
		return err
	})
	return fmt.Sprintf("%x", h.Sum(nil)) == c.digest, err
}
