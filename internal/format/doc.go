// Package format is the way in and out for records. A [Reader] walks files,
// folders and archives, tells each file's format from its content, and hands it
// to that format's package. [OutputFor] finds the writer for a name or a file.
package format
