package conll

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/format/outline"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// Write writes a record's words as index, word, two blanks and BIO label, with a
// blank line after each sentence and another after the last. Where components
// overlap, the later one wins.
func Write(w io.Writer, doc argument.Document) error {
	index := textpos.New(doc.Text)
	owner := make([]int32, len(doc.Text)) // for each byte, 1 + the index of its component
	for i, c := range doc.Components {
		for at := index.Byte(c.Start); at < index.Byte(c.End); at++ {
			owner[at] = int32(i + 1)
		}
	}
	sentences := segment.Split(&doc).Sentences
	var out bytes.Buffer
	last := int32(0)
	for i, word := range segment.Words(doc.Text) {
		if len(sentences) > 0 && word.Start >= sentences[0].End {
			out.WriteByte('\n')
			for len(sentences) > 0 && word.Start >= sentences[0].End {
				sentences = sentences[1:]
			}
		}
		label, this := "O", slices.Max(owner[word.Start:word.End])
		if this > 0 {
			if label = "I-"; this != last {
				label = "B-"
			}
			label += labels[doc.Components[this-1].Type]
		}
		last = this
		fmt.Fprintf(&out, "%d\t%s\t_\t_\t%s\n", i, outline.Legible(doc.Text[word.Start:word.End]), label)
	}
	if out.Len() > 0 {
		out.WriteString("\n\n")
	}
	_, err := out.WriteTo(w)
	return err
}

var labels = map[argument.ComponentType]string{argument.Claim: "Claim", argument.Evidence: "Premise"}
