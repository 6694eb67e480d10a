package regex

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf16"
)

const (
	notLineEnd   = `[^\n\r\u2028\u2029]`
	wordBefore   = `(?<=[A-Za-z0-9_])`
	wordAfter    = `(?=[A-Za-z0-9_])`
	noWordBefore = `(?<![A-Za-z0-9_])`
	noWordAfter  = `(?![A-Za-z0-9_])`
)

var (
	surrogatePair  = regexp.MustCompile(`^\\u([dD][89abAB][[:xdigit:]]{2})\\u([dD][c-fC-F][[:xdigit:]]{2})`)
	namedReference = regexp.MustCompile(`\\k<([\w$]+)>`)
)

// forBacktracker spells out what regexp2 reads as .NET does even in its
// ECMAScript mode: line ends, word boundaries, \A and \z, and the numbers of named groups.
func forBacktracker(source, flags string) string {
	outside := map[string]string{
		`\b`: "(?:" + wordBefore + noWordAfter + "|" + noWordBefore + wordAfter + ")",
		`\B`: "(?:" + wordBefore + wordAfter + "|" + noWordBefore + noWordAfter + ")",
	}
	if !strings.Contains(flags, "s") {
		outside["."] = notLineEnd
	}
	if strings.Contains(flags, "m") {
		outside["^"], outside["$"] = "(?<!"+notLineEnd+")", "(?!"+notLineEnd+")"
	}
	var out strings.Builder
	groups, numbers, inClass := 0, map[string]int{}, false
	for rest := source; rest != ""; {
		token := rest[:1]
		if rest[0] == '\\' {
			token = rest[:min(2, len(rest))]
		}
		text := token
		switch pair := surrogatePair.FindStringSubmatch(rest[:min(12, len(rest))]); {
		case pair != nil:
			high, _ := strconv.ParseUint(pair[1], 16, 16)
			low, _ := strconv.ParseUint(pair[2], 16, 16)
			token, text = pair[0], string(utf16.DecodeRune(rune(high), rune(low)))
		case len(token) == 2 && strings.ContainsAny(token[1:], "AZzGae"):
			text = token[1:]
		case token == "[" && inClass:
			text = `\[` // in .NET it can start a subtraction
		case token == "[" || token == "]":
			inClass = token == "["
		case inClass:
		case token == "(":
			token = groupOpener.FindString(rest)
			if text = token; strings.HasSuffix(token, ">") {
				numbers[token[3:len(token)-1]], text = groups+1, "("
			}
			if text == "(" {
				groups++
			}
		case outside[token] != "":
			text = outside[token]
		}
		out.WriteString(text)
		rest = rest[len(token):]
	}
	return namedReference.ReplaceAllStringFunc(out.String(), func(reference string) string {
		if number := numbers[reference[3:len(reference)-1]]; number > 0 {
			return `(?:\` + strconv.Itoa(number) + ")"
		}
		return reference
	})
}
