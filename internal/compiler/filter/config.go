package filter

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/suggest"
)

// FromConfig returns the filter of an include and an exclude. names gives
// what a tool can be called there. A word that matches no tool is a fault,
// because a mistyped exclude would expose what it was meant to hide.
func FromConfig(
	include, exclude config.Selector, tools []*model.Tool, names func(*model.Tool) []string, faults *diag.List,
) *Filter {
	r := selectorReader{tools: tools, byName: attribute{noun: "name", values: names}, faults: faults}
	f := &Filter{wanted: r.subjects(include), unwanted: r.subjects(exclude)}
	f.unwanted = append(f.unwanted, r.tests(byMethod, exclude.Methods)...)
	if exclude.ReadOnly {
		f.unwanted = append(f.unwanted, readOnly)
	}
	// In an include, tags, paths and names add up, while methods and read-only narrow them down.
	anyMethod := &Filter{wanted: r.tests(byMethod, include.Methods)}
	f.needed = []test{anyMethod.Keeps}
	if include.ReadOnly {
		f.needed = append(f.needed, readOnly)
	}
	return f
}

type selectorReader struct {
	tools  []*model.Tool
	byName attribute
	faults *diag.List
}

func (r selectorReader) subjects(s config.Selector) []test {
	return slices.Concat(r.tests(byTag, s.Tags), r.tests(byPath, s.Paths), r.tests(r.byName, s.Names))
}

func (r selectorReader) tests(a attribute, words []config.Word) []test {
	var tests []test
	for _, word := range words {
		matches := a.matching(word.Text)
		tests = append(tests, matches)
		isStandard := slices.Contains(a.standard, strings.ToUpper(word.Text))
		if !isStandard && !slices.ContainsFunc(r.tools, matches) {
			hint := suggest.Hint(word.Text, a.known(r.tools))
			r.faults.Add(diag.Error, word.Place, "no tool has the %s %q; %s", a.noun, word.Text, hint)
		}
	}
	return tests
}
