package normalize

import (
	"strings"
	"testing"
)

func TestClaimsSettleClashesTheSameWayEachTime(t *testing.T) {
	names := newNamer()
	for _, want := range []string{"Pet", "Pet-body", "Pet-68b1", "Pet-b1a4"} {
		if got := names.claim("Pet", "body"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestClaimsDoNotRunOut(t *testing.T) {
	const moreThanShortHashes = 70_000
	names := newNamer()
	for range moreThanShortHashes {
		names.claim("unresolved", "#/a")
	}
	if len(names.taken) != moreThanShortHashes {
		t.Errorf("%d names are distinct", len(names.taken))
	}
}

func TestFoldCaseAgreesWithEqualFold(t *testing.T) {
	texts := []string{"", "k", "K", "\u212a", "s", "ſ", "ß", "SS", "σ", "ς", "Σ", "i", "I", "İ", "名"}
	for _, a := range texts {
		for _, b := range texts {
			if same := foldCase(a) == foldCase(b); same != strings.EqualFold(a, b) {
				t.Errorf("%q and %q: got %v", a, b, same)
			}
		}
	}
}
