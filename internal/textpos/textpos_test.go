package textpos

import "testing"

func TestOffsetsConvertBothWays(t *testing.T) {
	for text, starts := range map[string][]int{"": {0}, "abc": {0, 1, 2, 3}, "µ𝑝<": {0, 2, 6, 7}} {
		x := New(text)
		for point, offset := range starts {
			if x.Byte(point) != offset || x.Point(offset) != point {
				t.Errorf("%q: point %d and byte %d convert to %d and %d", text, point, offset, x.Byte(point), x.Point(offset))
			}
		}
		if x.Byte(-1) != 0 || x.Byte(99) != len(text) || x.Point(99) != len(starts)-1 {
			t.Errorf("%q: offsets outside the text are not clamped", text)
		}
	}
}
