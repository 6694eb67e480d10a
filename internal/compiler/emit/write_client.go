package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
)

func (d *design) writeClient(g *jen.Group, c *model.Catalog) {
	methods := d.methods
	comment(g, "If this line does not compile, upgrade "+runtimePath+" or generate again.")
	g.Const().Id("_").Op("=").Qual(bindPath, "SupportsGeneratedCodeV1")
	if slices.ContainsFunc(methods, hasCompanions) || slices.ContainsFunc(d.decls, (*decl).hasNewerTags) {
		g.Const().Id("_").Op("=").Qual(bindPath, "SupportsGeneratedCodeV2")
	}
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

	if c.Kind == model.Upstream {
		writeUpstreamNew(g)
	} else {
		writeHandler(g, methods)
		writeHandledNew(g, methods)
	}
	g.Line()

	comment(g, "Tools returns the same tools for a model to call: list, filter, merge, wrap or export them.")
	g.Func().Params(clientReceiver()).Id("Tools").Params().Op("*").Qual(runtimePath, "Set").Block(
		jen.Return(jen.Id("c").Dot("tools")),
	)
}

func clientReceiver() jen.Code { return jen.Id("c").Op("*").Id("Client") }

// optionsParam returns the last parameter of a function, "options ...toolc.NAME".
func optionsParam(name string) jen.Code { return jen.Id("options").Op("...").Qual(runtimePath, name) }

func writeUpstreamNew(g *jen.Group) {
	load := jen.Qual(runtimePath, "Load").Call(jen.Id("manifestJSON"), jen.Id("options").Op("..."))
	comment(g, "New returns a client of the API.")
	g.Func().Id("New").Params(optionsParam("Option")).Add(resultsOfNew()).BlockFunc(func(g *jen.Group) {
		writeReturnOfClient(g, load)
	})
}

func writeHandledNew(g *jen.Group, methods []*method) {
	handlers := jen.Dict{}
	for _, m := range methods {
		handlers[jen.Id(m.constant)] = jen.Qual(bindPath, "Handle").Call(jen.Id("handler").Dot(m.tool.GoName))
	}
	table := jen.Qual(bindPath, "Handlers").Values(handlers)
	load := jen.Qual(bindPath, "Load").Call(jen.Id("manifestJSON"), table, jen.Id("options"))
	handlerParam := jen.Id("handler").Id("Handler")

	comment(g, "New returns a client whose tools are run by handler.")
	g.Func().Id("New").Params(handlerParam, optionsParam("Option")).Add(resultsOfNew()).BlockFunc(func(g *jen.Group) {
		g.If(jen.Id("handler").Op("==").Nil()).Block(jen.Return(jen.Nil(), jen.Qual(bindPath, "ErrNoHandler")))
		writeReturnOfClient(g, load)
	})
}

func resultsOfNew() jen.Code { return jen.Params(jen.Op("*").Id("Client"), jen.Error()) }

// writeReturnOfClient ends New. load is the call that gives the set of tools.
func writeReturnOfClient(g *jen.Group, load jen.Code) {
	g.List(jen.Id("tools"), jen.Err()).Op(":=").Add(load)
	g.If(jen.Err().Op("!=").Nil()).Block(jen.Return(jen.Nil(), jen.Err()))
	g.Return(jen.Op("&").Id("Client").Values(jen.Id("tools")), jen.Nil())
}

// writeHandler declares the interface that a program implements to run the tools.
func writeHandler(g *jen.Group, methods []*method) {
	comment(g, "Handler runs the tools. Its arguments have been validated, and it may be called concurrently.")
	g.Type().Id("Handler").InterfaceFunc(func(g *jen.Group) {
		for _, m := range methods {
			t := m.tool
			first := []string{t.GoName + " runs " + t.Name + "."}
			comment(g, slices.Concat(first, sourceText(t.Doc, shortComment, t.Deprecated))...)
			g.Id(t.GoName).Params(m.params()...).Add(m.results())
		}
	})
	g.Line()
}

// params returns the parameters that the client's method and the handler's share.
func (m *method) params() []jen.Code {
	return []jen.Code{jen.Id("ctx").Qual("context", "Context"), jen.Id("in").Add(m.in.code())}
}

func (m *method) results() jen.Code { return jen.Params(m.result().code(), jen.Error()) }

// write declares the tool's name, its Input and its method.
func (m *method) write(g *jen.Group) {
	t := m.tool
	comment(g, m.constant+" is the name by which a model calls "+t.GoName+".")
	g.Const().Id(m.constant).Op("=").Lit(t.Name)
	g.Line()

	m.in.decl.write(g)

	params := append(m.params(), optionsParam("CallOption"))
	call := jen.Qual(bindPath, "Call").Types(m.result().code()).
		Call(jen.Id("ctx"), jen.Id("c").Dot("tools"), jen.Id(m.constant), jen.Id("in"), jen.Id("options"))
	comment(g, m.doc()...)
	g.Func().Params(clientReceiver()).Id(t.GoName).Params(params...).Add(m.results()).Block(jen.Return(call))
	g.Line()
}

// doc returns the paragraphs of the method's comment.
func (m *method) doc() []string {
	t := m.tool
	called := t.Name
	if t.IsUpstream() {
		method, path := t.Route()
		called = method + " " + path
	}
	text, notice := splitDeprecation(t.Doc, longComment, t.Deprecated)
	return slices.Concat([]string{t.GoName + " calls " + called + "."}, text, m.bodyNotes(), notice)
}
