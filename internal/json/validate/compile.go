package validate

import (
	"slices"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// rootURL is what the library calls a schema that has no URL of its own.
const rootURL = "urn:toolc:schema"

// Validator checks values against one schema. It is safe for concurrent use.
type Validator struct {
	source
	// branching holds the definitions if a check can take far more steps than the value has parts.
	branching *schema.Defs

	// mu guards idle, which holds the compiled copies that no check is using. See [checker].
	// A channel would tie the Validator to the testing/synctest bubble in which it was first used.
	mu   sync.Mutex
	idle []*checker
	// compiling is held while a further copy is made.
	compiling sync.Mutex
	// patterns maps a pattern's source to its *regex.Pattern, which all the copies share.
	patterns sync.Map
}

// source is what a Validator compiles.
type source struct {
	url string
	// documents holds the schema at url and those it refers to, by URL.
	documents    map[string]*tree.Node
	checkFormats bool
	matchTimeout time.Duration
}

// Compile prepares a schema of a catalog. matchTimeout limits one match of a
// pattern, and zero stands for the default.
func Compile(defs *schema.Defs, root *tree.Node, matchTimeout time.Duration) (*Validator, error) {
	branches := false
	document := schema.Rewrite(defs.Attach(root), func(s *tree.Node) *tree.Node {
		branches = branches || appliesSeveral(s)
		// The library would spend time on annotations that it never reads.
		s = s.Without("description", "title", "examples", "default")
		return dispatchUnions(defs, s)
	})
	v, err := newValidator(source{url: rootURL, documents: alone(document), matchTimeout: matchTimeout})
	if err != nil {
		return nil, err
	}
	if branches && document.Has("$defs") {
		v.branching = schema.DefsOf(document)
	}
	return v, nil
}

// appliesSeveral reports whether a schema can check one value against more than one subschema.
func appliesSeveral(s *tree.Node) bool {
	if s.Has("anyOf", "oneOf", "allOf", "if", "not", "contains", "dependentSchemas", "patternProperties") {
		return true
	}
	return s.Has("$ref") && !schema.OnlyAnnotates(s, "$ref")
}

// Once checks one value. It compiles only the definitions that the value
// reaches, which in a large API are a small part of those that its schema does.
func Once(defs *schema.Defs, root, value *tree.Node) ([]Fault, error) {
	v, err := Compile(reachedBy(defs, root, value), root, 0)
	if err != nil {
		return nil, err
	}
	return v.Check(value), nil
}

// reachedBy returns the definitions with an empty schema in place of each that
// leads to others and plays no part in checking the value.
func reachedBy(defs *schema.Defs, root, value *tree.Node) *schema.Defs {
	reached := map[string]bool{}
	rehearsal := newRehearsal(value, unwatched(), func(name string) *tree.Node {
		reached[name] = true
		return defs.Get(name)
	})
	if !rehearsal.finishes(root, value) {
		return defs
	}
	return schema.NewDefs(func(name string) *tree.Node {
		if reached[name] || len(defs.RefsOf(name)) == 0 {
			return defs.Get(name)
		}
		return tree.NewObject()
	})
}

// MustCompileDocuments prepares the schema at url, which may refer to the other
// documents. It is for schemas of toolc's own, and checks formats too.
func MustCompileDocuments(url string, documents map[string]*tree.Node) *Validator {
	v, err := newValidator(source{url: url, documents: documents, checkFormats: true})
	if err != nil {
		panic(err)
	}
	return v
}

// CompileForeign prepares a schema that stands alone and may not be in normal form.
func CompileForeign(document *tree.Node) (*Validator, error) {
	v, err := newValidator(source{url: rootURL, documents: alone(document)})
	if err != nil {
		return nil, err
	}
	v.branching = schema.DefsOf(document)
	return v, nil
}

func alone(document *tree.Node) map[string]*tree.Node {
	return map[string]*tree.Node{rootURL: document}
}

func newValidator(from source) (*Validator, error) {
	v := &Validator{source: from}
	first, err := v.newChecker()
	if err != nil {
		return nil, err
	}
	v.giveBack(first)
	return v, nil
}

// dispatchUnions rewrites a union that one property decides as a test of that
// property and a condition for each branch. The same values pass, but the
// faults are those of the branch that was meant, and nested unions cost no more than their size.
func dispatchUnions(defs *schema.Defs, s *tree.Node) *tree.Node {
	for _, keyword := range []string{"oneOf", "anyOf"} {
		branches := s.Get(keyword).List()
		key, tags := defs.Discriminator(branches)
		if key == "" || !allRequire(defs, branches, key) {
			continue
		}
		parts := slices.Clone(s.Get("allOf").List())
		parts = append(parts, tagged(key, slices.Concat(tags...)))
		for i, branch := range branches {
			parts = append(parts, tree.NewObject().Add("if", tagged(key, tags[i])).Add("then", branch))
		}
		s = s.Without(keyword).Set("allOf", tree.NewArray(parts...))
	}
	return s
}

// allRequire reports whether every branch is an object that must have the property.
func allRequire(defs *schema.Defs, branches []*tree.Node, key string) bool {
	for _, branch := range branches {
		if defs.Types(branch) != schema.Object || !schema.Requires(defs.Flatten(branch), key) {
			return false
		}
	}
	return true
}

// tagged returns the schema of the objects whose property key has one of the tags.
func tagged(key string, tags []string) *tree.Node {
	property := tree.NewObject().Add("enum", tree.NewStrings(tags))
	return schema.OfType("object").
		Add("required", tree.NewStrings([]string{key})).
		Add("properties", tree.NewObject().Add(key, property))
}
