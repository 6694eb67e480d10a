package normalize

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/source/document"
)

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.-]+`)

// safeName gives a name that needs no escaping in a $ref, and that JavaScript can use as a key.
func safeName(name string) string {
	name = unsafeInName.ReplaceAllString(name, "_")
	if name == "" || name == "__proto__" {
		return "schema"
	}
	return name
}

// targetName names a schema after its place, without the words of OpenAPI's structure.
// So #/components/schemas/Pet gives "Pet", and #/components/schemas/Pet/properties/tag gives "Pet.tag".
func targetName(target document.Target) string {
	steps := target.Steps
	isDefinition := len(steps) == 2
	isComponent := len(steps) == 3 && steps[0] == "components"
	if isDefinition || isComponent {
		return steps[len(steps)-1]
	}
	steps = slices.DeleteFunc(slices.Clone(steps), isStructural)
	if len(steps) == 0 {
		return target.Stem
	}
	return strings.Trim(safeName(strings.Join(steps, ".")), "_")
}

func isStructural(step string) bool {
	switch step {
	case "components", "schemas", "definitions", "$defs", "properties",
		"paths", "content", "schema", "application/json":
		return true
	}
	return false
}

// namer gives each definition a name of its own.
type namer struct {
	taken map[string]bool
	// tries counts the hashed names that each request has had, so that a repeat goes on where the last one ended.
	tries map[nameRequest]int
}

type nameRequest struct{ wanted, qualifier string }

func newNamer() namer {
	return namer{taken: map[string]bool{}, tries: map[nameRequest]int{}}
}

func (n namer) reserve(name string) { n.taken[name] = true }

// claim takes a free name: the wanted one, that with the qualifier, or that
// with a hash. A hash, unlike a count, depends on what the schema is and not
// on when it was met.
func (n namer) claim(wanted, qualifier string) string {
	name := safeName(wanted)
	if n.taken[name] && qualifier != "" {
		name = safeName(wanted + "-" + qualifier)
	}
	request := nameRequest{wanted: wanted, qualifier: qualifier}
	for n.taken[name] {
		name = request.hashedName(n.tries[request])
		n.tries[request]++
	}
	n.reserve(name)
	return name
}

// mostShortHashes is how many names with four hexadecimal digits a request may
// try. There are only 65,536 of those, so further ones are numbered too.
const mostShortHashes = 1000

func (r nameRequest) hashedName(try int) string {
	salt := strings.Repeat("+", min(try, mostShortHashes))
	sum := sha256.Sum256([]byte(r.wanted + r.qualifier + salt))
	name := fmt.Sprintf("%s-%x", safeName(r.wanted), sum[:2])
	if try > mostShortHashes {
		return fmt.Sprintf("%s-%d", name, try)
	}
	return name
}
