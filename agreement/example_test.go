package agreement_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/argmine/argmine/agreement"
)

func Example() {
	// Invented labels for ten sentences: claim, evidence, none, or "-" for no rating.
	var ratings []agreement.Rating
	for _, sheet := range []struct{ annotator, labels string }{
		{"A", "n n e e c n e e c n"},
		{"B", "n n e e c n n e c c"},
		{"C", "n e e e c n e - c -"},
	} {
		for i, label := range strings.Fields(sheet.labels) {
			if label != "-" {
				ratings = append(ratings, agreement.Rating{Item: fmt.Sprint("s", i+1), Annotator: sheet.annotator, Label: label})
			}
		}
	}
	table, err := agreement.New(ratings)
	if err != nil {
		log.Fatal(err)
	}

	kappa, err := table.Fleiss()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Fleiss' kappa %.2f, SE %.2f\n", kappa.Value, kappa.SE)

	scale := agreement.Scales()[0]
	if reading, err := scale.Read(kappa); err == nil {
		fmt.Printf("%s: at least %s\n", scale.Name, reading.Band)
	}
	for _, d := range table.Vote() {
		if d.Tied != nil {
			fmt.Println(d.Item, "is a tie:", d.Tied)
		}
	}
	// Output:
	// Fleiss' kappa 0.64, SE 0.19
	// Landis-Koch: at least Fair
	// s10 is a tie: [c n]
}

func ExampleUndefined() {
	table, err := agreement.New([]agreement.Rating{
		{Item: "s1", Annotator: "A", Label: "claim"},
		{Item: "s2", Annotator: "B", Label: "claim"},
	})
	if err != nil {
		log.Fatal(err)
	}
	_, err = table.Fleiss()
	fmt.Println(err)
	// Output: undefined: 0 items are shared: no item has two ratings
}
