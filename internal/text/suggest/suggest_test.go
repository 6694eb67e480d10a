package suggest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestNear(t *testing.T) {
	tests := []struct {
		name, given string
		known, want []string
	}{
		{name: "case and separators", given: "User-ID", known: []string{"user_id", "name"}, want: []string{"user_id"}},
		{name: "a swap is one edit", given: "tga", known: []string{"tag"}, want: []string{"tag"}},
		{name: "a third may be wrong", given: "abcdef", known: []string{"abxxef", "axxxef"}, want: []string{"abxxef"}},
		{name: "characters and not bytes", given: "茶碗a", known: []string{"茶杯a"}, want: []string{"茶杯a"}},
		{name: "part of a name", given: "repo", known: []string{"repository_id"}, want: []string{"repository_id"}},
		{name: "a name is part of it", given: "repository_id", known: []string{"repo"}, want: []string{"repo"}},
		{name: "too short a part", given: "id", known: []string{"repository_id"}},
		{name: "nothing would be left", given: "a", known: []string{"b", "ab", ""}},
		{name: "nothing given", given: "", known: []string{"", "a"}},
		{name: "too long", given: strings.Repeat("a", 201), known: []string{strings.Repeat("a", 200)}},
		{
			name:  "closest first, then by name, up to the limit",
			given: "order",
			known: []string{"order_lines", "orders", "older", "Order"},
			want:  []string{"Order", "older", "orders"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := Near(test.given, test.known, 3); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func numberedNames(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprintf("Zone/City%04d", i)
	}
	return names
}

func TestNearDoesNotAllocateForEachCandidate(t *testing.T) {
	allocations := func(known []string) float64 {
		return testing.AllocsPerRun(5, func() { Near("something/else", known, 3) })
	}
	few, many := allocations(numberedNames(10)), allocations(numberedNames(1000))
	if many > few {
		t.Errorf("10 candidates took %v allocations, and 1000 took %v", few, many)
	}
}

func TestLengthAloneRulesACandidateOut(t *testing.T) {
	m := newMatcher("colour")
	if _, isNear := m.measure("a_much_longer_name"); isNear {
		t.Error("the candidate is near")
	}
	if slices.Max(slices.Concat(m.rows[:]...)) != 0 {
		t.Error("the edit distance was worked out")
	}
}

func TestMessages(t *testing.T) {
	tests := []struct {
		name          string
		known         []string
		hint, perhaps string
	}{
		{name: "none known", hint: "there are none"},
		{name: "none near", known: []string{"a", "b"}, hint: `the known ones are "a", "b"`},
		{
			name:    "some near",
			known:   []string{"colours", "color", "size"},
			hint:    `did you mean "color"?`,
			perhaps: `; did you mean "color", "colours"?`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := Hint("colour", test.known); got != test.hint {
				t.Errorf("Hint gave %s, want %s", got, test.hint)
			}
			if got := Perhaps("colour", test.known); got != test.perhaps {
				t.Errorf("Perhaps gave %s, want %s", got, test.perhaps)
			}
		})
	}
}

func TestHintListsOnlySome(t *testing.T) {
	if got := Hint("colour", numberedNames(100)); !strings.HasSuffix(got, `"Zone/City0029" and 70 more`) {
		t.Errorf("got %s", got)
	}
}
