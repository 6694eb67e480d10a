package validate

import (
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
	// flat is nil unless the schema is simple enough for it.
	flat *flatObject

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
	unions := dispatcher{defs: defs}
	document := schema.Rewrite(defs.Attach(root), func(s *tree.Node) *tree.Node {
		branches = branches || appliesSeveral(s)
		// The library would spend time on annotations that it never reads.
		s = s.Without("description", "title", "examples", "default", schema.OtherwiseHint)
		return unions.rewrite(withTolerated(s))
	})
	document = unions.withShared(document)
	v, err := newValidator(source{url: rootURL, documents: alone(document), matchTimeout: matchTimeout})
	if err != nil {
		return nil, err
	}
	v.flat = flatObjectOf(document)
	if branches && document.Has("$defs") {
		v.branching = schema.DefsOf(document)
	}
	return v, nil
}

// withTolerated lets a closed object have the properties under its [schema.ToleratedHint].
func withTolerated(s *tree.Node) *tree.Node {
	var tolerated []tree.Member
	for _, name := range s.Get(schema.ToleratedHint).List() {
		tolerated = append(tolerated, tree.Member{Key: name.Text, Value: tree.NewBool(true)})
	}
	return schema.WithProperties(s, tolerated)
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
