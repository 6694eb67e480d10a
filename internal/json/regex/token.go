package regex

import (
	"regexp"
	"strings"
)

// groupOpener matches the ways in which ECMAScript opens a group: "(", "(?:", "(?<!", "(?<name>" and so on.
var groupOpener = regexp.MustCompile(`^\((\?(:|=|!|<=|<!|<[A-Za-z_$][\w$]*>))?`)

// groupName returns the name in an opener such as "(?<year>".
func groupName(opener string) (name string, isNamed bool) {
	if !strings.HasSuffix(opener, ">") {
		return "", false
	}
	return opener[len("(?<") : len(opener)-len(">")], true
}

// firstToken returns the first byte of a pattern, with the one that it escapes if it is a backslash.
func firstToken(pattern string) string {
	if pattern[0] == '\\' && len(pattern) > 1 {
		return pattern[:2]
	}
	return pattern[:1]
}

// rewrite builds a new pattern from the start of source to its end. next is
// given what remains, and returns the part that it has read and what to write for it.
func rewrite(source string, next func(rest string) (token, replacement string)) string {
	var out strings.Builder
	for rest := source; rest != ""; {
		token, replacement := next(rest)
		out.WriteString(replacement)
		rest = rest[len(token):]
	}
	return out.String()
}
