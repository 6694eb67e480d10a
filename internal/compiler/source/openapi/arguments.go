package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// arguments joins an operation's parameters and body into one flat input schema.
func (r *reader) arguments(op *operation, parameters []*parameter, b *body) {
	parameters = slices.DeleteFunc(slices.Clone(parameters), func(p *parameter) bool { return p.In == inBody || p.In == inForm })
	wanted := parameterNames(parameters)
	var flat *tree.Node
	if b != nil {
		if flat = r.mergeable(b, parameters, wanted); flat != nil {
			wanted = append(wanted, flat.Get("properties").Keys()...)
		} else if slices.Contains(wanted, "body") {
			wanted = append(wanted, "request_body")
		} else {
			wanted = append(wanted, "body")
		}
	}
	names := assignArguments(wanted)

	in := input{properties: tree.NewObject()}
	for i, p := range parameters {
		param := p.Param
		if param.Arg = names[i]; param.Name == param.Arg {
			param.Name = ""
		}
		op.tool.HTTP.Params = append(op.tool.HTTP.Params, param)
		in.add(names[i], p.schema, p.required && p.Default == nil)
	}
	if b != nil {
		// A GET has a body only if the spec insists or the caller gives one.
		optional := b.required != nil && !*b.required || b.required == nil && (op.method == http.MethodGet || op.method == http.MethodHead)
		if op.tool.HTTP.Body = b.plan; flat == nil {
			r.nest(&in, b, names[len(parameters)], optional)
		} else if merge(&in, b.plan, flat, names[len(parameters):], optional); optional && len(names) == len(parameters) {
			op.tool.HTTP.Body = nil
		}
	}
	op.tool.Input = in.schema()
}

type input struct {
	properties *tree.Node
	required   []string
	rest       []tree.Member
}

func (in *input) add(name string, s *tree.Node, required bool) {
	if in.properties.Add(name, s); required {
		in.required = append(in.required, name)
	}
}

func (in *input) schema() *tree.Node {
	s := schema.OfType("object").Add("properties", in.properties)
	if len(in.required) > 0 {
		s.Add("required", tree.NewStrings(in.required))
	}
	s.Members = append(s.Members, in.rest...)
	return s.Add("additionalProperties", tree.NewBool(false))
}

// parameterNames tells apart the parameters that share a name by their location.
func parameterNames(parameters []*parameter) []string {
	name := func(p *parameter) string { return cmp.Or(p.Arg, p.Name) }
	uses := map[string]int{}
	for _, p := range parameters {
		uses[name(p)]++
	}
	names := make([]string, len(parameters))
	for i, p := range parameters {
		if names[i] = name(p); uses[names[i]] > 1 && p.In != model.InPath {
			if names[i] += "_" + string(p.In); uses[names[i]] > 0 {
				names[i] += "_2" // a parameter that really has that name keeps it
			}
		}
	}
	return names
}

// assignArguments makes names fit for every provider. Those that already are go first and stay.
func assignArguments(wanted []string) []string {
	names, taken := make([]string, len(wanted)), make(map[string]bool, len(wanted))
	for i, name := range wanted {
		if name != "" && naming.Argument(name) == name && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	for i, name := range wanted {
		if names[i] != "" {
			continue
		}
		name = naming.Argument(name)
		stem, number := name[:min(len(name), naming.MaxArgument-6)], 2
		if name == "" {
			stem, number = "arg", 1
		}
		for ; name == "" || taken[name]; number++ {
			name = stem + "_" + strconv.Itoa(number)
		}
		names[i], taken[name] = name, true
	}
	return names
}

// mergeable returns the body's flat schema if its properties can be arguments of their own, or nil.
func (r *reader) mergeable(b *body, parameters []*parameter, parameterArguments []string) *tree.Node {
	flat := r.schemas.Defs.Flatten(b.schema)
	if r.schemas.Defs.Types(b.schema)&^schema.Null != schema.Object || flat.Has("oneOf", "anyOf") || schema.IsOpen(flat) {
		return nil
	}
	properties := flat.Get("properties")
	if len(properties.Entries()) == 0 && !schema.IsClosed(flat) && !b.listed {
		return nil // an object that lists nothing is free-form
	}
	if properties == nil {
		properties = tree.NewObject()
	}
	for _, name := range flat.Get("required").Strings() {
		if !properties.Has(name) && !schema.IsClosed(flat) {
			properties = properties.With(name, tree.NewObject())
		}
	}
	if properties.Has(parameterArguments...) || slices.ContainsFunc(parameters, func(p *parameter) bool { return properties.Has(p.Name) }) {
		return nil
	}
	return flat.With("properties", properties)
}

// nest puts the whole body under one argument.
func (r *reader) nest(in *input, b *body, name string, optional bool) {
	s, flat := b.schema, r.schemas.Defs.Flatten(b.schema)
	if b.description != "" && s.Is(tree.Object) && !flat.Has("description") {
		s = s.With("description", tree.NewString(b.description))
	}
	isObject := r.schemas.Defs.Types(s)&^schema.Null == schema.Object
	demands := len(flat.Get("required").List()) > 0 || flat.Has("minProperties", "oneOf", "anyOf")
	b.plan.Arg, b.plan.Always = name, !optional && isObject && !demands
	in.add(name, s, !optional && !b.plan.Always && (b.required != nil || isObject))
}

// merge makes an argument of each property of the body.
func merge(in *input, plan *model.Body, flat *tree.Node, names []string, optional bool) {
	alone := len(in.properties.Members) == 0
	argument := map[string]string{}
	var needed []string
	for i, m := range flat.Get("properties").Members {
		required := schema.Requires(flat, m.Key)
		if argument[m.Key] = names[i]; required {
			needed = append(needed, names[i])
		}
		in.add(names[i], m.Value, required && !optional)
		if names[i] != m.Key && !slices.ContainsFunc(plan.Fields, func(f model.Field) bool { return f.Arg == m.Key || f.FilenameArg == m.Key }) {
			plan.Fields = append(plan.Fields, model.Field{Slot: model.Slot{Arg: m.Key}})
		}
	}
	plan.Fields = slices.DeleteFunc(plan.Fields, func(f model.Field) bool { return argument[f.Arg] == "" })
	for i := range plan.Fields {
		f := &plan.Fields[i]
		if f.FilenameArg != "" {
			f.FilenameArg = argument[f.FilenameArg]
		}
		if argument[f.Arg] != f.Arg {
			f.Arg, f.Name = argument[f.Arg], f.Arg
		}
	}
	plan.Always = !optional

	dependent := tree.NewObject()
	for _, m := range flat.Get("properties").Members {
		var needs []string
		if optional {
			needs = slices.Clone(needed)
		}
		for _, other := range flat.At("dependentRequired", m.Key).Strings() {
			if name := argument[other]; name != "" && !slices.Contains(needs, name) {
				needs = append(needs, name)
			}
		}
		if needs = slices.DeleteFunc(needs, func(name string) bool { return name == argument[m.Key] }); len(needs) > 0 {
			dependent.Add(argument[m.Key], tree.NewStrings(needs))
		}
	}
	if len(dependent.Members) > 0 {
		in.rest = append(in.rest, tree.Member{Key: "dependentRequired", Value: dependent})
	}

	for _, m := range flat.Members {
		switch m.Key {
		case "minProperties", "maxProperties", "not", "if", "then", "else", "dependentSchemas", "propertyNames", "allOf", "enum", "const":
			// Where the arguments are just the body, its rules are theirs, but for those that no client takes at the root.
			if alone && !optional && len(plan.Fields) == 0 && m.Key != "allOf" && m.Key != "enum" && m.Key != "const" {
				in.rest = append(in.rest, m)
			} else {
				plan.Rules = cmp.Or(plan.Rules, tree.NewObject()).Add(m.Key, m.Value)
			}
		}
	}
}
