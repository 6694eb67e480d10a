package phrase_test

import (
	"strconv"
	"testing"

	"github.com/toolc/toolc/internal/text/phrase"
)

func TestPhrases(t *testing.T) {
	letters := []string{"a", "b", "c"}
	tests := []struct{ name, got, want string }{
		{name: "empty list", got: phrase.List(nil, 3), want: ""},
		{name: "list at its limit", got: phrase.List(letters, 3), want: "a, b, c"},
		{name: "list past its limit", got: phrase.List(letters, 1), want: "a and 2 more"},
		{name: "quoted", got: phrase.Quoted([]string{"a\n", "b", "c"}, 2), want: `"a\n", "b" and 1 more`},
		{name: "count of none", got: phrase.Count(0, "tool"), want: "0 tools"},
		{name: "count of one", got: phrase.Count(1, "tool"), want: "1 tool"},
		{name: "text at its limit", got: phrase.Clip("é茶😀", 3), want: "é茶😀"},
		{name: "text past its limit", got: phrase.Clip("é茶😀!", 3), want: "é茶…"},
		{name: "room for the ellipsis alone", got: phrase.Clip("ab", 1), want: "…"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.got != test.want {
				t.Errorf("got %q, want %q", test.got, test.want)
			}
		})
	}
}

func TestListOfWordsOnlyWhatItShows(t *testing.T) {
	worded := 0
	got := phrase.ListOf(make([]int, 1000), 2, func(n int) string {
		worded++
		return strconv.Itoa(n)
	})
	if got != "0, 0 and 998 more" || worded != 2 {
		t.Errorf("got %q after wording %d items", got, worded)
	}
}
