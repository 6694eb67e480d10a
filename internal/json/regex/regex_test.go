package regex_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/json/regex"
)

// runaway takes a backtracking engine longer on runawayText than any test lasts.
const runaway = `^(?=a)(a+)+$`

var runawayText = strings.Repeat("a", 60) + "!"

func compile(t *testing.T, source string, timeout time.Duration) *regex.Pattern {
	t.Helper()
	pattern, err := regex.Compile(source, timeout)
	if err != nil {
		t.Fatal(err)
	}
	return pattern
}

func TestMatchesAsECMAScriptDoes(t *testing.T) {
	tests := []struct {
		name, pattern, text string
		want                bool
	}{
		{name: "anywhere in the text", pattern: `b`, text: "abc", want: true},
		{name: "lookahead", pattern: `^(?!tmp)\w+$`, text: "tmp1"},
		{name: "the end is not before a line feed", pattern: `^(?!tmp)\w+$`, text: "ok\n"},
		{name: "backreference", pattern: `^(a)\1$`, text: "aa", want: true},
		{name: "named groups are numbered in order", pattern: `^(?<x>a)(b)\2\k<x>1$`, text: "abba1", want: true},
		{name: "space beyond ASCII", pattern: `^\s$`, text: "\u00a0", want: true},
		{name: "digits are ASCII", pattern: `^\d$`, text: "٣"},
		{name: "words are ASCII", pattern: `(?=a)a\b`, text: "aé", want: true},
		{name: "no word boundary", pattern: `(?=a)a\B`, text: "aé"},
		{name: "Unicode property", pattern: `^\p{L}+$`, text: "茶é", want: true},
		{name: "Unicode escape", pattern: `^\u0041$`, text: "A", want: true},
		{name: "surrogate pair", pattern: `^\uD83D\uDE00$`, text: "😀", want: true},
		{name: "class of everything", pattern: `^[^]$`, text: "\n", want: true},
		{name: "class of nothing", pattern: `a[]`, text: "a]"},
		{name: "no subtraction of classes", pattern: `^\s[a-z-[b]]$`, text: " b]", want: true},
		{name: "JavaScript literal", pattern: `/^a+$/`, text: "aa", want: true},
		{name: "POSIX and Java", pattern: `\A[[:alpha:]]\p{Digit}\z`, text: "a1", want: true},
		{name: "Python group", pattern: `(?P<x>a)`, text: "a", want: true},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			translated := regex.Translate(test.pattern)
			if err := regex.Check(translated); err != nil {
				t.Fatal(err)
			}
			got, err := compile(t, translated, time.Minute).Match(test.text)
			if got != test.want || err != nil {
				t.Errorf("%s on %q: got %v, %v; want %v", test.pattern, test.text, got, err, test.want)
			}
		})
	}
}

func TestFlags(t *testing.T) {
	tests := []struct {
		name, pattern, flags, text, want string
	}{
		{name: "case counts", pattern: `b+`, text: "aBb", want: "b"},
		{name: "i ignores case", pattern: `b+`, flags: "i", text: "aBb", want: "Bb"},
		{name: "a dot stops at any line end", pattern: `.+`, text: "a\u2028b", want: "a"},
		{name: "s lets it pass", pattern: `.+`, flags: "s", text: "a\nb", want: "a\nb"},
		{name: "m anchors at each line", pattern: `^b$`, flags: "m", text: "a\rb\r\nc", want: "b"},
		{name: "the anchors of .NET are letters", pattern: `\Ab\z`, text: "Abz", want: "Abz"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			pattern, err := regex.CompileFlags(test.pattern, test.flags, time.Minute)
			if err != nil {
				t.Fatal(err)
			}
			got, found, err := pattern.Find(test.text)
			if got != test.want || !found || err != nil {
				t.Errorf("got %q, %v, %v; want %q", got, found, err, test.want)
			}
		})
	}
}

func TestFindWithEitherEngine(t *testing.T) {
	for engine, source := range map[string]string{"linear": `\d+`, "backtracking": `(?=\d)\d+`} {
		t.Run(engine, func(t *testing.T) {
			pattern := compile(t, source, time.Minute)
			if pattern.String() != source {
				t.Errorf("the pattern calls itself %s", pattern)
			}
			if got, found, _ := pattern.Find("é12 34"); got != "12" || !found {
				t.Errorf("got %q, %v; want 12", got, found)
			}
			if got, found, _ := pattern.Find("none"); found {
				t.Errorf("found %q in a text without digits", got)
			}
		})
	}
}

func TestRunawayMatchEnds(t *testing.T) {
	_, err := compile(t, runaway, time.Millisecond).Match(runawayText)
	if !errors.Is(err, regex.ErrTimeout) {
		t.Errorf("got %v, want %v", err, regex.ErrTimeout)
	}
}
