//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func fastest() backend {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return portable
	}
	return backend{
		name: "avx2",
		tile: tileAVX2, transposeStrip: transposeStripAVX2, packStrip: packStripAVX2, gatherTiles: gatherTilesAVX2, vecMat: vecMatAVX2,
		tileInt8: tileInt8AVX2, quantize: quantizeAVX2,
		axpy: axpyAVX2, dot: dotAVX2, adamW: adamWAVX2, layerNorm: layerNormAVX2, layerNormBackward: layerNormBackwardAVX2, addKept: addKeptAVX2,
		gelu: geluAVX2, geluBackward: geluBackwardAVX2, sigmoid: sigmoidAVX2, softmax: softmaxAVX2,
	}
}
