package workbench

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/words"
)

// Find returns the ids of the tools that a person means by a query, best first.
// ranked is what search found for it, which suits a request in plain words. A
// person may also type a name, an id, an operationId or a path, or a part of one.
func Find(query string, tools, ranked []*model.Tool) []string {
	wanted := words.Key(query)
	var named, partly []*model.Tool
	for _, tool := range tools {
		keys := keysOf(tool)
		switch {
		case wanted == "":
		case slices.Contains(keys, wanted):
			named = append(named, tool)
		case slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(key, wanted) }):
			partly = append(partly, tool)
		}
	}
	found := slices.Concat(named, ranked, partly)
	if isIdentifier(query) {
		found = slices.Concat(named, partly, ranked)
	}

	ids := []string{}
	listed := map[string]bool{}
	for _, tool := range found {
		if !listed[tool.ID] {
			listed[tool.ID] = true
			ids = append(ids, tool.ID)
		}
	}
	return ids
}

// keysOf returns what a tool is called, without case and punctuation.
func keysOf(tool *model.Tool) []string {
	plan := tool.Plan()
	return []string{
		words.Key(tool.Name),
		words.Key(tool.ID),
		words.Key(tool.OperationID),
		words.Key(plan.Method + plan.Path),
	}
}

// isIdentifier reports whether a query is words that are joined, as in "list_orders" or "/orders/{id}".
func isIdentifier(query string) bool {
	return len(strings.Fields(query)) == 1 && len(words.Split(query)) > 1
}
