// Package naming holds the rules for the names of tools, arguments and Go declarations.
package naming

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/toolc/toolc/internal/text/lazyregexp"
	"github.com/toolc/toolc/internal/text/words"
)

// plainLetters spells the Latin letters that Unicode does not take apart into a letter and an accent.
var plainLetters = strings.NewReplacer(
	"ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE",
	"ø", "o", "Ø", "O", "ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ı", "i",
)

// Unaccent drops the accents from Latin letters.
func Unaccent(text string) string {
	if isASCII(text) {
		return text
	}
	decomposed := norm.NFD.String(plainLetters.Replace(text))
	// Composing again restores other scripts, such as Hangul, that were taken apart too.
	return norm.NFC.String(strings.Map(dropAccent, decomposed))
}

func dropAccent(r rune) rune {
	const firstAccent, lastAccent = '\u0300', '\u036f'
	if firstAccent <= r && r <= lastAccent {
		return -1
	}
	return r
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

// asciiWords returns the words of a name, less what has no ASCII spelling.
func asciiWords(name string) []string {
	return words.Split(strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return ' '
		}
		return r
	}, Unaccent(name)))
}

// Snake returns a name in snake_case: "issues/list-for-repo" gives "issues_list_for_repo".
func Snake(name string) string { return strings.Join(asciiWords(name), "_") }

// Family returns the registry's id for a tag or a catalog's name.
func Family(name string) string {
	parts := asciiWords(name)
	if len(parts) == 0 && name != "" {
		return "family-" + hash(name)
	}
	// The contract wants at least two characters, of which the first is a letter.
	id := strings.Join(parts, "-")
	if len(id) < 2 || !startsWithLetter(id) {
		parts = append([]string{"api"}, parts...)
	}
	return Kebab.fit(parts)
}

func startsWithLetter(name string) bool { return name != "" && unicode.IsLetter(rune(name[0])) }

// MaxArgument is the longest name of an argument that every provider takes.
const MaxArgument = 64

var (
	validArgument = lazyregexp.New(`^[a-zA-Z0-9_.-]{1,64}$`)
	// separators includes the underscore, so that a run such as "__[" becomes only one.
	separators = lazyregexp.New(`[^a-zA-Z0-9.-]+`)
	// A trailing comparison is all that tells "date<" from "date>=", so it is spelled out.
	trailingComparison = lazyregexp.New(`[<>]=?$`)
	comparisonNames    = strings.NewReplacer("<=", "_lte", ">=", "_gte", "<", "_lt", ">", "_gt")
)

// Argument returns a parameter's or property's name as every provider accepts it. It may be empty.
func Argument(name string) string {
	if validArgument.MatchString(name) {
		return name
	}
	name = trailingComparison.ReplaceAllStringFunc(Unaccent(name), comparisonNames.Replace)
	name = strings.Trim(separators.ReplaceAllString(name, "_"), "_")
	return name[:min(len(name), MaxArgument)]
}
