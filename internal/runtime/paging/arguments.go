package paging

import (
	"cmp"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// visible returns a call's final arguments as its caller could give them again.
func visible(tool *model.Tool, args *tree.Node) *tree.Node {
	return args.Without(tool.SuppliedNames()...)
}

// given returns what the call has for an argument, or nil.
func (p *Page) given(argument model.Path) *tree.Node {
	value := p.args.At(argument...)
	if len(argument) == 0 || value.Is(tree.Null) {
		return nil
	}
	return value
}

// with returns the arguments with a value at a path, as the type that the schema there wants.
func (p *Page) with(args *tree.Node, argument model.Path, value *tree.Node) *tree.Node {
	types := p.tool.Catalog.Defs.Types(p.tool.ArgumentSchema(argument))
	if !types.Has(schema.TypeOf(value)) {
		value = cmp.Or(schema.Coerce(value, types), value)
	}
	return put(args, argument, value)
}

func put(object *tree.Node, path model.Path, value *tree.Node) *tree.Node {
	if len(path) == 0 {
		return value
	}
	if !object.Is(tree.Object) {
		object = tree.NewObject()
	}
	return object.With(path[0], put(object.Get(path[0]), path[1:], value))
}

// wireName returns what a query calls an argument, or "" if it does not travel there.
func wireName(tool *model.Tool, argument model.Path) string {
	for _, param := range tool.HTTP.Params {
		switch {
		case param.In != model.InQuery || param.Arg != argument[0]:
		case len(argument) == 1:
			return param.WireName()
		default:
			return param.WireName() + "[" + argument[1] + "]"
		}
	}
	return ""
}
