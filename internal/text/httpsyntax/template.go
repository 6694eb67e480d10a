package httpsyntax

import "strings"

// SplitPath takes apart a key of a spec's paths, such as "/search?type=user#v2".
// A fragment only tells such keys apart, and is never sent.
func SplitPath(key string) (path, query string) {
	key, _, _ = strings.Cut(key, "#")
	path, query, _ = strings.Cut(key, "?")
	return path, query
}

// Fill replaces each {name} of a template with what variable gives for the
// name, and the text between them with what literal gives for it.
func Fill(template string, literal, variable func(string) string) string {
	var out strings.Builder
	out.Grow(2 * len(template))
	for {
		before, rest, opened := strings.Cut(template, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			out.WriteString(literal(template))
			return out.String()
		}
		out.WriteString(literal(before))
		out.WriteString(variable(name))
		template = after
	}
}

// Variables returns the names in a template's braces.
func Variables(template string) []string {
	var names []string
	Fill(template, strings.Clone, func(name string) string {
		names = append(names, name)
		return ""
	})
	return names
}
