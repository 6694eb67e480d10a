package emit

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// jobDesign is what the bindings declare for job and file tools. It stands apart
// from Handler and Client, so that a program which has no use for it need not change.
type jobDesign struct {
	// methods are in the order of the catalog. One has no out if its whole result is files.
	methods []*method
	// handler and option are the identifiers of the interface, and of the function that takes one.
	handler, option string
}

// typeJobs decides the types of the job and file tools. It comes after the others, which have first claim.
func (t *typer) typeJobs(tools []*Tool) jobDesign {
	var d jobDesign
	for _, tool := range tools {
		if tool.NeedsJobHandler() {
			d.methods = append(d.methods, &method{tool: tool})
		}
	}
	for _, m := range d.methodsByName() {
		m.in = t.inputType(withPreset(m.tool))
		if m.tool.Output != nil || !m.tool.GivesFiles() {
			m.out = t.outputType(m.tool)
		}
	}
	return d
}

func (d *jobDesign) methodsByName() []*method {
	byName := func(a, b *method) int { return cmp.Compare(a.tool.GoName, b.tool.GoName) }
	return slices.SortedFunc(slices.Values(d.methods), byName)
}

// withPreset returns the tool with the input that its handler gets, which also has what only the preset names.
func withPreset(tool *Tool) *Tool {
	if len(tool.Preset().Entries()) == 0 {
		return tool
	}
	input := tool.Catalog.Defs.Flatten(tool.Input)
	properties := cmp.Or(input.Get("properties"), tree.NewObject()).Copy()
	required := input.Get("required").Strings()
	for _, preset := range tool.Preset().Entries() {
		if !properties.Has(preset.Key) {
			properties.Add(preset.Key, schemaOfPreset(preset.Value))
			required = append(required, preset.Key)
		}
	}
	widened := *tool.Tool
	widened.Input = input.With("properties", properties).Set("required", tree.NewStrings(required))
	return &Tool{Tool: &widened, GoName: tool.GoName, Doc: tool.Doc}
}

func schemaOfPreset(value *tree.Node) *tree.Node {
	s := tree.NewObject()
	// Someone who writes 1.0 means a number that may have a fraction.
	_, notInteger := strconv.ParseInt(value.Text, 10, 64)
	switch {
	case value.Is(tree.Number) && notInteger == nil:
		s = schema.OfType("integer")
	case value.IsScalar():
		s = schema.OfType(value.Kind.String())
	}
	return s.AddText("description", "The catalog's preset, whatever the caller gives.")
}

// jobWishes returns the top-level names that job and file tools bring.
func (n *namer) jobWishes(d *jobDesign) []wish {
	if len(d.methods) == 0 {
		return nil
	}
	return append(n.toolWishes(d.methodsByName()),
		wish{key: "/jobs/handler", wanted: "JobHandler", name: &d.handler},
		wish{key: "/jobs/option", wanted: "WithJobHandler", name: &d.option},
	)
}

// jobsFile holds the name and the Input of each job or file tool, and then the interface that runs them.
func (d *design) jobsFile(options Options) *file {
	f := d.newFile(jobsFile, options)
	if len(d.jobs.methods) == 0 {
		return f
	}
	f.add(func(g *jen.Group) {
		comment(g, "If this line does not compile, upgrade "+runtimePath+" or generate again.")
		g.Const().Id("_").Op("=").Qual(bindPath, "SupportsGeneratedCodeV2")
	})
	for _, m := range d.jobs.methods {
		f.add(m.writeJobInput)
	}
	f.add(d.jobs.writeHandler)
	f.add(d.jobs.writeOption)
	return f
}

func (m *method) writeJobInput(g *jen.Group) {
	comment(g, m.constant+" is the name by which a model calls "+m.tool.GoName+".")
	g.Const().Id(m.constant).Op("=").Lit(m.tool.Name)
	g.Line()

	m.in.decl.write(g)
}

func (d *jobDesign) writeHandler(g *jen.Group) {
	comment(g, d.handler+" runs the tools that are jobs or take files. "+
		"Its arguments and files have been validated, and it may be called concurrently.")
	g.Type().Id(d.handler).InterfaceFunc(func(g *jen.Group) {
		for _, m := range d.methods {
			t := m.tool
			first := []string{t.GoName + " runs " + t.Name + "."}
			comment(g, slices.Concat(first, sourceText(t.Doc, shortComment, t.Deprecated))...)
			params := append(m.params(), jen.Id("job").Op("*").Qual(runtimePath, "Job"))
			signature := g.Id(t.GoName).Params(params...)
			if m.out == nil {
				signature.Error()
			} else {
				signature.Add(m.results())
			}
		}
	})
}

func (d *jobDesign) writeOption(g *jen.Group) {
	handlers := jen.Dict{}
	for _, m := range d.methods {
		adapter := "HandleJob"
		if m.out == nil {
			adapter = "HandleFileJob"
		}
		handlers[jen.Id(m.constant)] = jen.Qual(bindPath, adapter).Call(jen.Id("handler").Dot(m.tool.GoName))
	}
	table := jen.Qual(bindPath, "JobHandlers").Values(handlers)
	none := jen.Qual(bindPath, "WithJobHandlers").Call(jen.Nil())

	comment(g, d.option+" is an option of [New]. Without a handler, a call to one of these tools fails as unavailable.")
	g.Func().Id(d.option).Params(jen.Id("handler").Id(d.handler)).Qual(runtimePath, "Option").Block(
		jen.If(jen.Id("handler").Op("==").Nil()).Block(jen.Return(none)),
		jen.Return(jen.Qual(bindPath, "WithJobHandlers").Call(table)),
	)
}
