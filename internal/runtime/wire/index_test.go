package wire

import (
	"fmt"
	"strconv"
	"testing"
)

func TestIndexLooksAtEachItemOfALongListOnce(t *testing.T) {
	for _, length := range []int{longestScan, 1000} {
		t.Run(fmt.Sprint(length, " items"), func(t *testing.T) {
			items := make([]int, length)
			for i := range items {
				items[i] = i
			}
			looks := 0
			// Each name belongs to two items, and the last name is hidden.
			hidden := length/2 - 1
			x := indexOf(items, func(item int) (string, bool) {
				looks++
				return strconv.Itoa(item / 2), item/2 != hidden
			})
			for name := range hidden {
				if item, found := x.find(strconv.Itoa(name)); !found || item != 2*name {
					t.Fatalf("%d gave %d, %v", name, item, found)
				}
			}
			if item, found := x.find(strconv.Itoa(hidden)); found {
				t.Errorf("found the hidden item %d", item)
			}
			if length > longestScan && looks != length {
				t.Errorf("took %d looks", looks)
			}
		})
	}
}
