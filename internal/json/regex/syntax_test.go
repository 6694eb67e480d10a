package regex_test

import (
	"testing"

	"github.com/toolc/toolc/internal/json/regex"
)

func TestTranslate(t *testing.T) {
	tests := []struct{ name, source, want string }{
		{name: "ECMAScript stays", source: `^\d+(?:\.\p{L})?$`, want: `^\d+(?:\.\p{L})?$`},
		{name: "literal with flags", source: `/^a/gm`, want: `^a`},
		{name: "path between slashes", source: `/users/`, want: `/users/`},
		{name: "anchors", source: `\Aa\z|b\Z`, want: `^a$|b$`},
		{name: "escaped backslash", source: `\\A`, want: `\\A`},
		{name: "anchors inside a class", source: `[\A]\A`, want: `[\A]^`},
		{name: "POSIX classes", source: `[[:upper:][:digit:]_]`, want: `[A-Z0-9_]`},
		{name: "unknown POSIX class", source: `[[:word:]]`, want: `[[:word:]]`},
		{name: "Java classes", source: `\p{Lower}[\p{XDigit}-]`, want: `[a-z][0-9A-Fa-f-]`},
		{name: "unclosed property", source: `\p{Lower`, want: `\p{Lower`},
		{name: "Python group", source: `(?P<x>a)[(?P<]`, want: `(?<x>a)[(?P<]`},
		{name: "backslash at the end", source: `a\`, want: `a\`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := regex.Translate(test.source); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestECMAScriptIsAccepted(t *testing.T) {
	for _, source := range []string{``, `a+?b*?c??`, `a{2,}?`, `{a}+`, `[\]+*]+`, `(?<a>x)(?<b>y)`, `(?<!a)b`} {
		t.Run(source, func(t *testing.T) {
			if err := regex.Check(source); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestOtherDialectsAreRefused(t *testing.T) {
	tests := []struct{ source, want string }{
		{source: `(?i)a`, want: `ECMAScript has no group that starts with "(?i)"`},
		{source: `(?>a)`, want: `ECMAScript has no group that starts with "(?>a"`},
		{source: `a++`, want: `'+' has nothing to repeat`},
		{source: `a{1}{2}`, want: `'{' has nothing to repeat`},
		{source: `*a`, want: `'*' has nothing to repeat`},
		{source: `^*`, want: `'*' has nothing to repeat`},
		{source: `\b+`, want: `'+' has nothing to repeat`},
		{source: `[z-a]`, want: `[z-a] range in reverse order`},
		{source: `(`, want: `missing closing )`},
		{source: `[a`, want: `a '[' is never closed`},
		{source: `[\x{41}]`, want: `ECMAScript has no \x{…} escape`},
		{source: `(?<n>a)(?<n>b)`, want: `the group name in "(?<n>" is used twice`},
		{
			source: `[😀-😎\_]`,
			want:   "a range of characters beyond U+FFFF stands beside an escape that Unicode mode refuses",
		},
	}
	for _, test := range tests {
		t.Run(test.source, func(t *testing.T) {
			err := regex.Check(test.source)
			if err == nil || err.Error() != test.want {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func FuzzCheckedPatternsCompile(f *testing.F) {
	for _, seed := range []string{`/^a$/`, `\A[[:alpha:]\p{Digit}]\z`, `(?P<x>a)\k<x>`, `\uD83D\uDE00{2}?`, `[\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		translated := regex.Translate(source)
		if regex.Check(translated) != nil {
			return
		}
		if got := compile(t, translated, regex.DefaultTimeout).String(); got != translated {
			t.Fatalf("%q was compiled as %q", translated, got)
		}
	})
}
