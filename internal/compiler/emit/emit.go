// Package emit writes a catalog's typed Go bindings. They are declarations and
// one-line methods; all behaviour stays in the runtime.
package emit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
)

const (
	runtimePath = "github.com/toolc/toolc"
	bindPath    = runtimePath + "/bind"
)

// Catalog is a catalog with what its Go code needs besides.
type Catalog struct {
	Model *model.Catalog
	Tools []*Tool
	// DefNames lists every definition of the source, since a type that several
	// of them inherit is named after the one that declares it.
	DefNames []string
}

// Tool is a tool with the name and the comment of its method.
type Tool struct {
	*model.Tool
	GoName string
	Doc    string
}

// Options says what to emit besides the catalog.
type Options struct {
	Package string
	// Header is the line that marks a file as generated.
	Header string
	// GoNames is what the lock has from the last run.
	GoNames map[string]string
}

// Package is the Go source of a catalog.
type Package struct {
	Files map[string][]byte
	// GoNames is what the lock should keep for the next run.
	GoNames map[string]string
}

// method is a tool as Go sees it. in and out are nil for one that cannot be run.
type method struct {
	tool     *Tool
	constant string
	in, out  *goType
}

// Go returns the bindings of a catalog whose tools have their Go names.
func Go(c *Catalog, options Options) (*Package, error) {
	var methods []*method
	for _, tool := range c.Tools {
		if tool.Runnable() {
			methods = append(methods, &method{tool: tool})
		}
	}
	// In order of name, so that a vendor's reordering changes no type.
	t := newTyper(c)
	byName := slices.SortedFunc(slices.Values(methods), func(a, b *method) int { return cmp.Compare(a.tool.GoName, b.tool.GoName) })
	for _, m := range byName {
		m.in, m.out = t.signature(m.tool)
	}
	decls := slices.SortedFunc(maps.Values(t.decls), func(a, b *decl) int { return cmp.Compare(a.key, b.key) })
	breakCycles(decls)
	out := &Package{Files: map[string][]byte{}, GoNames: assignNames(byName, decls, options.GoNames)}

	client, tools, types := newFile(options), newFile(options), newFile(options)
	client.PackageComment("// Package " + options.Package + " holds the typed bindings of the tools in TOOLS.md.")
	client.Anon("embed")
	client.add(func(g *jen.Group) { writeClient(g, c.Model, methods) })
	for _, m := range methods {
		tools.add(m.write)
	}
	slices.SortFunc(decls, func(a, b *decl) int { return cmp.Compare(a.name, b.name) })
	for _, d := range decls {
		if d.tool == nil {
			types.add(d.write)
		}
	}
	for name, f := range map[string]*file{"client.gen.go": client, "tools.gen.go": tools, "types.gen.go": types} {
		if source, err := f.source(); err != nil {
			return nil, fmt.Errorf("%s is not valid Go, which is a fault in toolc: %.300s", name, err.Error())
		} else if source != nil {
			out.Files[name] = source
		}
	}
	return out, nil
}

func writeClient(g *jen.Group, c *model.Catalog, methods []*method) {
	comment(g, "If this line does not compile, upgrade "+runtimePath+" or generate again.")
	g.Const().Id("_").Op("=").Qual(bindPath, "SupportsGeneratedCodeV1")
	g.Line()
	comment(g, "CatalogName is what toolc.ContextWithCredential and the command's flags call this catalog.")
	g.Const().Id("CatalogName").Op("=").Lit(c.Name)
	g.Line()
	g.Comment("//go:embed manifest.json")
	g.Var().Id("manifestJSON").Index().Byte()
	g.Line()
	comment(g, "Client calls the tools with Go types. It is safe for concurrent use.")
	g.Type().Id("Client").Struct(jen.Id("tools").Op("*").Qual(runtimePath, "Set"))
	g.Line()

	optionsParam := jen.Id("options").Op("...").Qual(runtimePath, "Option")
	finish := []jen.Code{
		jen.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err())),
		jen.Return(jen.Op("&").Id("Client").Values(jen.Id("tools")), jen.Nil()),
	}
	load := jen.List(jen.Id("tools"), jen.Err()).Op(":=")
	if c.Kind == model.Upstream {
		comment(g, "New returns a client of the API.")
		load.Qual(runtimePath, "Load").Call(jen.Id("manifestJSON"), jen.Id("options").Op("..."))
		g.Func().Id("New").Params(optionsParam).Params(jen.Op("*").Id("Client"), jen.Error()).Block(append([]jen.Code{load}, finish...)...)
	} else {
		handlers := writeHandler(g, methods)
		comment(g, "New returns a client whose tools are run by handler.")
		load.Qual(bindPath, "Load").Call(jen.Id("manifestJSON"), handlers, jen.Id("options"))
		refuseNil := jen.If(jen.Id("handler").Op("==").Nil()).Block(jen.Return(jen.Nil(), jen.Qual(bindPath, "ErrNoHandler")))
		g.Func().Id("New").Params(jen.Id("handler").Id("Handler"), optionsParam).Params(jen.Op("*").Id("Client"), jen.Error()).
			Block(append([]jen.Code{refuseNil, load}, finish...)...)
	}
	g.Line()
	comment(g, "Tools returns the same tools for a model to call: list, filter, merge, wrap or export them.")
	g.Func().Params(jen.Id("c").Op("*").Id("Client")).Id("Tools").Params().Op("*").Qual(runtimePath, "Set").Block(jen.Return(jen.Id("c").Dot("tools")))
}

// writeHandler declares the Handler interface, and returns the table that ties its methods to the tools.
func writeHandler(g *jen.Group, methods []*method) jen.Code {
	comment(g, "Handler runs the tools. Its arguments have been validated, and it may be called concurrently.")
	table := jen.Dict{}
	g.Type().Id("Handler").InterfaceFunc(func(g *jen.Group) {
		for _, m := range methods {
			comment(g, append([]string{m.tool.GoName + " runs " + m.tool.Name + "."}, paragraphs(m.tool.Doc, shortComment)...)...)
			g.Id(m.tool.GoName).Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("in").Add(m.in.code())).Params(m.out.code(), jen.Error())
			table[jen.Id(m.constant)] = jen.Qual(bindPath, "Handle").Call(jen.Id("handler").Dot(m.tool.GoName))
		}
	})
	g.Line()
	return jen.Qual(bindPath, "Handlers").Values(table)
}

func (m *method) write(g *jen.Group) {
	t := m.tool
	comment(g, m.constant+" is the name by which a model calls "+t.GoName+".")
	g.Const().Id(m.constant).Op("=").Lit(t.Name)
	g.Line()
	m.in.decl.write(g)

	text := []string{t.GoName + " calls " + t.Name + "."}
	if t.HTTP != nil {
		text[0] = t.GoName + " calls " + t.HTTP.Method + " " + t.HTTP.Path + "."
	}
	if text = append(text, paragraphs(t.Doc, longComment)...); t.Deprecated {
		text = append(text, deprecatedNote)
	}
	comment(g, text...)
	g.Func().Params(jen.Id("c").Op("*").Id("Client")).Id(t.GoName).
		Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("in").Add(m.in.code()), jen.Id("options").Op("...").Qual(runtimePath, "CallOption")).
		Params(m.out.code(), jen.Error()).
		Block(jen.Return(jen.Qual(bindPath, "Call").Types(m.out.code()).Call(jen.Id("ctx"), jen.Id("c").Dot("tools"), jen.Id(m.constant), jen.Id("in"), jen.Id("options"))))
	g.Line()
}
