package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Swagger 2.0 describes a body with parameters.
const (
	inBody model.Location = "body"
	inForm model.Location = "formdata"
)

// parameter is a declared parameter. Its Param has the wire name and no argument yet.
type parameter struct {
	model.Param
	source   *tree.Node
	shared   string
	required bool
	schema   *tree.Node
}

func (p *parameter) sameAs(other *parameter) bool {
	return p.In == other.In && (p.Name == other.Name || p.In == inBody || p.In == model.InHeader && strings.EqualFold(p.Name, other.Name))
}

// operationParameters returns the path's parameters and the operation's, which replace them.
func (r *reader) operationParameters(op *operation) ([]*parameter, error) {
	var all []*parameter
	for _, holder := range []*tree.Node{op.item, op.node} {
		list, err := r.doc.Deref(holder.Get("parameters"))
		if err != nil {
			return nil, err
		}
		if list != nil && !list.Is(tree.Array) && !list.Is(tree.Null) && (list.IsScalar() || len(list.Members) > 0) {
			return nil, diag.Errorf(r.doc.Place(list), "parameters must be a list, not %s", list.Kind.Phrase())
		}
		for _, source := range list.List() {
			p, err := r.parameter(source)
			if err != nil {
				return nil, err
			}
			if i := slices.IndexFunc(all, p.sameAs); i >= 0 {
				all[i] = p
			} else {
				all = append(all, p)
			}
		}
	}
	return r.fitToRequest(op, all), nil
}

// fitToRequest drops the parameters that are not the caller's to give, and makes the rest agree with the path.
func (r *reader) fitToRequest(op *operation, declared []*parameter) []*parameter {
	path, query := httpsyntax.SplitPath(op.path)
	variables := httpsyntax.Variables(path + query)
	var kept []*parameter
	for _, p := range declared {
		reserved := []string{"accept", "content-type", "authorization", "content-length", "transfer-encoding", "host"}
		switch {
		case p.In == model.InHeader && slices.Contains(reserved, strings.ToLower(p.Name)) || r.supplied(op, p.In, p.Name):
			continue
		case p.Name == "" && p.In != inBody && p.In != model.InQueryString || p.In == model.InHeader && !httpsyntax.ValidHeaderName(p.Name):
			r.doc.Warn(p.source, "no %s parameter can be called %q; it is dropped", p.In, p.Name)
			continue
		case p.In == model.InPath && !slices.Contains(variables, p.Name):
			// Some vendors mark a variable as {+name}, {name+} or {*name}.
			i := slices.IndexFunc(variables, func(v string) bool { return strings.EqualFold(strings.Trim(v, "+* "), p.Name) })
			if i < 0 {
				r.doc.Warn(p.source, "the path %s has no {%s}; the parameter is dropped", op.path, p.Name)
				continue
			}
			renamed := *p
			renamed.Arg, renamed.Name, p = p.Name, variables[i], &renamed
		}
		kept = append(kept, p)
	}
	for _, name := range variables {
		inQuery := !slices.Contains(httpsyntax.Variables(path), name)
		if !slices.ContainsFunc(kept, func(p *parameter) bool {
			return p.In == model.InPath && p.Name == name || inQuery && p.In == model.InQuery && strings.Contains("&"+query, "&"+p.Name+"={"+name+"}")
		}) {
			r.doc.Warn(op.node, "{%s} in %s is not declared; it is taken as a required string", name, op.path)
			kept = append(kept, &parameter{Param: model.Param{Slot: model.Slot{Name: name}, In: model.InPath}, required: true, schema: schema.OfType("string")})
		}
	}
	return kept
}

func (r *reader) parameter(reference *tree.Node) (*parameter, error) {
	source, err := r.doc.Deref(reference)
	if err != nil {
		return nil, err
	}
	if p := r.parameters[source]; p != nil {
		return p, nil
	}
	if !source.Has("in") || !source.Has("name") && source.Get("in").Str() != "body" {
		return nil, diag.Errorf(r.doc.Place(source), "a parameter needs both name and in; add what is missing")
	}
	var declared openapi3.Parameter
	if err := r.decode(source, &declared, []string{"name", "in", "style"}, []string{"required", "explode", "allowReserved"}); err != nil {
		return nil, err
	}
	declared.In = strings.ToLower(declared.In)
	p := &parameter{source: source, shared: sharedName(reference), required: declared.Required || declared.In == openapi3.ParameterInPath}
	p.Name, p.In, p.AllowReserved = declared.Name, model.Location(declared.In), declared.AllowReserved || declared.Style == "cookie"
	if p.In != inBody {
		if err := r.parameterValue(p, &declared); err != nil {
			return nil, err
		}
	}
	r.parameters[source] = p
	return p, nil
}

// parameterValue reads a parameter's schema, and how its value is written.
func (r *reader) parameterValue(p *parameter, declared *openapi3.Parameter) error {
	source := p.source.Get("schema")
	if source == nil && !p.source.Has("content") { // Swagger 2.0 has the schema's keywords in the parameter
		source = p.source.Without("name", "in", "required", "description", "example", "examples")
	}
	media := ""
	if content := p.source.Get("content").Entries(); len(content) > 0 && source == nil {
		media, source = httpsyntax.Essence(content[0].Key), content[0].Value.Get("schema")
	}
	s, err := r.schemas.Shared(p.shared, "parameter", source)
	if err != nil {
		return err
	}
	if p.schema = r.schemas.ForInput(s); p.schema.Is(tree.Object) {
		if description := strings.TrimSpace(p.source.Get("description").Str()); description != "" {
			p.schema = p.schema.With("description", tree.NewString(description))
		}
		if p.source.Get("deprecated").IsTrue() {
			p.schema = p.schema.With("deprecated", tree.NewBool(true))
		}
	}
	types := r.schemas.Defs.Types(p.schema)
	if value := r.schemas.Defs.Flatten(p.schema).Get("default"); p.required && value != nil && !value.Is(tree.Null) && types.Has(schema.TypeOf(value)) {
		p.Default = value
	}

	switch {
	case httpsyntax.IsJSON(media):
		p.Style = model.StyleJSON
	case p.In == model.InQueryString:
	case p.In == inForm || r.swagger && slices.Contains([]model.Location{model.InPath, model.InQuery, model.InHeader}, p.In):
		p.Style, p.Explode = collectionFormat(p.source.Get("collectionFormat").Str())
		if items := p.source.Get("items"); items.Get("type").Str() == "array" {
			inner, _ := collectionFormat(items.Get("collectionFormat").Str())
			p.ItemStyle = cmp.Or(inner, model.StyleForm)
		}
	default:
		method, err := declared.SerializationMethod()
		if err != nil {
			return diag.Errorf(r.doc.Place(p.source.Get("in")), "a parameter cannot be in %q; use path, query, header or cookie", declared.In)
		}
		p.Style, p.Explode = r.style(p.source, p.In, method)
	}
	// How parts are joined means nothing for a scalar, so the manifest need not say.
	if !types.Has(schema.Array | schema.Object) {
		p.Explode = false
	}
	return nil
}

// collectionFormat reads Swagger 2.0's way to write a list, which is csv unless stated.
func collectionFormat(format string) (style model.Style, explode bool) {
	return map[string]model.Style{"ssv": model.StyleSpace, "tsv": model.StyleTab, "pipes": model.StylePipe}[format], format == "multi"
}

// style returns the model's form of a serialization; the usual style for the place is "".
func (r *reader) style(source *tree.Node, in model.Location, method *openapi3.SerializationMethod) (model.Style, bool) {
	style := model.Style(method.Style)
	allowed := map[model.Location][]model.Style{
		model.InPath:  {model.StyleLabel, model.StyleMatrix},
		model.InQuery: {model.StyleSpace, model.StylePipe, model.StyleTab, model.StyleDeep},
	}[in]
	switch {
	case slices.Contains(allowed, style):
		return style, method.Explode
	case style == model.StyleSimple && in == model.InQuery:
		return "", source.Get("explode").IsTrue()
	case style != model.StyleSimple && style != model.StyleForm && style != "cookie":
		r.doc.Warn(cmp.Or(source.Get("style"), source), "the style %q does not apply in a %s; the default is used", style, in)
	}
	return "", method.Explode
}
