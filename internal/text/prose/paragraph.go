package prose

import (
	"html"
	"regexp"
	"strings"
)

// Only known tags are removed, since a description may well speak of <owner> or List<String>.
const (
	blockTagNames  = `p|div|ul|ol|li|h[1-6]|table|tr|pre|note|important|blockquote`
	inlineTagNames = `a|b|i|u|em|strong|code|span|tt|sup|sub|td|th|img|small|font|fullname|tbody|thead`
)

var (
	blockTag  = regexp.MustCompile(`(?i)</?(` + blockTagNames + `)(\s[^>]*)?>|<br\s*/?>`)
	inlineTag = regexp.MustCompile(`(?i)</?(` + inlineTagNames + `)(\s[^>]*)?/?>|<!--.*?-->`)
	// markdownLink matches [text](url "title"). The URL may hold a pair of parentheses.
	markdownLink = regexp.MustCompile(`\[[^\[\]]*\]\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*(?:\s+"[^"]*")?\)`)
)

// Paragraphs returns the text's paragraphs, each on one line and without markup.
// Code blocks, tables and headings are left out, and a list item is a paragraph.
func Paragraphs(text string) []string {
	var paragraphs, lines []string
	endParagraph := func() {
		if len(lines) > 0 {
			paragraphs = append(paragraphs, strings.Join(lines, " "))
			lines = nil
		}
	}
	inCodeBlock := false
	for line := range strings.Lines(withoutInlineMarkup(text)) {
		line = strings.TrimSpace(line)
		line = strings.TrimLeft(line, "> ")
		switch {
		case strings.HasPrefix(line, "```"):
			inCodeBlock = !inCodeBlock
		case inCodeBlock || !isProse(line):
			endParagraph()
		case isListItem(line):
			endParagraph()
			lines = append(lines, Line(line))
		default:
			lines = append(lines, Line(line))
		}
	}
	endParagraph()
	return paragraphs
}

// withoutInlineMarkup removes tags, links, bold and entities. A block's tag leaves a blank line.
func withoutInlineMarkup(text string) string {
	// The patterns are slow, and most descriptions have nothing for them.
	if strings.Contains(text, "<") {
		text = blockTag.ReplaceAllString(text, "\n\n")
		text = inlineTag.ReplaceAllString(text, "")
	}
	if strings.Contains(text, "](") {
		text = withoutLinks(text)
	}
	text = strings.ReplaceAll(text, "**", "")
	return Clean(html.UnescapeString(text))
}

// withoutLinks leaves only the text of each link and image. The pattern has no
// place for an image's "!", since one that starts with a fixed byte is far quicker.
func withoutLinks(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, link := range markdownLink.FindAllStringIndex(text, -1) {
		label, _, _ := strings.Cut(text[link[0]+len("["):], "]")
		out.WriteString(strings.TrimSuffix(text[done:link[0]], "!"))
		out.WriteString(label)
		done = link[1]
	}
	out.WriteString(text[done:])
	return out.String()
}

func isProse(line string) bool {
	isBlankOrRule := strings.Trim(line, "-=_* ") == ""
	isTableRow := strings.HasPrefix(line, "|")
	isHeading := strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	return !isBlankOrRule && !isTableRow && !isHeading
}

func isListItem(line string) bool {
	return strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ")
}
