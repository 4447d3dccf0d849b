// Package agreement measures how far annotators agree on nominal labels, and
// turns their labels into one for each item.
//
// Build a [Table] with [New], then ask it for a coefficient such as
// [Table.Fleiss], for the annotators' own figures, or for gold labels by
// [Table.Vote] or [Table.MACE]. Ratings may be missing anywhere.
//
// Coefficients and their standard errors follow Gwet's Handbook of Inter-Rater
// Reliability as its R package irrCAC computes them. Where the ratings cannot
// give a figure, the error is an [Undefined] that says why.
package agreement
