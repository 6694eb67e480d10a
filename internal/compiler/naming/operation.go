package naming

import (
	"net/http"
	"strings"

	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/lazyregexp"
	"github.com/toolc/toolc/internal/text/words"
)

var (
	versionSegment = lazyregexp.New(`^(api|rest|v\d[\w.]*|\d[\d.-]*)$`)
	pathVariable   = lazyregexp.New(`\{([^}]*)\}`)
)

// Segments returns a path's segments after any leading "api" or version.
func Segments(path string) []string {
	path, _ = httpsyntax.SplitPath(path)
	segments := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	for len(segments) > 1 && versionSegment.MatchString(strings.ToLower(segments[0])) {
		segments = segments[1:]
	}
	return segments
}

// literalWords returns the words of a path, or of a segment, that stand outside its variables.
func literalWords(path string) []string { return asciiWords(pathVariable.ReplaceAllString(path, " ")) }

// Operation returns the name that an operation would like, which may be too long or taken.
func Operation(operationID, method, path string) string {
	name := Snake(operationID)
	switch {
	case name == "":
		return nameOfRoute(method, path)
	case startsWithLetter(name):
		return name
	default:
		return Snake(method) + "_" + name
	}
}

// nameOfRoute gives list_user_addresses for GET /users/{id}/addresses, and get_user_by_id for GET /users/{id}.
func nameOfRoute(method, path string) string {
	nouns, keys := readPath(path)
	isCollection := keys == nil
	if isCollection && len(nouns) == 0 {
		nouns = []string{"root"}
	}
	verb := method
	switch {
	case method == http.MethodGet && isCollection && isPlural(nouns[len(nouns)-1]):
		verb = "list"
	case method == http.MethodPost && isCollection:
		verb = "create"
		makeLastSingular(nouns)
	case method == http.MethodPut:
		verb = "update"
	}
	name := verb + "_" + strings.Join(nouns, "_")
	if !isCollection {
		name += "_by_" + strings.Join(keys, "_and_")
	}
	return Snake(strings.ToLower(name))
}

// readPath returns the words of a path, and the names of the variables that it ends in.
func readPath(path string) (nouns, keys []string) {
	for _, segment := range Segments(path) {
		variables := pathVariable.FindAllStringSubmatch(segment, -1)
		if variables == nil {
			keys = nil
		} else {
			// A variable picks one of the things before it.
			makeLastSingular(nouns)
		}
		nouns = append(nouns, literalWords(segment)...)
		for _, variable := range variables {
			keys = append(keys, Snake(variable[1]))
		}
	}
	return nouns, keys
}

func isPlural(noun string) bool { return words.Singular(noun) != noun }

func makeLastSingular(nouns []string) {
	if last := len(nouns) - 1; last >= 0 {
		nouns[last] = words.Singular(nouns[last])
	}
}
