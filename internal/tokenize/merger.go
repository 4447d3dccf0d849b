package tokenize

import "container/heap"

// merger applies BPE merges to one word at a time, in n log n steps for n
// bytes, and keeps its buffers from word to word.
type merger struct {
	symbols []symbol
	queue   candidates
}

// symbol is the piece that starts at some byte of the word, in a doubly linked list.
type symbol struct {
	id         int32 // -1 once merged into the piece before it
	prev, next int   // -1 and len(word) at the ends
}

// run returns the pieces of word: the first is at index 0, and each names the next.
func (m *merger) run(b *bpe, word string) []symbol {
	m.symbols = m.symbols[:0]
	for i := range len(word) {
		m.symbols = append(m.symbols, symbol{b.bytes[word[i]], i - 1, i + 1})
	}
	for i := range len(word) {
		m.offer(b, i)
	}
	for len(m.queue) > 0 {
		c := m.queue.take()
		if now, ok := m.mergeAt(b, c.at); !ok || now != c.merge {
			continue // one of the pair was merged with something else meanwhile
		}
		left := &m.symbols[c.at]
		right := &m.symbols[left.next]
		left.id, left.next, right.id = c.id, right.next, -1
		if left.next < len(word) {
			m.symbols[left.next].prev = c.at
		}
		m.offer(b, left.prev)
		m.offer(b, c.at)
	}
	return m.symbols
}

// mergeAt returns the merge, if any, of the symbol at i with the one after it.
func (m *merger) mergeAt(b *bpe, i int) (merge, bool) {
	if i < 0 || m.symbols[i].next == len(m.symbols) {
		return merge{}, false
	}
	left := m.symbols[i]
	found, ok := b.merges[[2]int32{left.id, m.symbols[left.next].id}]
	return found, ok
}

func (m *merger) offer(b *bpe, i int) {
	if found, ok := m.mergeAt(b, i); ok {
		m.queue.put(candidate{found, i})
	}
}

type candidate struct {
	merge
	at int
}

// candidates is a heap with the earliest merge, leftmost, on top. Its put and
// take avoid the allocation of passing each element through heap.Push and heap.Pop.
type candidates []candidate

func (q *candidates) put(c candidate) {
	*q = append(*q, c)
	heap.Fix(q, len(*q)-1)
}

func (q *candidates) take() candidate {
	top := (*q)[0]
	heap.Pop(q)
	return top
}

func (q *candidates) Len() int      { return len(*q) }
func (q *candidates) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *candidates) Push(c any)    { *q = append(*q, c.(candidate)) }

func (q *candidates) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (q *candidates) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return a.rank < b.rank || (a.rank == b.rank && a.at < b.at)
}
