// Package parallel spreads independent pieces of work over cores.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For calls work(i) for each i in [0, n) on up to threads goroutines, the
// caller's among them, and returns when all calls have.
func For(threads, n int, work func(i int)) {
	if threads <= 1 || n <= 1 {
		for i := range n {
			work(i)
		}
		return
	}
	// Waiting for the pieces, not the goroutines, means that a goroutine which
	// wakes late holds nobody up.
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(n)
	drain := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(i)
			pending.Done()
		}
	}
	for range min(threads, n) - 1 {
		go drain()
	}
	drain()
	pending.Wait()
}

// Blocks is [For] over ranges [from, to) of at most size items. The ranges do
// not depend on threads, so neither does a result that is summed range by range.
func Blocks(threads, n, size int, work func(from, to int)) {
	For(threads, (n+size-1)/size, func(i int) { work(i*size, min((i+1)*size, n)) })
}
