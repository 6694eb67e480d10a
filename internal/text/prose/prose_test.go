package prose_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/prose"
)

// rewriting is one case of a function from text to text.
type rewriting struct{ name, text, want string }

func checkRewritings(t *testing.T, rewrite func(string) string, tests []rewriting) {
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := rewrite(test.text); got != test.want {
				t.Errorf("%q gave %q, want %q", test.text, got, test.want)
			}
		})
	}
}

func TestClean(t *testing.T) {
	checkRewritings(t, prose.Clean, []rewriting{
		{name: "printable text stays", text: "é\t茶\n", want: "é\t茶\n"},
		{name: "other space", text: "a\u00a0b\u2028c\r", want: "a b c "},
		{name: "what cannot be seen", text: "a\x00\x1b\u202e\ufeff\xffb", want: "ab"},
	})
}

func TestLine(t *testing.T) {
	checkRewritings(t, prose.Line, []rewriting{
		{name: "empty"},
		{name: "plain", text: "a b", want: "a b"},
		{name: "space at the start", text: " a", want: "a"},
		{name: "space at the end", text: "a ", want: "a"},
		{name: "two spaces", text: "a  b", want: "a b"},
		{name: "several lines", text: "a\r\n\n\tb", want: "a b"},
	})
}

func TestParagraphs(t *testing.T) {
	tests := []struct {
		name, text string
		want       []string
	}{
		{name: "blank", text: " \n"},
		{name: "lines join", text: "a\n  b\n\nc", want: []string{"a b", "c"}},
		{name: "HTML", text: `<P>a <a href="x">b</a><!-- c --></P>d<br/>e &amp;`, want: []string{"a b", "d", "e &"}},
		{name: "unknown tags stay", text: "/repos/<owner>", want: []string{"/repos/<owner>"}},
		{name: "links and bold", text: `**See** [this](http://x/a_(b) "c") ![d](e)`, want: []string{"See this d"}},
		{name: "headings and rules", text: "## Title\na\n---\n#1 b", want: []string{"a", "#1 b"}},
		{name: "code and tables", text: "a\n```go\ncode\n```\n| x | y |\nb", want: []string{"a", "b"}},
		{name: "list items", text: "a:\n- b\n  c\n* d", want: []string{"a:", "- b c", "* d"}},
		{name: "quotation", text: "> a\n> b", want: []string{"a b"}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := prose.Paragraphs(test.text); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestSentence(t *testing.T) {
	checkRewritings(t, func(text string) string { return prose.Sentence(text, 30) }, []rewriting{
		{name: "no prose", text: "# Title"},
		{name: "the first of two", text: "Is it up? Ask.", want: "Is it up?"},
		{name: "a stop is added", text: "<p>Lists these:</p><p>a</p>", want: "Lists these."},
		{name: "a stop in another script", text: "茶。", want: "茶。"},
		{name: "abbreviation", text: "A code (e.g. US). More.", want: "A code (e.g. US)."},
		{name: "lower case goes on", text: "Approx. ten of v1.2. More.", want: "Approx. ten of v1.2."},
		{name: "cut between words", text: "Lists all the orders of a customer", want: "Lists all the orders of a…"},
		{name: "cut in a long word", text: "A " + strings.Repeat("x", 40), want: "A " + strings.Repeat("x", 26) + "…"},
	})
}

func TestTitle(t *testing.T) {
	checkRewritings(t, prose.Title, []rewriting{
		{name: "empty"},
		{name: "identifier", text: "list_openOrders", want: "List open orders"},
		{name: "beyond ASCII", text: "état", want: "État"},
	})
}

func TestRepeats(t *testing.T) {
	texts := map[string]bool{"": true, "Get a user": true, "get_users": true, "Get an admin user": false}
	for text, want := range texts {
		t.Run(text, func(t *testing.T) {
			if got := prose.Repeats(text, "Gets the user by id"); got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestMarkdown(t *testing.T) {
	checkRewritings(t, prose.Markdown, []rewriting{
		{name: "harmless text stays", text: "user_id - Q & A #1 > 0", want: "user_id - Q & A #1 > 0"},
		{name: "tags", text: "<b>", want: "&lt;b>"},
		{name: "inline markup", text: `*a* _b_ [c] |~\`, want: `\*a\* \_b\_ \[c\] \|\~\\`},
		{name: "entities", text: "&amp; &#38;", want: `\&amp; \&#38;`},
		{name: "block markup", text: "\n# a\n# b", want: `\# a # b`},
	})
}

func TestCodeSpan(t *testing.T) {
	checkRewritings(t, prose.CodeSpan, []rewriting{
		{name: "plain", text: "a\nb", want: "`a b`"},
		{name: "backticks", text: "`a``", want: "``` `a`` ```"},
		{name: "backticks that cleaning joins", text: "`\u200b`<b>", want: "``` ``<b> ```"},
	})
}

func FuzzSentenceIsOneShortLine(f *testing.F) {
	f.Add("<p>One, e.g. [this](x). Two.</p>")
	f.Add("a" + strings.Repeat("茶", 1000))
	f.Fuzz(func(t *testing.T, text string) {
		const limit = 20
		got := prose.Sentence(text, limit)
		if !utf8.ValidString(got) || utf8.RuneCountInString(got) > limit || strings.Contains(got, "\n") {
			t.Fatalf("%q gave %q", text, got)
		}
	})
}
