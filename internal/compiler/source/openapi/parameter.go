package openapi

import (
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

var parameterKeys = decodedKeys{
	texts: []string{"name", "in", "style"},
	flags: []string{"required", "explode", "allowReserved"},
}

// parameter is a declared parameter. Operations share it, so it must not change once it is read.
type parameter struct {
	// Param has the name on the wire. Its Arg is empty, unless the argument should be called otherwise.
	model.Param
	source *tree.Node
	// shared is the name of the component that it is, or "".
	shared   string
	required bool
	// schema is nil for a body parameter, whose schema is read with the body.
	schema *tree.Node
}

// callerMustGive reports whether the parameter is required and has no default to send in its place.
func (p *parameter) callerMustGive() bool { return p.required && p.Default == nil }

func (p *parameter) isInBody() bool { return p.In == inBody }
func (p *parameter) isInForm() bool { return p.In == inForm }

// parameterKey is the same for two declarations of one parameter.
type parameterKey struct {
	in   model.Location
	name string
}

func keyOf(in model.Location, name string) parameterKey {
	switch in {
	case inBody: // There is only one, whatever it is called.
		return parameterKey{in: in}
	case model.InHeader:
		return parameterKey{in: in, name: strings.ToLower(name)}
	}
	return parameterKey{in: in, name: name}
}

// declaredParameters returns the path's parameters and the operation's, which replace them.
func (r *reader) declaredParameters(op *operation) ([]*parameter, error) {
	var all []*parameter
	positions := map[parameterKey]int{}
	for _, holder := range []*tree.Node{op.item, op.node} {
		sources, err := r.parameterList(holder)
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			p, err := r.parameter(source)
			if err != nil {
				return nil, err
			}
			key := keyOf(p.In, p.Name)
			if i, replaces := positions[key]; replaces {
				all[i] = p
				continue
			}
			positions[key] = len(all)
			all = append(all, p)
		}
	}
	return all, nil
}

func (r *reader) parameterList(holder *tree.Node) ([]*tree.Node, error) {
	list, err := r.doc.Deref(holder.Get("parameters"))
	if err != nil {
		return nil, err
	}
	// Null and {} pass for an empty list, since nothing is lost with them.
	if list.IsScalar() || len(list.Entries()) > 0 {
		return nil, diag.Errorf(r.doc.Place(list), "parameters must be a list, not %s", list.Kind.Phrase())
	}
	return list.List(), nil
}

// callersParameters returns the parameters that are the caller's to give.
func (r *reader) callersParameters(op *operation, declared []*parameter) []*parameter {
	credentials := r.credentialKeys(op)
	var kept []*parameter
	for _, p := range declared {
		switch {
		case p.isReservedHeader() || credentials[keyOf(p.In, p.Name)]:
		case !p.hasUsableName():
			r.doc.Warn(p.source, "no %s parameter can be called %q; it is dropped", p.In, p.Name)
		default:
			kept = append(kept, p)
		}
	}
	return kept
}

// isReservedHeader reports whether the runtime or net/http sets the header itself.
func (p *parameter) isReservedHeader() bool {
	if p.In != model.InHeader {
		return false
	}
	switch strings.ToLower(p.Name) {
	case "accept", "content-type", "authorization", "content-length", "transfer-encoding", "host":
		return true
	}
	return false
}

func (p *parameter) hasUsableName() bool {
	switch p.In {
	case inBody, model.InQueryString: // Their names are not sent.
		return true
	case model.InHeader:
		return httpsyntax.ValidHeaderName(p.Name)
	}
	return p.Name != ""
}

func (r *reader) parameter(reference *tree.Node) (*parameter, error) {
	source, err := r.doc.Deref(reference)
	if err != nil {
		return nil, err
	}
	if p := r.parameters[source]; p != nil {
		return p, nil
	}
	p, err := r.readParameter(source, sharedName(reference))
	if err != nil {
		return nil, err
	}
	r.parameters[source] = p
	return p, nil
}

func (r *reader) readParameter(source *tree.Node, shared string) (*parameter, error) {
	lacksName := !source.Has("name") && source.Get("in").Str() != string(inBody)
	if lacksName || !source.Has("in") {
		return nil, diag.Errorf(r.doc.Place(source), "a parameter needs both name and in; add what is missing")
	}
	var declared openapi3.Parameter
	if err := r.decode(source, &declared, parameterKeys); err != nil {
		return nil, err
	}
	declared.In = strings.ToLower(declared.In)
	p := &parameter{
		Param: model.Param{
			Slot: model.Slot{
				Name:          declared.Name,
				AllowReserved: declared.AllowReserved || declared.Style == string(styleCookie),
			},
			In: model.Location(declared.In),
		},
		source:   source,
		shared:   shared,
		required: declared.Required || declared.In == openapi3.ParameterInPath,
	}
	if p.isInBody() {
		return p, nil
	}
	schemaSource, media := valueOf(source)
	if err := r.readParameterSchema(p, schemaSource); err != nil {
		return nil, err
	}
	if err := r.readParameterStyle(p, &declared, media); err != nil {
		return nil, err
	}
	switch p.In {
	case model.InPath:
		r.readSlashes(p)
	case model.InQuery:
		p.AllowReserved = p.AllowReserved || source.Get(skipEncoding).IsTrue()
	}
	return p, nil
}

// valueOf returns the source schema of a parameter's value, and its media type if it has one.
func valueOf(parameter *tree.Node) (source *tree.Node, media string) {
	if source := parameter.Get("schema"); source != nil {
		return source, ""
	}
	if !parameter.Has("content") {
		// Swagger 2.0 has the schema's keywords in the parameter.
		return parameter.Without("name", "in", "required", "description", "example", "examples"), ""
	}
	content := parameter.Get("content").Members
	if len(content) == 0 {
		return nil, ""
	}
	return content[0].Value.Get("schema"), httpsyntax.Essence(content[0].Key)
}

func (r *reader) readParameterSchema(p *parameter, source *tree.Node) error {
	s, err := r.schemas.Shared(p.shared, "parameter", source)
	if err != nil {
		return err
	}
	p.schema = withWordsOf(p.source, r.schemas.ForInput(s))
	// The upstream applies the default of an optional parameter itself, but a required one must be sent.
	if p.required {
		p.Default = r.usableDefault(p.schema)
	}
	return nil
}

// withWordsOf returns a parameter's schema with the parameter's description and deprecation.
func withWordsOf(parameter, s *tree.Node) *tree.Node {
	if !s.Is(tree.Object) {
		return s
	}
	if description := descriptionOf(parameter); description != "" {
		s = s.With("description", tree.NewString(description))
	}
	if parameter.Get("deprecated").IsTrue() {
		s = s.With("deprecated", tree.NewBool(true))
	}
	return s
}

// withDescription leaves a schema of true or false as it is.
func withDescription(s *tree.Node, description string) *tree.Node {
	if !s.Is(tree.Object) {
		return s
	}
	return s.With("description", tree.NewString(description))
}

// usableDefault returns a schema's default if that can be sent, or nil.
func (r *reader) usableDefault(s *tree.Node) *tree.Node {
	value := r.defs.Flatten(s).Get("default")
	if value == nil || !r.typesBesidesNull(s).Has(schema.TypeOf(value)) {
		return nil
	}
	return value
}
