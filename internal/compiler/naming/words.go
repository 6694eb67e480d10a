// Package naming holds the rules for the names of tools, arguments and Go declarations.
package naming

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/toolc/toolc/internal/text/words"
)

// Unaccent drops the accents from Latin letters.
func Unaccent(text string) string {
	if isASCII(text) {
		return text
	}
	text = strings.NewReplacer("ß", "ss", "æ", "ae", "Æ", "AE", "œ", "oe", "Œ", "OE", "ø", "o", "Ø", "O",
		"ł", "l", "Ł", "L", "đ", "d", "Đ", "D", "ı", "i").Replace(text)
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if 0x300 <= r && r <= 0x36f {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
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
	if id := strings.Join(parts, "-"); len(id) < 2 || !startsWithLetter(id) {
		parts = append([]string{"api"}, parts...)
	}
	return Kebab.fit(parts, nil)
}

func startsWithLetter(name string) bool { return name != "" && unicode.IsLetter(rune(name[0])) }

var (
	validArgument   = regexp.MustCompile(`^[a-zA-Z0-9_.-]{1,64}$`)
	invalidInName   = regexp.MustCompile(`[^a-zA-Z0-9.-]+`)
	trailingCompare = regexp.MustCompile(`[<>]=?$`)
)

// MaxArgument is the longest name of an argument that every provider takes.
const MaxArgument = 64

// Argument returns a parameter's or property's name as every provider accepts it. It may be empty.
func Argument(name string) string {
	if validArgument.MatchString(name) {
		return name
	}
	name = trailingCompare.ReplaceAllStringFunc(Unaccent(name), func(sign string) string {
		return map[string]string{"<": "_lt", ">": "_gt", "<=": "_lte", ">=": "_gte"}[sign]
	})
	name = strings.Trim(invalidInName.ReplaceAllString(name, "_"), "_")
	return name[:min(len(name), MaxArgument)]
}

var versionSegment = regexp.MustCompile(`^(api|rest|v\d[\w.]*|\d[\d.-]*)$`)

// Segments returns a path's segments after any leading "api" or version.
func Segments(path string) []string {
	path, _, _ = strings.Cut(path, "#")
	path, _, _ = strings.Cut(path, "?")
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for len(segments) > 1 && versionSegment.MatchString(strings.ToLower(segments[0])) {
		segments = segments[1:]
	}
	return segments
}

var variable = regexp.MustCompile(`\{([^}]*)\}`)

// Operation returns the name that an operation would like, which may be too long or taken.
func Operation(operationID, method, path string) string {
	if name := Snake(operationID); startsWithLetter(name) {
		return name
	} else if name != "" {
		return Snake(method) + "_" + name
	}
	var nouns, by []string
	for _, segment := range Segments(path) {
		variables := variable.FindAllStringSubmatch(segment, -1)
		literal := asciiWords(variable.ReplaceAllString(segment, " "))
		if variables != nil && len(nouns) > 0 {
			nouns[len(nouns)-1] = words.Singular(nouns[len(nouns)-1])
		}
		if nouns = append(nouns, literal...); variables == nil {
			by = nil
		}
		for _, v := range variables {
			by = append(by, Snake(v[1]))
		}
	}
	if len(nouns) == 0 && by == nil {
		nouns = []string{"root"}
	}
	verb := method
	switch last := len(nouns) - 1; {
	case method == "GET" && by == nil && words.Singular(nouns[last]) != nouns[last]:
		verb = "list"
	case method == "POST" && by == nil:
		verb, nouns[last] = "create", words.Singular(nouns[last])
	case method == "PUT":
		verb = "update"
	}
	name := verb + "_" + strings.Join(nouns, "_")
	if by != nil {
		name += "_by_" + strings.Join(by, "_and_")
	}
	return Snake(strings.ToLower(name))
}
