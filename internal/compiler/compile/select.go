package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/filter"
)

// selection is what the filters made of the operations. Those that the spec withholds are in neither list.
type selection struct {
	kept, filteredOut []*candidate
	// basis says in one sentence how they were chosen.
	basis string
}

// selectFrom is the second stage. An operation must pass both the config's filter and the command line's.
func (c *compiler) selectFrom(all []*candidate) (selection, error) {
	tools := make([]*model.Tool, len(all))
	byTool := make(map[*model.Tool]*candidate, len(all))
	for i, o := range all {
		tools[i] = o.model()
		byTool[o.model()] = o
	}
	aliases := func(t *model.Tool) []string { return c.aliases(byTool[t]) }
	configured := filter.FromConfig(c.spec.Include, c.spec.Exclude, tools, aliases, &c.faults)
	hinted, err := filter.FromHint(c.spec.Hint, tools)
	if err != nil {
		return selection{}, err
	}

	s := selection{basis: hinted.Basis}
	withheld := 0
	for _, o := range all {
		switch {
		case o.Withheld && !c.includesByName(o):
			withheld++
		case configured.Keeps(o.model()) && hinted.Keeps(o.model()):
			s.kept = append(s.kept, o)
		default:
			s.filteredOut = append(s.filteredOut, o)
		}
	}
	if withheld > 0 {
		s.basis = fmt.Sprintf("%s, less %d withheld.", strings.TrimSuffix(s.basis, "."), withheld)
	}
	return s, nil
}

// includesByName reports whether the config lists the tool's exact name, which overrules a spec that withholds it.
func (c *compiler) includesByName(o *candidate) bool {
	aliases := c.aliases(o)
	isAlias := func(name config.Word) bool { return slices.Contains(aliases, name.Text) }
	return slices.ContainsFunc(c.spec.Include.Names, isAlias)
}

// aliases returns what the config's filters can call an operation.
func (c *compiler) aliases(o *candidate) []string {
	names := []string{o.base, c.spec.Prefix + o.base}
	if name := o.newName().Text; name != "" {
		names = append(names, name, c.spec.Prefix+name)
	}
	return names
}
