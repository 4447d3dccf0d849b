package argmine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/argmine/argmine"
	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/models/small"
)

// The abstract is invented.
func Example() {
	miner, err := argmine.Load(small.FS())
	if err != nil {
		log.Fatal(err)
	}
	doc, err := miner.Mine(context.Background(), argument.Document{Text: "" +
		"We randomly assigned 240 adults with knee osteoarthritis to cycling or to written advice. " +
		"Pain fell more with cycling than with advice (18.2 vs. 7.9 points; P < 0.001). " +
		"We conclude that cycling is an effective treatment for knee pain."})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range doc.Components {
		fmt.Printf("%s %s: %s\n", c.ID, c.Type, c.Text)
	}
	for _, r := range doc.Relations {
		fmt.Println(r.Source, r.Type, r.Target)
	}
	// Output:
	// T1 evidence: Pain fell more with cycling than with advice (18.2 vs. 7.9 points; P < 0.001).
	// T2 claim: We conclude that cycling is an effective treatment for knee pain.
	// T1 support T2
}
