package ratings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/argmine/argmine/agreement"
)

// collector gathers the ratings of one layer from every table.
type collector struct {
	columns []string
	ratings []agreement.Rating
	places  []place // of each rating
	items   map[string]Item
}

type place struct {
	sheet *sheet
	line  int
}

// begin readies the collector for a table of about size ratings.
func (c *collector) begin(columns []string, size int) error {
	if c.items == nil {
		c.columns, c.items = columns, map[string]Item{}
	}
	if len(columns) != len(c.columns) {
		return fmt.Errorf("its items are named by %s, but an earlier table's by %s: name the columns with --item", quoteList(columns), quoteList(c.columns))
	}
	c.ratings, c.places = slices.Grow(c.ratings, size), slices.Grow(c.places, size)
	return nil
}

func (c *collector) add(rating agreement.Rating, at place) {
	if rating.Label != "" {
		c.ratings, c.places = append(c.ratings, rating), append(c.places, at)
	}
}

// describe keeps the first text and group that an item is given.
func (c *collector) describe(key string, item Item) {
	if item == (Item{}) {
		return
	}
	if known := c.items[key]; known.Text == "" && item.Text != "" || known.Group == "" && item.Group != "" {
		c.items[key] = Item{Text: cmp.Or(known.Text, item.Text), Group: cmp.Or(known.Group, item.Group)}
	}
}

// layer looks for repeated ratings only once it is known that there are some.
func (r *reader) layer(name string, c *collector) (*Layer, error) {
	if layer, err := NewLayer(name, c.columns, c.ratings, c.items); err == nil {
		return layer, nil
	}
	first, dropped := map[[2]string]int{}, make([]bool, len(c.ratings))
	var repeated tally
	for i, rating := range c.ratings {
		who := [2]string{rating.Item, rating.Annotator}
		earlier, seen := first[who]
		switch dropped[i] = seen; {
		case !seen:
			first[who] = i
		case rating.Label == c.ratings[earlier].Label:
			repeated.add(i)
		default:
			dropped[earlier] = true
			r.study.Faults = append(r.study.Faults, fmt.Errorf(
				"%s:%d: %q labels the item %.60q %q, but %q at %s:%d, so neither counts: remove one or, if they are two items, name the columns that tell them apart with --item",
				c.places[i].sheet.place, c.places[i].line, rating.Annotator, strings.ReplaceAll(rating.Item, keySeparator, " / "),
				rating.Label, c.ratings[earlier].Label, c.places[earlier].sheet.place, c.places[earlier].line))
		}
	}
	if at := c.places[repeated.first]; repeated.count > 0 {
		r.warnf("%s:%d: the rating repeats an earlier one, and counts once%s", at.sheet.place, at.line, repeated.more())
	}
	kept := c.ratings[:0]
	for i, rating := range c.ratings {
		if !dropped[i] {
			kept = append(kept, rating)
		}
	}
	return NewLayer(name, c.columns, kept, c.items)
}
