package cli

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// namespaced matches a schema's name that starts with a namespace of two parts or more. In
// io.k8s.api.core.v1.Pod, that is io.k8s.api: a version and the group before it tell types apart.
var namespaced = []*regexp.Regexp{
	regexp.MustCompile(`^((?:[a-z][a-z0-9-]*\.){2,})[a-z][a-z0-9]*\.v\d\w*\.[A-Za-z]\w*$`),
	regexp.MustCompile(`^((?:[a-z][a-z0-9-]*\.){2,})[A-Za-z]\w*$`),
}

var endsInVersion = regexp.MustCompile(`\.v\d\w*$`)

// prefixesToTrim returns the namespaces that many of a catalog's schemas share, the commonest first.
func prefixesToTrim(c *model.Catalog) []string {
	const fewestSchemas, mostPrefixes = 3, 8
	var roots []*tree.Node
	for _, t := range c.Tools {
		roots = append(roots, t.Schemas()...)
	}
	counts := map[string]int{}
	for _, name := range c.Defs.Closure(roots...) {
		// A scalar has no Go type of its own to rename.
		if prefix := namespaceOf(name); prefix != "" && c.Defs.Types(schema.Ref(name)) == schema.Object {
			counts[prefix]++
		}
	}
	common := maps.Clone(counts)
	maps.DeleteFunc(common, func(_ string, count int) bool { return count < fewestSchemas })
	// A rare namespace beside a common one keeps its last part: a.b.runtime.Raw beside a.b.apis is RuntimeRaw.
	parents := map[string]bool{}
	for prefix := range common {
		parents[parentOf(prefix)] = true
	}
	for prefix, count := range counts {
		if count < fewestSchemas && parents[parentOf(prefix)] {
			common[parentOf(prefix)] += count
		}
	}
	commonestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(common[b], common[a]), cmp.Compare(a, b)) }
	prefixes := slices.SortedFunc(maps.Keys(common), commonestFirst)
	return prefixes[:min(len(prefixes), mostPrefixes)]
}

func parentOf(namespace string) string { return namespace[:strings.LastIndexByte(namespace, '.')] }

// namespaceOf returns the start of a schema's name that its Go type can do without, or "".
func namespaceOf(name string) string {
	// These are toolc's own variants of a schema.
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".input"), ".base")
	for _, pattern := range namespaced {
		if match := pattern.FindStringSubmatch(name); match != nil {
			prefix := strings.TrimSuffix(match[1], ".")
			if !endsInVersion.MatchString(prefix) {
				return prefix
			}
		}
	}
	return ""
}
