package provider

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
)

// mostExamples bounds what a tool's examples cost in every prompt.
const mostExamples = 3

// inputExamples returns an array of the tool's examples, or nil. Each fits both the tool's own schema
// and the one that is shown, since a provider refuses the whole request for one that does not.
func inputExamples(t *model.Tool, shown *tree.Node) *tree.Node {
	candidates := candidateExamples(t)
	if len(candidates) == 0 {
		return nil
	}
	defs, input := t.Catalog.ForArguments(t.Input)
	renames := safeNames(singleObject(t.InputSchema()))
	var kept []*tree.Node
	for _, example := range candidates {
		renamed := renameKeys(example, renames)
		isUsable := len(kept) < mostExamples && !tree.Contains(kept, renamed)
		if isUsable && fits(defs, input, example) && fits(schema.DefsOf(shown), shown.Without("$defs"), renamed) {
			kept = append(kept, renamed)
		}
	}
	if kept == nil {
		return nil
	}
	return tree.NewArray(kept...)
}

func candidateExamples(t *model.Tool) []*tree.Node {
	var candidates []*tree.Node
	for _, example := range t.Examples {
		candidates = append(candidates, example.Input)
	}
	for _, usage := range t.Usages {
		// A spec knows nothing of the arguments that the config hides, and its example of a cursor leads nowhere.
		visible := tree.NewObject()
		for _, m := range t.WithoutNested(usage).Entries() {
			if t.Input.Get("properties").Has(m.Key) && m.Key != cursorOf(t) {
				visible.Add(m.Key, m.Value)
			}
		}
		candidates = append(candidates, visible)
	}
	return slices.DeleteFunc(candidates, func(example *tree.Node) bool { return len(example.Entries()) == 0 })
}

// cursorOf returns the optional argument that says which page to fetch, or "".
func cursorOf(t *model.Tool) string {
	argument := cmp.Or(t.Paging(), &model.Paging{}).Argument
	if len(argument) != 1 || schema.Requires(t.Input, argument[0]) {
		return ""
	}
	return argument[0]
}

func fits(defs *schema.Defs, s, value *tree.Node) bool {
	faults, err := validate.Once(defs, s, value)
	return err == nil && faults == nil
}
