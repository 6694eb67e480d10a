package emit

import (
	"regexp"
	"slices"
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

	deprecatedStart = "Deprecated: "
	deprecatedNote  = deprecatedStart + "the source marks it so."
)

// singleQuotes keeps gofmt from turning doubled quotes into curly ones.
var singleQuotes = strings.NewReplacer("```", "`", "``", "`", "''", `""`)

// deprecation finds a sentence that starts as Go's notice does, in either of the usual spellings.
var deprecation = regexp.MustCompile(`(?:^|[.!?)] )((?:Deprecated|DEPRECATED): )`)

// splitDeprecation returns the start of a source's text, in whole paragraphs, of which
// only the first is ever cut. Tools see a notice of deprecation only in a paragraph
// of its own, so that comes apart: the source's, or a plain one if it only sets the flag.
func splitDeprecation(source string, limit int, isDeprecated bool) (text, notice []string) {
	isFull := false
	for _, paragraph := range prose.Paragraphs(source) {
		if at := noticeIn(paragraph); at != nil && notice == nil {
			notice = []string{deprecatedStart + phrase.Clip(paragraph[at[1]:], shortComment)}
			paragraph = strings.TrimSpace(paragraph[:at[0]])
		}
		isFull = isFull || len(text) > 0 && len(paragraph) > limit
		if paragraph != "" && !isFull {
			text = append(text, phrase.Clip(paragraph, limit))
			limit -= len(paragraph)
		}
	}
	if notice == nil && isDeprecated {
		notice = []string{deprecatedNote}
	}
	return text, notice
}

// noticeIn returns the start and the end of the word that opens a notice of deprecation, or nil.
func noticeIn(paragraph string) []int {
	// The pattern is slow, and few texts have anything for it.
	if !strings.Contains(paragraph, "ed: ") && !strings.Contains(paragraph, "ED: ") {
		return nil
	}
	if match := deprecation.FindStringSubmatchIndex(paragraph); match != nil {
		return match[2:]
	}
	return nil
}

// sourceText is splitDeprecation with the notice at the end.
func sourceText(source string, limit int, isDeprecated bool) []string {
	return slices.Concat(splitDeprecation(source, limit, isDeprecated))
}

// described returns the paragraphs that a schema has for the field or the type
// of this name. "The order ID." says nothing about OrderID, and is left out.
func described(s *tree.Node, name string) []string {
	text, notice := splitDeprecation(s.Get("description").Str(), shortComment, s.Get("deprecated").IsTrue())
	const longestEcho = 80
	if len(text) == 1 && len(text[0]) <= longestEcho && prose.Repeats(text[0], name) {
		return notice
	}
	return append(text, notice...)
}

// comment adds paragraphs as wrapped lines. Each starts with "// ", so jennifer
// leaves them as they are, and no text of a source can end the comment or be a directive.
func comment(g *jen.Group, paragraphs ...string) {
	const usualBytes = 1024
	lines := make([]byte, 0, usualBytes)
	for i, paragraph := range paragraphs {
		if i > 0 {
			lines = append(lines, "//\n"...)
		}
		// gofmt would take "# " for a heading, and rewrite the comment.
		text := strings.TrimLeft(prose.Line(paragraph), "# ")
		if strings.Contains(text, "``") || strings.Contains(text, "''") {
			text = singleQuotes.Replace(text)
		}
		for text != "" {
			end := lineEnd(text)
			lines = appendCommentLine(lines, text[:end])
			text = strings.TrimPrefix(text[end:], " ")
		}
	}
	if len(lines) > 0 {
		g.Comment(string(lines[:len(lines)-len("\n")]))
	}
}

func appendCommentLine(lines []byte, text string) []byte {
	lines = append(lines, "// "...)
	// This is the one directive that works after a space.
	if strings.HasPrefix(text, "+build") {
		lines = append(lines, '\\')
	}
	lines = append(lines, text...)
	return append(lines, '\n')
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
