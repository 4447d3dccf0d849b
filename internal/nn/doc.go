// Package nn has the layers of a neural network, each forward beside its
// backward, and the optimiser that trains them.
//
// A layer computes its result on a [Tape]. A training tape also records how to
// pass gradients back; a loss seeds them, and [Tape.Backward] runs the record.
// Every tensor is a row-major matrix. Sequences lie one after another in its
// rows, with no padding, and layers that care are given their lengths.
package nn
