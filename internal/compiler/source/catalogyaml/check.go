package catalogyaml

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/suggest"
)

// checkTarget makes sure that the target, if the tool states one, names an argument.
func (r *reader) checkTarget(t *model.Tool, target *tree.Node) {
	arguments := t.Input.Get("properties")
	if target == nil || arguments.Has(target.Text) {
		return
	}
	hint := suggest.Hint(target.Text, arguments.Keys())
	r.doc.Fail(target, "%s has no argument %q to be its target; %s", t.Name, target.Text, hint)
}

// checkExamples holds one key of a tool's examples, input or output, to its schema, which may be nil.
func (r *reader) checkExamples(tool *tree.Node, key string, s *tree.Node) {
	if s == nil {
		return
	}
	validator, err := validate.Compile(r.catalog.Defs, s, 0)
	if err != nil {
		r.doc.Fail(cmp.Or(tool.Get(key), tool), "the %s schema does not compile: %s", key, prose.Line(err.Error()))
		return
	}
	for i, example := range tool.Get("examples").List() {
		value := example.Get(key)
		if value == nil {
			continue
		}
		for _, fault := range validator.Check(value) {
			fault.Path = tree.Pointer("examples", strconv.Itoa(i), key) + fault.Path
			r.doc.FailAt(tool, fault)
		}
	}
}

// checkContract holds the tool's descriptor to the contract, and reports each breach at the key that caused it.
func (r *reader) checkContract(t *model.Tool, source *tree.Node) {
	descriptor := contract.Listed(t, contract.DefaultBase)
	for _, fault := range contract.CheckTool(descriptor) {
		fault.Path = sourcePath(fault.Path)
		fault.Message += ", by the rules of the tool contract"
		r.doc.FailAt(source, fault)
	}
}

var movedKeys = strings.NewReplacer("/run/job", "/job", "/run/legacy", "/legacy")

// sourcePath returns where catalog YAML has what a descriptor has at a path.
func sourcePath(descriptorPath string) string {
	if descriptorPath == "/name" {
		return "/title"
	}
	return movedKeys.Replace(descriptorPath)
}
