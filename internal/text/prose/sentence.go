package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/words"
)

// Sentence returns the first sentence of marked-up text, with its full stop, or "".
func Sentence(text string, limit int) string {
	// The first sentence is near the start, and some descriptions run to pages.
	const lookAhead = 2000
	start := strings.ToValidUTF8(text[:min(len(text), lookAhead)], "")
	paragraphs := Paragraphs(start)
	if len(paragraphs) == 0 {
		return ""
	}
	return Stop(FirstSentence(paragraphs[0], limit-len(".")))
}

// FirstSentence returns the first sentence of a line of text, within limit characters.
func FirstSentence(line string, limit int) string {
	for i := range len(line) {
		if endsSentence(line, i) {
			return clipAtSpace(line[:i+1], limit)
		}
	}
	return clipAtSpace(line, limit)
}

// abbreviations holds the words whose full stop does not end a sentence.
var abbreviations = words.Set("e.g i.e etc vs u.s no inc mr dr st")

// endsSentence reports whether the byte at i ends a sentence that another follows.
func endsSentence(line string, i int) bool {
	if line[i] != '.' && line[i] != '!' && line[i] != '?' {
		return false
	}
	after, spaced := strings.CutPrefix(line[i+1:], " ")
	if !spaced {
		return false
	}
	next, _ := utf8.DecodeRuneInString(after)
	wordStart := strings.LastIndexByte(line[:i], ' ') + 1
	lastWord := strings.TrimLeft(line[wordStart:i], "(")
	return !unicode.IsLower(next) && !abbreviations[strings.ToLower(lastWord)]
}

// clipAtSpace is phrase.Clip that cuts between words, unless that would lose half of the text.
func clipAtSpace(text string, limit int) string {
	clipped := phrase.Clip(text, limit)
	if clipped == text {
		return text
	}
	if space := strings.LastIndexByte(clipped, ' '); space > len(clipped)/2 {
		return clipped[:space] + "…"
	}
	return clipped
}

// Stop ends a sentence that is not yet ended.
func Stop(sentence string) string {
	sentence = strings.TrimRight(sentence, ":;, ")
	last, _ := utf8.DecodeLastRuneInString(sentence)
	if sentence == "" || strings.ContainsRune(".!?…。", last) {
		return sentence
	}
	return sentence + "."
}
