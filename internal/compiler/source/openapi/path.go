package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// pathTemplate is the variables of a path key, which may have a query written into it, as in /a/{id}?q={term}.
type pathTemplate struct {
	query     string
	variables []string
	// inPath has every variable, and is true for those that stand before the query.
	inPath map[string]bool
	// byLooseName maps a name in lower case, and without the marks that some vendors
	// add as in {+name}, {name+}, {*name} or {name=a/*}, to the first such variable.
	byLooseName map[string]string
	// quoted has the variables that stand between apostrophes.
	quoted map[string]bool
}

func newPathTemplate(key string) pathTemplate {
	path, query := httpsyntax.SplitPath(key)
	t := pathTemplate{
		query:       query,
		variables:   httpsyntax.Variables(path + query),
		inPath:      map[string]bool{},
		byLooseName: map[string]string{},
		quoted:      quotedVariables(path + "/" + query),
	}
	for _, variable := range slices.Backward(t.variables) {
		t.inPath[variable] = false
		name, _, _ := strings.Cut(variable, "=")
		t.byLooseName[strings.ToLower(strings.Trim(name, "+* "))] = variable
	}
	for _, variable := range httpsyntax.Variables(path) {
		t.inPath[variable] = true
	}
	return t
}

// quotedVariables finds the variables in OData's strings, such as name in /People('{name}').
func quotedVariables(template string) map[string]bool {
	template = strings.ReplaceAll(template, "%27", "'")
	if !strings.Contains(template, "'") {
		return nil
	}
	quoted := map[string]bool{}
	for segment := range strings.SplitSeq(template, "/") {
		pieces := strings.Split(segment, "'")
		// Every other piece is inside quotes, unless it is the last and so was never closed.
		for i := 1; i < len(pieces)-1; i += 2 {
			for _, variable := range httpsyntax.Variables(pieces[i]) {
				quoted[variable] = true
			}
		}
	}
	return quoted
}

// bind returns a path parameter under the name of the variable that it fills, or nil if there is none.
func (t pathTemplate) bind(p *parameter) *parameter {
	if _, exact := t.inPath[p.Name]; exact {
		return p
	}
	variable, found := t.byLooseName[strings.ToLower(p.Name)]
	if !found {
		return nil
	}
	renamed := *p
	renamed.Arg = p.Name
	renamed.Name = variable
	return &renamed
}

// filledBy returns the variables that have a parameter. The query parameter q fills {term} in ?q={term}.
func (t pathTemplate) filledBy(parameters []*parameter) map[string]bool {
	variablesOf := map[string][]string{}
	for pair := range strings.SplitSeq(t.query, "&") {
		name, value, _ := strings.Cut(pair, "={")
		variable, _, closed := strings.Cut(value, "}")
		if closed && !t.inPath[variable] {
			variablesOf[name] = append(variablesOf[name], variable)
		}
	}
	filled := map[string]bool{}
	for _, p := range parameters {
		switch p.In {
		case model.InPath:
			filled[p.Name] = true
		case model.InQuery:
			for _, variable := range variablesOf[p.Name] {
				filled[variable] = true
			}
		}
	}
	return filled
}

// fitToPath makes an operation's parameters agree with its path: each path
// parameter has a variable, and each variable has a parameter.
func (r *reader) fitToPath(op *operation, declared []*parameter) []*parameter {
	template := newPathTemplate(op.path)
	var kept []*parameter
	for _, p := range declared {
		if p.In != model.InPath {
			kept = append(kept, p)
		} else if bound := template.bind(p); bound != nil {
			kept = append(kept, r.inTemplate(bound, template))
		} else {
			r.doc.Warn(p.source, "the path %s has no {%s}; the parameter is dropped", op.path, p.Name)
		}
	}
	filled := template.filledBy(kept)
	for _, variable := range template.variables {
		if filled[variable] {
			continue
		}
		filled[variable] = true
		r.doc.Warn(op.node, "{%s} in %s is not declared; it is taken as a required string", variable, op.path)
		undeclared := &parameter{
			Param:    model.Param{Slot: model.Slot{Name: variable}, In: model.InPath},
			required: true,
			schema:   schema.OfType("string"),
		}
		kept = append(kept, r.inTemplate(undeclared, template))
	}
	return kept
}

// inTemplate returns a path parameter with what its variable adds to the way it is written.
func (r *reader) inTemplate(p *parameter, template pathTemplate) *parameter {
	hasMarks := strings.ContainsAny(p.Name, "+*=:")
	if !hasMarks && !template.quoted[p.Name] {
		return p
	}
	fitted := *p
	fitted.Quoted = template.quoted[p.Name]
	fitted.AllowSlash = p.AllowSlash || spansSegments(p.Name)
	_, form, _ := strings.Cut(p.Name, "=")
	if strings.Contains(form, "/") {
		fitted.Segments = form
		note := descriptionWith(r.defs.Flatten(p.schema), "It has the form "+form+".")
		fitted.schema = withDescription(p.schema, note)
	}
	return &fitted
}
