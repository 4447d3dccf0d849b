//go:build !amd64 || purego

package kernel

func fastest() backend { return portable }
