package regex

import (
	"regexp"
	"strings"
)

var (
	// delimited matches a JavaScript literal such as /^a+$/g. It must have an
	// anchor, because a pattern for a path may well start and end with a slash.
	delimited  = regexp.MustCompile(`(?s)^/(\^.*|.*\$)/[gmu]*$`)
	posixClass = regexp.MustCompile(`^\[:([a-z]+):\]`)
)

// posixRanges holds the characters of each class that POSIX writes as [:alpha:] and Java as \p{Alpha}.
var posixRanges = map[string]string{
	"alnum":  "A-Za-z0-9",
	"alpha":  "A-Za-z",
	"ascii":  `\x00-\x7F`,
	"blank":  ` \t`,
	"cntrl":  `\x00-\x1F\x7F`,
	"digit":  "0-9",
	"graph":  "!-~",
	"lower":  "a-z",
	"print":  " -~",
	"punct":  "!-/:-@\\[-`{-~",
	"space":  `\s`,
	"upper":  "A-Z",
	"xdigit": "0-9A-Fa-f",
}

// Translate rewrites what specs borrow from other dialects, where ECMAScript
// has the same thing under another spelling.
func Translate(source string) string {
	if literal := delimited.FindStringSubmatch(source); literal != nil {
		source = literal[1]
	}
	// Everything that is rewritten has one of these characters.
	if !strings.ContainsAny(source, `\:P`) {
		return source
	}
	var t translator
	return rewrite(source, t.next)
}

type translator struct {
	inClass bool
}

func (t *translator) next(rest string) (token, replacement string) {
	if strings.HasPrefix(rest, `\p{`) && strings.Contains(rest, "}") {
		return t.property(rest)
	}
	if t.inClass {
		return t.nextInClass(rest)
	}
	const pythonGroup = "(?P<"
	if strings.HasPrefix(rest, pythonGroup) {
		return pythonGroup, "(?<"
	}
	token = firstToken(rest)
	switch token {
	case `\A`:
		return token, "^"
	case `\z`, `\Z`:
		return token, "$"
	case "[":
		t.inClass = true
	}
	return token, token
}

func (t *translator) nextInClass(rest string) (token, replacement string) {
	if class := posixClass.FindStringSubmatch(rest); class != nil {
		if ranges, known := posixRanges[class[1]]; known {
			return class[0], ranges
		}
	}
	token = firstToken(rest)
	t.inClass = token != "]"
	return token, token
}

// property rewrites Java's \p{Alpha}, and leaves Unicode's \p{L} as it is.
func (t *translator) property(rest string) (token, replacement string) {
	closing := strings.IndexByte(rest, '}')
	token = rest[:closing+1]
	name := rest[len(`\p{`):closing]
	ranges, known := posixRanges[strings.ToLower(name)]
	switch {
	case !known:
		return token, token
	case t.inClass:
		return token, ranges
	default:
		return token, "[" + ranges + "]"
	}
}
