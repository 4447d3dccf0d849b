package outfile

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceClearsWhatAKillLeftBehind(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".argmine-state.tmp"), []byte("half of it"), 0o600); err != nil {
		t.Fatal(err)
	}
	err := Replace(filepath.Join(dir, "state"), func(w io.Writer) error {
		_, err := io.WriteString(w, "whole")
		return err
	})
	data, _ := os.ReadFile(filepath.Join(dir, "state"))
	if entries, _ := os.ReadDir(dir); err != nil || string(data) != "whole" || len(entries) != 1 {
		t.Errorf("got %q among %v, and error %v", data, entries, err)
	}
}
