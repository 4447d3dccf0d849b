// Package testenv finds what some tests need and a fresh clone lacks: other
// people's corpora and exports, and the model hub.
package testenv

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Shared returns the path of name in the data folder, which is $ARGMINE_SHARED
// or else "shared" beside the checkout. It skips the test if name is not there.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("ARGMINE_SHARED")
	if root == "" {
		_, here, _, _ := runtime.Caller(0)
		root = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared")
	}
	path := filepath.Join(root, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("needs %s: set ARGMINE_SHARED to the folder that holds it", name)
	}
	return path
}

// Hub skips the test unless ARGMINE_TEST_HUB allows downloads from the model hub.
func Hub(tb testing.TB) {
	tb.Helper()
	if os.Getenv("ARGMINE_TEST_HUB") == "" {
		tb.Skip("downloads a model from the hub: set ARGMINE_TEST_HUB=1 to run it")
	}
}
