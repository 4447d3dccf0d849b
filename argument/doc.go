// Package argument defines the record that argmine reads and writes: a
// document, its sentences, the claims and evidence in it, and their links.
//
// Offsets are half-open ranges of Unicode code points in [Document.Text];
// [Document.Slice] gives the quote. A nil slice of findings means that the
// analysis was not run, and an empty one that it found nothing.
package argument
