package tree

import (
	"fmt"
	"strings"
	"testing"
)

func borrowsWhatParseGives(t *testing.T, text string) {
	t.Helper()
	want, wantErr := ParseBytes([]byte(text))
	got := ""
	err := Borrow([]byte(text), func(n *Node) { got = n.String() })
	if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && got != want.String() {
		t.Fatalf("got %.200s and %v for %.200q", got, err, text)
	}
}

func TestBorrow(t *testing.T) {
	t.Run("no text leaves anything for the next", func(t *testing.T) {
		long := "[" + strings.Repeat(`{"a":[1,"b",{"c":null}],"d":2,"a":[[]]},`, 600) + "true]"
		huge := `["` + strings.Repeat("x", longestBorrowed) + `"]`
		for _, text := range []string{long, `[[],{},null]`, long[:1000], `{"a":1}`, "", huge, long, `"x"`} {
			borrowsWhatParseGives(t, text)
		}
	})
	t.Run("a tree outlives one that is borrowed inside it, and its strings outlive it", func(t *testing.T) {
		kept := ""
		err := Borrow([]byte(`{"a":["outer"]}`), func(outer *Node) {
			borrowsWhatParseGives(t, `{"b":["inner"]}`)
			kept = outer.Get("a").Items[0].Text
		})
		borrowsWhatParseGives(t, `{"c":["later"]}`)
		if err != nil || kept != "outer" {
			t.Errorf("got %q and %v", kept, err)
		}
	})
}

func FuzzBorrow(f *testing.F) {
	f.Add(`{"a":[1,"b\n",{"c":null}],"a":2}`)
	f.Fuzz(borrowsWhatParseGives)
}
