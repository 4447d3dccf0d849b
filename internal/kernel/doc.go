// Package kernel holds the numeric routines that take nearly all the time:
// matrix products in float32 and int8, and the element-wise work between them.
//
// Each routine has a pure Go twin, and on amd64 an AVX2/FMA version that is
// chosen at start-up if the processor has those instructions. The build tag
// "purego" or GODEBUG=cpu.avx2=off keeps the twins. The two agree within 1e-5
// of the size of the values involved; int8 sums are exact in both.
//
// All shapes are allowed. Shapes that do not fit together are the caller's bug,
// and panic. No result depends on the number of threads.
package kernel

//go:generate go run -C gen . -out ../avx2_amd64.s -stubs ../avx2_amd64.go -pkg kernel
