// Package redact takes the secrets out of a call's arguments, before they are logged.
package redact

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/shape"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/words"
)

// mostLoggedBytes bounds the arguments of one line or span.
const mostLoggedBytes = 16 << 10

// ForLog returns a call's final arguments as a log may keep them: without the fixed
// and bound ones, with secrets masked, and cut to a bounded size. cut says what was left out for size.
func ForLog(tool *model.Tool, arguments []byte) (shown []byte, cut string) {
	args, err := tree.ParseBytes(arguments)
	if err != nil {
		// Middleware has passed on something else, in which a secret could not be found.
		return []byte("null"), "the arguments are not JSON"
	}
	return shape.Truncate(mask(tool.WithoutSupplied(args), declaredSecrets(tool)).JSON(), mostLoggedBytes)
}

// mask replaces each member, at any depth, whose name is declared or looks like a secret's.
func mask(value *tree.Node, declared map[string]bool) *tree.Node {
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		if value.Is(tree.Object) && (declared[key] || isSecretName(key) || isToken(key, child)) {
			return tree.NewString(upstream.Mask)
		}
		return mask(child, declared)
	})
}

// declaredSecrets returns the names of the properties that the tool's schema marks as secret.
func declaredSecrets(tool *model.Tool) map[string]bool {
	declared := map[string]bool{}
	schema.Walk(tool.Catalog.Defs.Attach(tool.Input), func(s *tree.Node) {
		for _, property := range s.Get("properties").Entries() {
			if holdsSecret(tool.Catalog.Defs, property.Value, map[string]bool{}) {
				declared[property.Key] = true
			}
		}
	})
	return declared
}

// holdsSecret reports whether a value may be a secret, or hold one that has no name
// to be masked by, as an array or a map does. It skips the definitions in seen.
func holdsSecret(defs *schema.Defs, s *tree.Node, seen map[string]bool) bool {
	holds := s.Get("format").Str() == "password" || s.Get("writeOnly").IsTrue()
	name := schema.RefName(s)
	if name != "" && !seen[name] {
		seen[name] = true
		holds = holds || holdsSecret(defs, defs.Get(name), seen)
	}
	schema.Each(s, func(keyword, _ string, sub *tree.Node) {
		switch keyword {
		case "allOf", "anyOf", "oneOf", "items", "prefixItems", "additionalProperties", "patternProperties":
			holds = holds || holdsSecret(defs, sub, seen)
		}
	})
	return holds
}

var (
	// secretParts give a secret away wherever they stand in a name, as in "newpassword" or "X-Api-Key".
	secretParts = []string{
		"password", "passwd", "passphrase", "passcode", "secret", "credential", "authorization", "cookie",
		"apikey", "accesskey", "privatekey", "signingkey", "encryptionkey", "masterkey", "licensekey",
		"subscriptionkey", "cardnumber",
	}
	// secretWords do so only as whole words, since "shipping" has "pin" in it.
	secretWords = words.Set("auth bearer cvc cvv jwt otp pass pin pwd session signature")
)

// isToken spares a number, which counts a model's tokens, as in max_tokens.
func isToken(name string, value *tree.Node) bool {
	return strings.Contains(strings.ToLower(name), "token") && !value.Is(tree.Number)
}

func isSecretName(name string) bool {
	parts := words.Split(name)
	joined := strings.ToLower(strings.Join(parts, ""))
	isPart := func(part string) bool { return strings.Contains(joined, part) }
	isWord := func(word string) bool { return secretWords[strings.ToLower(word)] }
	return strings.HasSuffix(joined, "token") || slices.ContainsFunc(secretParts, isPart) ||
		slices.ContainsFunc(parts, isWord)
}
