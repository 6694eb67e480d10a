package openapi

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// arguments joins an operation's parameters and body, which may be nil, into one flat input schema.
func (r *reader) arguments(op *operation, declared []*parameter, b *body) {
	parameters := slices.DeleteFunc(slices.Clone(declared), func(p *parameter) bool {
		return p.isInBody() || p.isInForm()
	})
	in := &input{plan: op.tool.HTTP, properties: tree.NewObject()}
	wanted := parameterNames(parameters)
	if b == nil {
		in.addParameters(parameters, assignArguments(wanted))
	} else if flat := r.mergeable(b, parameters, wanted); flat != nil {
		names := assignArguments(slices.Concat(wanted, flat.Get("properties").Keys()))
		in.addParameters(parameters, names)
		in.mergeBody(b, flat, names[len(parameters):])
	} else {
		names := assignArguments(append(wanted, bodyName(wanted)))
		in.addParameters(parameters, names)
		r.nestBody(in, b, names[len(parameters)])
		b.plan.Echoes = r.echoes(op, b)
	}
	if b != nil {
		r.addOtherForms(in, b)
	}
	op.tool.Input = in.schema()
	op.tool.Usages = r.usages(in, parameters, b)
}

// input builds a tool's input schema, together with the plan that says where each argument goes.
type input struct {
	plan       *model.HTTP
	properties *tree.Node
	required   []string
	// argumentOf maps each property of a merged body to its argument.
	argumentOf map[string]string
	// rules holds further keywords of the schema.
	rules []tree.Member
}

func (in *input) add(name string, s *tree.Node, required bool) {
	in.properties.Add(name, s)
	if required {
		in.required = append(in.required, name)
	}
}

func (in *input) schema() *tree.Node {
	s := schema.OfType("object").Add("properties", in.properties)
	if len(in.required) > 0 {
		s.Add("required", tree.NewStrings(in.required))
	}
	s.Members = append(s.Members, in.rules...)
	return s.Add("additionalProperties", tree.NewBool(false))
}

// addParameters makes an argument of each parameter, under the name at the same index.
func (in *input) addParameters(parameters []*parameter, names []string) {
	for i, p := range parameters {
		param := p.Param
		param.Arg = names[i]
		if param.Name == param.Arg {
			param.Name = ""
		}
		in.plan.Params = append(in.plan.Params, param)
		in.add(param.Arg, p.schema, p.callerMustGive())
	}
}

// nestBody puts the whole body under one argument.
func (r *reader) nestBody(in *input, b *body, name string) {
	s := b.schema
	flat := r.defs.Flatten(s)
	if b.description != "" && s.Is(tree.Object) && !flat.Has("description") {
		s = s.With("description", tree.NewString(b.description))
	}
	isObject := r.typesBesidesNull(s) == schema.Object
	demandsMembers := len(flat.Get("required").List()) > 0 || flat.Has("minProperties", "oneOf", "anyOf")
	optional := b.isOptional(in.plan.Method)
	needed := false
	switch {
	case !b.isExpected(in.plan.Method):
	case isObject && !demandsMembers:
		// The caller need not spell out an empty object.
		b.plan.Always = !optional
	default:
		// If the spec is silent, only an object that demands members shows that a body is needed.
		needed = isObject || b.required != nil
	}
	required := needed && !optional && !r.uploadStandsAlone(b)
	if needed && !required {
		b.plan.Needs = []string{name}
		b.plan.Always = !optional
	}
	b.plan.Arg = name
	in.plan.Body = b.plan
	in.add(name, s, required)
}
