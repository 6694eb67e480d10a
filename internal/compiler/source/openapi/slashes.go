package openapi

import (
	"regexp/syntax"
	"slices"
	"strings"
)

// skipEncoding is Azure's mark on a parameter whose value is a piece of a URL as it stands.
const skipEncoding = "x-ms-skip-url-encoding"

// readSlashes reads what a path parameter itself says about slashes in its value.
func (r *reader) readSlashes(p *parameter) {
	if p.source.Get(skipEncoding).IsTrue() {
		// Azure's scopes and ids start with a slash, though its paths have one before them.
		p.AllowSlash = true
		p.Rooted = true
		p.Encoded = true
		return
	}
	pattern := r.defs.Flatten(p.schema).Get("pattern").Str()
	p.AllowSlash = demandsSlash(pattern) || p.source.Get("x-reservedExpansion").IsTrue()
	p.Rooted = p.AllowSlash && strings.HasPrefix(strings.TrimLeft(pattern, `^(\`), "/")
}

// spansSegments reports whether a variable is written as routers write one that
// takes several segments: {key+}, {+key}, {*key}, {key=a/*}, {key=**} or {key:.*}.
func spansSegments(variable string) bool {
	if _, form, found := strings.Cut(variable, "="); found {
		return form == "**" || strings.Contains(form, "/")
	}
	if _, kind, found := strings.Cut(variable, ":"); found {
		return slices.Contains([]string{".*", ".+", "path"}, strings.TrimSpace(kind))
	}
	return strings.HasSuffix(variable, "+") || strings.HasPrefix(variable, "+") || strings.HasPrefix(variable, "*")
}

// optionalLookaround turns each lookaround, which Go cannot parse, into a group that may match nothing.
var optionalLookaround = strings.NewReplacer("(?=", "(?:|", "(?!", "(?:|", "(?<=", "(?:|", "(?<!", "(?:|")

// demandsSlash reports whether a pattern is that of a path, because every text
// that matches it has a slash. An ARN or a URL has one too, but is sent as one segment.
func demandsSlash(pattern string) bool {
	if !strings.Contains(pattern, "/") {
		return false
	}
	plain := strings.ReplaceAll(pattern, `\`, "")
	isARN := strings.Contains(plain, "arn:") || strings.Contains(plain, "arn(")
	if isARN || strings.Contains(plain, "://") {
		return false
	}
	parsed, err := syntax.Parse(optionalLookaround.Replace(pattern), syntax.Perl)
	return err == nil && alwaysHasSlash(parsed)
}

func alwaysHasSlash(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpLiteral:
		return slices.Contains(re.Rune, '/')
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(re.Sub, alwaysHasSlash)
	case syntax.OpRepeat:
		return re.Min > 0 && alwaysHasSlash(re.Sub[0])
	case syntax.OpAlternate:
		mayLack := func(branch *syntax.Regexp) bool { return !alwaysHasSlash(branch) }
		return !slices.ContainsFunc(re.Sub, mayLack)
	default:
		return false
	}
}
