package main

import (
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// multiply returns a spec with so many copies of its paths and components, which share nothing.
func multiply(spec string, copies int) string {
	original := tree.MustParse(spec)
	compact := original.String()
	paths, components := tree.NewObject(), tree.NewObject()
	for _, kind := range original.Get("components").Keys() {
		components.Add(kind, tree.NewObject())
	}
	for nth := range copies {
		prefix := "c" + strconv.Itoa(nth) + "-"
		duplicate := tree.MustParse(withPrefixedNames(compact, prefix))
		for _, path := range duplicate.Get("paths").Entries() {
			paths.Add("/"+prefix+path.Key, path.Value)
		}
		for _, kind := range duplicate.Get("components").Entries() {
			for _, component := range kind.Value.Entries() {
				components.Get(kind.Key).Add(prefix+component.Key, component.Value)
			}
		}
	}
	return original.Set("paths", paths).Set("components", components).String()
}

// withPrefixedNames changes the operation ids and the $refs in a spec's compact JSON.
func withPrefixedNames(compact, prefix string) string {
	compact = strings.ReplaceAll(compact, `"operationId":"`, `"operationId":"`+prefix)
	for _, kind := range []string{"schemas", "parameters", "responses", "examples"} {
		ref := `"#/components/` + kind + `/`
		compact = strings.ReplaceAll(compact, ref, ref+prefix)
	}
	return compact
}
