// Package kernel holds the numeric routines that take nearly all the time:
// matrix products in float32 and int8, and the element-wise work between them.
//
// Each routine has a pure Go twin. Assembly for AVX2/FMA on amd64, and for NEON
// on arm64, is chosen at start-up if the processor has those instructions; the
// build tag "purego" keeps the twins. Assembly and twin agree within 1e-5 of the
// size of the values involved, and int8 sums are exact in both.
//
// All shapes are allowed. Shapes that do not fit together are the caller's bug,
// and panic. No result depends on the number of threads.
package kernel

//go:generate go run -C gen ./avx2 -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel
//go:generate go run -C gen ./neon ../neon_arm64.s
