// Package fittest has what tests of training share: an invented corpus that a
// tiny network can learn, and a way to interrupt a run.
package fittest

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"

	"github.com/argmine/argmine/argument"
)

// Invent returns texts with some filler, one piece of evidence and a claim.
func Invent(seed uint64, count int) []argument.Document {
	rng := rand.New(rand.NewPCG(seed, 0))
	docs := make([]argument.Document, count)
	for i := range docs {
		doc := &docs[i]
		add := func(format string, role argument.Role) {
			word := make([]byte, 9)
			for j := range word {
				word[j] = byte('a' + rng.IntN(26))
			}
			text := fmt.Sprintf(format, word)
			start, end := len(doc.Text), len(doc.Text)+len(text)
			doc.Text += text + " "
			doc.Sentences = append(doc.Sentences, argument.Sentence{Start: start, End: end, Role: role})
			if role != argument.RoleNone {
				doc.Components = append(doc.Components, argument.Component{ID: string(role), Type: argument.ComponentType(role), Start: start, End: end, Text: text})
			}
		}
		for range 1 + rng.IntN(2) {
			add("We met %s.", argument.RoleNone)
		}
		add("Of %s, 9%%.", argument.RoleEvidence)
		add("So %s.", argument.RoleClaim)
		doc.Relations = []argument.Relation{{Source: "evidence", Target: "claim", Type: argument.Support}}
	}
	return docs
}

// Write stores texts as JSON Lines.
func Write(t *testing.T, path string, docs []argument.Document) {
	t.Helper()
	var lines bytes.Buffer
	for _, doc := range docs {
		if err := argument.NewLineWriter(&lines).Write(doc); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(path, lines.Bytes(), 0o600); err != nil {
		t.Fatal(err)
	}
}

// Countdown returns a context that ends when it has been asked a number of times.
func Countdown(ctx context.Context, times int) context.Context {
	return countdown{ctx, make(chan struct{}, times)}
}

type countdown struct {
	context.Context
	left chan struct{}
}

func (c countdown) Err() error {
	select {
	case c.left <- struct{}{}:
		return nil
	default:
		return context.Canceled
	}
}
