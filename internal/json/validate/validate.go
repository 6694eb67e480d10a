// Package validate checks values against schemas, and words each fault so that
// a model can repair its call.
package validate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/json/regex"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Fault is one thing wrong with a value.
type Fault struct {
	// Path is a JSON pointer into the value.
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Public returns faults as toolc.Fault, which this package cannot import.
func Public[F ~struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}](faults []Fault) []F {
	var out []F
	for _, fault := range faults {
		out = append(out, F(fault))
	}
	return out
}

// Sort puts faults in their fixed order and drops repeats.
func Sort(faults []Fault) []Fault {
	slices.SortFunc(faults, func(a, b Fault) int {
		return cmp.Or(comparePaths(a.Path, b.Path), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(faults)
}

// comparePaths orders pointers step by step, with /2 before /10.
func comparePaths(a, b string) int {
	return slices.CompareFunc(tree.Steps(a), tree.Steps(b), func(x, y string) int {
		if tree.IsNumber(x) && tree.IsNumber(y) && len(x) != len(y) {
			return len(x) - len(y)
		}
		return cmp.Compare(x, y)
	})
}

// Validator checks values against one schema. It is safe for concurrent use.
type Validator struct {
	compiled *jsonschema.Schema
	// documents holds what was compiled, by URL, to explain faults from.
	documents map[string]*tree.Node
	// branching holds the definitions if checking a value can take more steps than it has parts.
	branching *schema.Defs
}

const toolURL = "urn:toolc:schema"

// Compile prepares a schema of a catalog. matchTimeout limits one match of a
// pattern; zero is the default.
func Compile(defs *schema.Defs, root *tree.Node, matchTimeout time.Duration) (*Validator, error) {
	attached := defs.Attach(root)
	branching := false
	attached = schema.Rewrite(attached, func(s *tree.Node) *tree.Node {
		branching = branching || s.Has("anyOf", "oneOf", "allOf", "if", "not", "contains", "dependentSchemas", "patternProperties") ||
			s.Has("$ref") && !schema.OnlyAnnotates(s, "$ref")
		return dispatch(defs, s.Without("description", "title", "examples", "default"))
	})
	v, err := compile(toolURL, map[string]*tree.Node{toolURL: attached}, false, matchTimeout)
	if err == nil && branching && attached.Has("$defs") {
		v.branching = schema.DefsOf(attached)
	}
	return v, err
}

// Once checks one value. It compiles only the definitions that the value
// reaches, which in a large API are a small part of those its schema does.
func Once(defs *schema.Defs, root, value *tree.Node) ([]Fault, error) {
	reached := map[string]bool{}
	if !affordable(func(name string) *tree.Node { reached[name] = true; return defs.Get(name) }, root, value) {
		reached = nil
	}
	v, err := Compile(schema.NewDefs(func(name string) *tree.Node {
		if def := defs.Get(name); reached == nil || reached[name] || len(defs.RefsOf(name)) == 0 {
			return def
		}
		return tree.NewObject()
	}), root, 0)
	if err != nil {
		return nil, err
	}
	return v.Check(value), nil
}

// MustCompileDocuments prepares the schema at url, which may refer to the other
// documents. It is for schemas of our own, and checks formats too.
func MustCompileDocuments(url string, documents map[string]*tree.Node) *Validator {
	v, err := compile(url, documents, true, 0)
	if err != nil {
		panic(err)
	}
	return v
}

// CompileForeign prepares a schema that stands alone and may not be in normal form.
func CompileForeign(document *tree.Node) (*Validator, error) {
	v, err := compile(toolURL, map[string]*tree.Node{toolURL: document}, false, 0)
	if err == nil {
		v.branching = schema.DefsOf(document)
	}
	return v, err
}

func compile(url string, documents map[string]*tree.Node, formats bool, matchTimeout time.Duration) (*Validator, error) {
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default one reads files
	compiler.UseRegexpEngine(func(source string) (jsonschema.Regexp, error) {
		p, err := regex.Compile(source, cmp.Or(matchTimeout, regex.DefaultTimeout))
		return pattern{p}, err
	})
	if formats {
		compiler.AssertFormat()
	}
	for at, document := range documents {
		if err := compiler.AddResource(at, document.Any()); err != nil {
			return nil, err
		}
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return nil, err
	}
	return &Validator{compiled: compiled, documents: documents}, nil
}

// dispatch turns a union that one property decides into a test of that property
// and the branch it names. The values that pass are the same, but faults are
// those of the meant branch, and nested unions cost no more than their size.
func dispatch(defs *schema.Defs, s *tree.Node) *tree.Node {
	for _, keyword := range []string{"oneOf", "anyOf"} {
		branches := s.Get(keyword).List()
		key, values := defs.Discriminator(branches)
		if key == "" || slices.ContainsFunc(branches, func(branch *tree.Node) bool {
			return defs.Types(branch) != schema.Object || !schema.Requires(defs.Flatten(branch), key)
		}) {
			continue
		}
		choosing := func(values []string) *tree.Node {
			return schema.OfType("object").Add("required", tree.NewStrings([]string{key})).
				Add("properties", tree.NewObject().Add(key, tree.NewObject().Add("enum", tree.NewStrings(values))))
		}
		parts := append(slices.Clone(s.Get("allOf").List()), choosing(slices.Concat(values...)))
		for i, branch := range branches {
			parts = append(parts, tree.NewObject().Add("if", choosing(values[i])).Add("then", branch))
		}
		s = s.Without(keyword).Set("allOf", tree.NewArray(parts...))
	}
	return s
}

type pattern struct{ *regex.Pattern }

// slowMatch unwinds a validation whose pattern ran out of time. The library has
// no other way to stop, and a thousand such strings would each take the full limit.
type slowMatch struct {
	pattern, text string
	err           error
}

func (p pattern) MatchString(text string) bool {
	matched, err := p.Match(text)
	if err != nil {
		panic(slowMatch{p.String(), text, err})
	}
	return matched
}

// Check returns every fault of the value, in a fixed order.
func (v *Validator) Check(value *tree.Node) (faults []Fault) {
	if faults = AbsurdNumbers(value); faults != nil {
		return faults
	}
	if v.branching != nil && !affordable(v.branching.Get, v.documents[toolURL], value) {
		return []Fault{{"", "nests the schema's alternatives too deeply to be checked; send a shallower value"}}
	}
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case slowMatch:
			fault := Fault{"", fmt.Sprintf("could not be checked against the pattern %s: %v; send a shorter or simpler value", stop.pattern, stop.err)}
			value.Walk(func(steps []string, n *tree.Node) {
				if fault.Path == "" && n.Is(tree.String) && n.Text == stop.text {
					fault.Path = tree.Pointer(steps...)
				}
			})
			faults = []Fault{fault}
		default:
			panic(stop)
		}
	}()
	if failure, ok := errors.AsType[*jsonschema.ValidationError](v.compiled.Validate(value.Any())); ok {
		return Sort(explainer{v.documents, value}.explain(failure))
	}
	return nil
}

// AbsurdNumbers finds the numbers, such as 1e9999999, that would take exact arithmetic too long.
func AbsurdNumbers(value *tree.Node) []Fault {
	absurd := func(n *tree.Node) bool { return n.Is(tree.Number) && !tree.Reasonable(n.Text) }
	if !value.Holds(absurd) {
		return nil
	}
	var faults []Fault
	value.Walk(func(steps []string, n *tree.Node) {
		if absurd(n) {
			faults = append(faults, Fault{tree.Pointer(steps...), "is out of range: a number may have 1000 digits and an exponent from -400 to 400"})
		}
	})
	return faults
}
