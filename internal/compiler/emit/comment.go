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
	commentWidth = 96
	// How much of a spec's text a method's comment keeps, and a type's or field's.
	longComment  = 1500
	shortComment = 400

	deprecatedNote = "Deprecated: the source marks it so."
)

// singleQuotes keeps gofmt from turning doubled quotes into curly ones.
var singleQuotes = strings.NewReplacer("```", "`", "``", "`", "''", `""`)

// paragraphs returns the start of a spec's text, in whole paragraphs where it can.
func paragraphs(text string, limit int) []string {
	var kept []string
	for i, paragraph := range prose.Paragraphs(text) {
		if i > 0 && len(paragraph) > limit {
			break
		}
		kept, limit = append(kept, phrase.Clip(paragraph, limit)), limit-len(paragraph)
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
// and starts with "// ", so no text of a spec can end the comment or be a directive.
func comment(g *jen.Group, paragraphs ...string) {
	for i, paragraph := range paragraphs {
		if i > 0 {
			g.Comment("//")
		}
		// gofmt would take "# " for a heading.
		rest := singleQuotes.Replace(strings.TrimLeft(prose.Line(paragraph), "# "))
		for rest != "" {
			end := lineEnd(rest)
			line := rest[:end]
			if rest = strings.TrimPrefix(rest[end:], " "); strings.HasPrefix(line, "+build") {
				line = "\\" + line // or it would be a build constraint
			}
			g.Comment("// " + line)
		}
	}
}

func lineEnd(text string) int {
	if utf8.RuneCountInString(text[:min(len(text), 4*commentWidth+4)]) <= commentWidth {
		return len(text)
	}
	if space := strings.LastIndexByte(text[:commentWidth+1], ' '); space > 0 {
		return space
	}
	return strings.IndexByte(text+" ", ' ')
}
