package progress

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Terminal is a stream that a person is looking at.
type Terminal struct{ file *os.File }

// AsTerminal returns the terminal that a reader or writer is, if it is one.
func AsTerminal(stream any) (Terminal, bool) {
	file, ok := stream.(*os.File)
	return Terminal{file}, ok && term.IsTerminal(int(file.Fd()))
}

// Width returns the number of columns.
func (t Terminal) Width() int {
	if width, _, err := term.GetSize(int(t.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Escapes reports whether the terminal takes escape sequences, and on Windows turns them on.
func (t Terminal) Escapes() bool { return os.Getenv("TERM") != "dumb" && enableEscapes(t.file) }

// OnTerminal starts a bar on w, or returns nil if w cannot show one.
func OnTerminal(w io.Writer) *Bar {
	if t, ok := AsTerminal(w); ok && t.Escapes() {
		return newBar(w, t.Width)
	}
	return nil
}
