package regex_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/json/regex"
)

func TestMatchesAsECMAScriptDoes(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		want          bool
	}{
		{`^(?!tmp)\w+$`, "tmp1", false}, {`^(?!tmp)\w+$`, "ok\n", false}, {`^(a)\1$`, "aa", true}, {`^\s$`, "\u00a0", true},
		{`^\d$`, "٣", false}, {`^\p{L}+$`, "茶é", true}, {`^\u0041$`, "A", true}, {`^[^]$`, "\n", true},
		{`/^a+$/`, "aa", true}, {`\A[[:alpha:]]\p{Digit}\z`, "a1", true}, {`(?P<x>a)`, "a", true},
	} {
		translated := regex.Translate(c.pattern)
		p, err := regex.Compile(translated, time.Second)
		if err = errors.Join(err, regex.Check(translated)); err != nil {
			t.Errorf("%s: %v", c.pattern, err)
		} else if got, _ := p.Match(c.text); got != c.want {
			t.Errorf("%s on %q: got %v", c.pattern, c.text, got)
		}
	}
}

func TestOtherDialectsAreRefused(t *testing.T) {
	for _, pattern := range []string{`(?i)a`, `a++`, `(?>a)`, `[z-a]`, `(`, `*a`, `[\x{41}]`, `(?<n>a)(?<n>b)`, `^*`} {
		if regex.Check(pattern) == nil {
			t.Errorf("%s was accepted", pattern)
		}
	}
}

func TestRunawayMatchEnds(t *testing.T) {
	p, err := regex.Compile(`^(?=a)(a+)+$`, time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := p.Match(strings.Repeat("a", 60) + "!"); !errors.Is(err, regex.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}
