package compile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/phrase"
)

// toolsNamed is how many tools a message names.
const toolsNamed = 5

// check holds the whole catalog to its limits, and returns the errors of every stage so far.
func (c *compiler) check(catalog *model.Catalog) error {
	c.checkBudget(catalog)
	if c.doc != nil {
		c.warnOfCuts(catalog)
		c.faults = append(c.faults, c.doc.Diagnostics...)
		c.overlaid.Attribute(c.faults)
	}
	return c.faults.Err()
}

func (c *compiler) checkBudget(catalog *model.Catalog) {
	budget := c.spec.MaxTokens
	if budget == 0 {
		return
	}
	if total, heaviest := Weigh(catalog.Tools); total > budget {
		c.fail(c.spec.MaxTokensPlace, "%s is about %d tokens, over maxTokens (%d); the heaviest tools are %s; "+
			"exclude tools, hide arguments or raise the budget", catalog.Name, total, budget, heaviest)
	}
}

func (c *compiler) warnOfCuts(catalog *model.Catalog) {
	var cut []string
	for _, t := range catalog.Tools {
		if t.InputIsCut() {
			cut = append(cut, t.Name)
		}
	}
	if len(cut) == 0 {
		return
	}
	c.faults.Add(diag.Warning, c.doc.Place(nil), "the arguments of %s lead to too many definitions to show, "+
		"so the furthest are shown by type alone; calls are still validated in full; "+
		"to show more, raise --max-schema-bytes (maxSchemaBytes in toolc.yaml)", phrase.List(cut, toolsNamed))
}

// Weigh returns the estimated tokens of all the tools, and names the heaviest few: "search (37), erase (33)".
func Weigh(tools []*model.Tool) (total int, heaviest string) {
	type weight struct {
		name   string
		tokens int
	}
	weights := make([]weight, len(tools))
	for i, t := range tools {
		weights[i] = weight{name: t.Name, tokens: t.Tokens()}
		total += weights[i].tokens
	}
	slices.SortStableFunc(weights, func(a, b weight) int { return cmp.Compare(b.tokens, a.tokens) })
	named := weights[:min(toolsNamed, len(weights))]
	word := func(w weight) string { return fmt.Sprintf("%s (%d)", w.name, w.tokens) }
	return total, phrase.ListOf(named, toolsNamed, word)
}
