package overlay

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/theory/jsonpath"
	"github.com/theory/jsonpath/spec"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// mostSegments leaves a bit of a [progress] for each segment, and one for the end.
	mostSegments = 63
	// longestQuery keeps the parser's recursion well within the stack.
	longestQuery = 1 << 20
	longestQuote = 200
)

// query is a JSONPath of RFC 9535.
type query struct {
	// text is as much of it as a message quotes.
	text     string
	place    diag.Place
	segments []*spec.Segment
	// mayUseRoot is set if a filter could refer to $.
	mayUseRoot bool
}

// parseQuery returns errors that read on from the name of the key that holds the text.
func parseQuery(text string) (*query, error) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "$") {
		return nil, errors.New("must be a JSONPath that starts with $, as $.paths['/pets'].get does")
	}
	if len(text) > longestQuery {
		return nil, errors.New("is too long; split the action")
	}
	standard := standardize(text)
	parsed, err := jsonpath.NewParser(jsonpath.WithRegistry(functions())).Parse(standard)
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), jsonpath.ErrPathParse.Error()+": ")
		return nil, fmt.Errorf("is not a JSONPath of RFC 9535: %s of %s; "+
			"write names as in $.paths['/pets'], and filters as in [?@.name == 'id']",
			phrase.Clip(reason, longestQuote), phrase.Clip(standard, longestQuote))
	}
	q := &query{
		text:       phrase.Clip(text, longestQuote),
		segments:   parsed.Query().Segments(),
		mayUseRoot: strings.Count(text, "$") > strings.Count(text, "$ref")+1,
	}
	if len(q.segments) > mostSegments {
		return nil, fmt.Errorf("has more than %d segments; let a .. skip some", mostSegments)
	}
	return q, nil
}

// tokens finds each dot with the name after it. It also finds strings and
// numbers, so that a dot inside one of those is not taken for such a dot.
var tokens = regexp.MustCompile(`'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|` +
	`(\.\.?)(\[|[^\s.\[\]()=!<>&|,*'"\\?~]+)|\d+\.\d+`)

// standardName matches the names that RFC 9535 allows after a dot.
var standardName = regexp.MustCompile(`^[A-Za-z_[:^ascii:]][\w[:^ascii:]]*$`)

// standardize rewrites the spellings that tools from before the RFC accept:
// @.x-internal, $.responses.200, $..$ref and $.paths.['/pets']. It leaves the meaning of a standard query alone.
func standardize(text string) string {
	return tokens.ReplaceAllStringFunc(text, func(token string) string {
		parts := tokens.FindStringSubmatch(token)
		dots, name := parts[1], parts[2]
		// The library takes these for literals in some places.
		isKeyword := name == "true" || name == "false" || name == "null"
		if dots == "" || standardName.MatchString(name) && !isKeyword {
			return token
		}
		if dots == "." {
			dots = ""
		}
		if name == "[" {
			return dots + name
		}
		return dots + "['" + name + "']"
	})
}
