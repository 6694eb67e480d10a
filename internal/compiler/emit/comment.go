package emit

import (
	"strings"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	// commentWidth is the length at which the text of a comment is wrapped.
	commentWidth = 96
	// longComment is how much of a source's text the comment of a client's method keeps.
	longComment = 1500
	// shortComment is how much any other comment keeps.
	shortComment = 400

	deprecatedNote = "Deprecated: the source marks it so."
)

// singleQuotes keeps gofmt from turning doubled quotes into curly ones.
var singleQuotes = strings.NewReplacer("```", "`", "``", "`", "''", `""`)

// paragraphs returns the start of a source's text, in whole paragraphs. Only the first is ever cut.
func paragraphs(text string, limit int) []string {
	var kept []string
	for i, paragraph := range prose.Paragraphs(text) {
		if i > 0 && len(paragraph) > limit {
			break
		}
		kept = append(kept, phrase.Clip(paragraph, limit))
		limit -= len(paragraph)
	}
	return kept
}

// described returns the paragraphs that a schema has for its field or type.
func described(s *tree.Node) []string {
	text := paragraphs(s.Get("description").Str(), shortComment)
	if s.Get("deprecated").IsTrue() {
		text = append(text, deprecatedNote)
	}
	return text
}

// comment adds paragraphs as wrapped lines. Each goes to jennifer by itself
// and starts with "// ", so no text of a source can end the comment or be a directive.
func comment(g *jen.Group, paragraphs ...string) {
	for i, paragraph := range paragraphs {
		if i > 0 {
			g.Comment("//")
		}
		// gofmt would take "# " for a heading, and rewrite the comment.
		text := strings.TrimLeft(prose.Line(paragraph), "# ")
		text = singleQuotes.Replace(text)
		for text != "" {
			end := lineEnd(text)
			g.Comment(commentLine(text[:end]))
			text = strings.TrimPrefix(text[end:], " ")
		}
	}
}

func commentLine(text string) string {
	// This is the one directive that works after a space.
	if strings.HasPrefix(text, "+build") {
		return `// \` + text
	}
	return "// " + text
}

// lineEnd returns where the first line of a text ends. A word that is longer than a line is kept whole.
func lineEnd(text string) int {
	const enoughBytes = utf8.UTFMax * (commentWidth + 1)
	start := text[:min(len(text), enoughBytes)]
	if utf8.RuneCountInString(start) <= commentWidth {
		return len(text)
	}
	if space := strings.LastIndexByte(text[:commentWidth+1], ' '); space > 0 {
		return space
	}
	word, _, _ := strings.Cut(text, " ")
	return len(word)
}
