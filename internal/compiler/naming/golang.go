package naming

import (
	"go/token"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/words"
)

// initialisms are written in capitals. Go names are API, so a word added to this list would rename users' fields.
var initialisms = words.Set(`
	acl api ascii cpu css csv dns eof gpg gpu guid html http https id ip json jwt oidc pdf ram rpc saml sha sha1
	sha256 sku sla sms smtp sql ssh ssl sso tcp tls ttl udp ui uid uri url utf8 uuid vm vpc xml`)

var signNames = map[byte]string{
	'+': "plus", '-': "minus", '*': "star", '=': "eq", '<': "lt", '>': "gt", '!': "not",
	'~': "tilde", '/': "slash", '.': "dot", ',': "comma", '%': "percent", '#': "hash",
	'@': "at", '$': "dollar", '&': "and", '|': "pipe", '?': "question", ':': "colon",
}

// Go returns a name in Go case. It may be empty or start with a digit; Exported mends both.
func Go(name string) string {
	var out strings.Builder
	out.Grow(len(name))
	for word := range words.All(Unaccent(spellSigns(name))) {
		first, _ := utf8.DecodeRuneInString(word)
		if unicode.IsDigit(first) && endsInDigit(out.String()) {
			// Without this, 1.5 would read as 15.
			out.WriteByte('_')
		}
		writeCapitalised(&out, word)
	}
	return out.String()
}

func endsInDigit(name string) bool { return name != "" && unicode.IsDigit(rune(name[len(name)-1])) }

func writeCapitalised(out *strings.Builder, word string) {
	singular, isPlural := strings.CutSuffix(word, "s")
	switch {
	case initialisms[word]:
		out.WriteString(strings.ToUpper(word))
	case isPlural && initialisms[singular]:
		out.WriteString(strings.ToUpper(singular) + "s")
	default:
		first, size := utf8.DecodeRuneInString(word)
		out.WriteRune(unicode.ToUpper(first))
		out.WriteString(word[size:])
	}
}

// spellSigns writes out the signs that are all that tells some names apart: "+1", "-name", "*".
func spellSigns(name string) string {
	hasWord := strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if !hasWord {
		var spelled []string
		for i := range len(name) {
			spelled = append(spelled, signNames[name[i]])
		}
		return strings.Join(spelled, " ")
	}
	if name[0] == '+' || name[0] == '-' {
		return signNames[name[0]] + " " + name[1:]
	}
	return name
}

// Exported returns a name as an exported Go identifier.
func Exported(name string) string {
	id := Go(name)
	if !token.IsExported(id) {
		return "X" + id
	}
	return id
}

// Claim takes the first free of name, name2, name3 and so on.
func Claim(name string, taken map[string]bool) string {
	stem := name
	if endsInDigit(name) {
		stem += "_"
	}
	for i := 2; taken[name]; i++ {
		name = stem + strconv.Itoa(i)
	}
	taken[name] = true
	return name
}

// ReservedMethods returns the names that no tool's method may have: the
// client's own, and those whose signature go vet insists on.
func ReservedMethods() map[string]bool {
	return words.Set(`Tools GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune
		UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte`)
}

// Package returns a Go package name for a folder or a title.
func Package(name string) string {
	id := strings.Join(asciiWords(name), "")
	switch {
	case !startsWithLetter(id):
		return "api" + id
	case !ValidPackage(id):
		return id + "api"
	}
	return id
}

// ValidPackage reports whether name can be that of an importable package.
func ValidPackage(name string) bool {
	switch name {
	case "main", "_", "init", "documentation":
		// These are identifiers, but the go command will not import a package of such a name.
		return false
	}
	return token.IsIdentifier(name)
}
