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
	// byLooseName maps a name in lower case, and without the marks that some
	// vendors add as in {+name}, {name+} or {*name}, to the first such variable.
	byLooseName map[string]string
}

func newPathTemplate(key string) pathTemplate {
	path, query := httpsyntax.SplitPath(key)
	t := pathTemplate{
		query:       query,
		variables:   httpsyntax.Variables(path + query),
		inPath:      map[string]bool{},
		byLooseName: map[string]string{},
	}
	for _, variable := range slices.Backward(t.variables) {
		t.inPath[variable] = false
		t.byLooseName[strings.ToLower(strings.Trim(variable, "+* "))] = variable
	}
	for _, variable := range httpsyntax.Variables(path) {
		t.inPath[variable] = true
	}
	return t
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
			kept = append(kept, bound)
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
		kept = append(kept, &parameter{
			Param:    model.Param{Slot: model.Slot{Name: variable}, In: model.InPath},
			required: true,
			schema:   schema.OfType("string"),
		})
	}
	return kept
}
