// Package prose makes plain sentences from the Markdown and HTML of a spec.
package prose

import (
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/words"
)

var (
	blockTag     = regexp.MustCompile(`(?i)</?(p|div|ul|ol|li|h[1-6]|table|tr|pre|note|important|blockquote)(\s[^>]*)?>|<br\s*/?>`)
	inlineTag    = regexp.MustCompile(`(?i)</?(a|b|i|u|em|strong|code|span|tt|sup|sub|td|th|img|small|font|fullname|tbody|thead)(\s[^>]*)?/?>|<!--.*?-->`)
	markdownLink = regexp.MustCompile(`!?\[([^\[\]]*)\]\((?:[^()\s]|\([^()\s]*\))*(?:\s+"[^"]*")?\)`)
)

// Clean returns text with nothing in it but printable characters, tabs and line feeds.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t' || ' ' <= r && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || r == utf8.RuneError:
			return -1
		}
		return r
	}, text)
}

// Line returns text on one line.
func Line(text string) string {
	if isPlainLine(text) {
		return text
	}
	return strings.Join(strings.Fields(Clean(text)), " ")
}

// isPlainLine spares most descriptions the work of being taken apart.
func isPlainLine(text string) bool {
	last := byte(' ')
	for i := range len(text) {
		c := text[i]
		if c < ' ' || c > '~' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}

// Paragraphs returns the text's paragraphs, each on one line and without markup.
// Code blocks, tables and headings are left out, and a list item is a paragraph.
func Paragraphs(text string) []string {
	if strings.Contains(text, "<") {
		text = inlineTag.ReplaceAllString(blockTag.ReplaceAllString(text, "\n\n"), "")
	}
	if strings.Contains(text, "](") {
		text = markdownLink.ReplaceAllString(text, "$1")
	}
	var paragraphs, current []string
	flush := func() {
		if len(current) > 0 {
			paragraphs, current = append(paragraphs, strings.Join(current, " ")), nil
		}
	}
	fenced := false
	for line := range strings.Lines(Clean(html.UnescapeString(strings.ReplaceAll(text, "**", "")))) {
		line = strings.TrimLeft(strings.TrimSpace(line), "> ")
		if strings.HasPrefix(line, "```") {
			fenced = !fenced
			continue
		}
		if fenced || line == "" || line[0] == '|' || strings.HasPrefix(strings.TrimLeft(line, "#"), " ") || strings.Trim(line, "-=_* ") == "" {
			flush()
			continue
		}
		if strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") {
			flush()
		}
		current = append(current, Line(line))
	}
	flush()
	return paragraphs
}

var abbreviations = words.Set("e.g i.e etc vs u.s no inc mr dr st")

// FirstSentence returns the first sentence of a line of text, within limit characters.
func FirstSentence(line string, limit int) string {
	for i := 0; i < len(line); i++ {
		if !strings.ContainsRune(".!?", rune(line[i])) || !strings.HasPrefix(line[i+1:], " ") {
			continue
		}
		next, _ := utf8.DecodeRuneInString(line[i+2:])
		word := strings.ToLower(strings.TrimLeft(line[strings.LastIndexByte(line[:i], ' ')+1:i], "("))
		if !unicode.IsLower(next) && !abbreviations[word] {
			line = line[:i+1]
			break
		}
	}
	if clipped := phrase.Clip(line, limit); clipped != line {
		if space := strings.LastIndexByte(clipped, ' '); space > len(clipped)/2 {
			return clipped[:space] + "…"
		}
		return clipped
	}
	return line
}

// Sentence returns the first sentence of marked-up text, with its full stop, or "".
func Sentence(text string, limit int) string {
	// The first sentence is near the start, and some descriptions run to pages.
	const lookAhead = 2000
	paragraphs := Paragraphs(strings.ToValidUTF8(text[:min(len(text), lookAhead)], ""))
	if len(paragraphs) == 0 {
		return ""
	}
	return Stop(FirstSentence(paragraphs[0], limit-1))
}

// Stop ends a sentence that is not yet ended.
func Stop(sentence string) string {
	sentence = strings.TrimRight(sentence, ":;, ")
	if last, _ := utf8.DecodeLastRuneInString(sentence); sentence == "" || strings.ContainsRune(".!?…。", last) {
		return sentence
	}
	return sentence + "."
}

// Title returns an identifier as words: "list_orders" gives "List orders".
func Title(name string) string { return Capital(strings.Join(words.Split(name), " ")) }

// Capital returns text with its first letter in upper case.
func Capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// Repeats reports whether text has no word that is not in other, leaving aside
// articles and plurals: "Get a user" repeats "Gets the user by id".
func Repeats(text, other string) bool {
	known := map[string]bool{"a": true, "an": true, "the": true}
	for _, word := range words.Split(other) {
		known[words.Singular(word)] = true
	}
	for _, word := range words.Split(text) {
		if !known[words.Singular(word)] {
			return false
		}
	}
	return true
}
