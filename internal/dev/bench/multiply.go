//go:build linux

package main

import (
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// multiply returns a spec with so many copies of its paths and components, which share nothing.
func multiply(spec string, copies int) string {
	compact := tree.MustParse(spec).String()
	paths, components := tree.NewObject(), tree.NewObject()
	for nth := range copies {
		prefix := "c" + strconv.Itoa(nth) + "-"
		text := strings.ReplaceAll(compact, `"operationId":"`, `"operationId":"`+prefix)
		for _, kind := range []string{"schemas", "parameters", "responses", "examples"} {
			text = strings.ReplaceAll(text, `"#/components/`+kind+`/`, `"#/components/`+kind+`/`+prefix)
		}
		duplicate := tree.MustParse(text)
		for _, m := range duplicate.Get("paths").Members {
			paths.Add("/"+prefix+m.Key, m.Value)
		}
		for _, kind := range duplicate.Get("components").Members {
			if nth == 0 {
				components.Add(kind.Key, tree.NewObject())
			}
			for _, m := range kind.Value.Members {
				components.Get(kind.Key).Add(prefix+m.Key, m.Value)
			}
		}
	}
	return tree.MustParse(compact).Set("paths", paths).Set("components", components).String()
}
