package quickfmt

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// cutComment returns the lines of comment that text starts with, and what follows them.
func cutComment(text string) (comment, rest string) {
	rest = text
	for strings.HasPrefix(rest, "//") {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return text[:len(text)-len(rest)], rest
}

// isSettled reports whether gofmt is sure to leave a doc comment as it is: it is paragraphs of plain lines.
func isSettled(comment string) bool {
	if comment == "" {
		return true
	}
	isFirst := true
	for {
		paragraph, rest, hasMore := strings.Cut(comment, "\n//\n")
		isBetweenOthers := !isFirst && hasMore
		if !isPlainParagraph(paragraph) || isBetweenOthers && mayBeHeading(paragraph) {
			return false
		}
		if !hasMore {
			return true
		}
		comment = rest
		isFirst = false
	}
}

func isPlainParagraph(paragraph string) bool {
	for line := range strings.Lines(paragraph) {
		text, isSpaced := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "// ")
		if !isSpaced || text == "" || text != strings.TrimSpace(text) {
			return false
		}
		isHeading := text[0] == '#'
		isDirective := text[0] == '+'
		definesLink := text[0] == '[' && strings.Contains(text, "]:")
		if isHeading || isDirective || definesLink {
			return false
		}
	}
	// gofmt makes doubled quotes curly.
	return paragraph != "" && !strings.Contains(paragraph, "``") && !strings.Contains(paragraph, "''")
}

// mayBeHeading is true for one line that starts with a capital and ends in a word. gofmt may put a "#" before it.
func mayBeHeading(paragraph string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(paragraph, "// "))
	last, _ := utf8.DecodeLastRuneInString(paragraph)
	endsInWord := unicode.IsLetter(last) || unicode.IsDigit(last)
	return unicode.IsUpper(first) && endsInWord && !strings.Contains(paragraph, "\n")
}
