package nested

import (
	"errors"
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// The reasons for which a change cannot be made.
var (
	// ErrRequired means that every value would need the property.
	ErrRequired = errors.New("it is required")
	// ErrMisfit means that no value could hold the fixed one.
	ErrMisfit = errors.New("the value does not fit")
	// ErrCondition means that a condition speaks of the property, and could not be checked without its value.
	ErrCondition = errors.New("a condition depends on it")
	// ErrTooLarge means that the path leads through too many definitions to write out.
	ErrTooLarge = errors.New("it is reached in too many ways")
)

// mostBytes bounds an edited schema. Unions that share their branches can double it at each step of a path.
const mostBytes = 16 << 20

// editor changes the schemas of the objects that hold the last step of a path.
type editor struct {
	defs *schema.Defs
	path []string
	// change is given each schema that applies to such an object: a part of an allOf, a branch, and the whole.
	change func(s *tree.Node) (*tree.Node, error)
	// removes is set if the change takes a property away, which may be all that tells two branches apart.
	removes bool
	// supplies is set if a value is added after validation, where no condition can see it.
	supplies bool

	done map[visit]outcome
	// dropped counts the branches of unions that the change has ruled out.
	dropped int
}

// visit is a definition, met after some steps of the path.
type visit struct {
	definition string
	depth      int
}

type outcome struct {
	schema *tree.Node
	err    error
}

// apply runs an editor on the input, which stays as it was if there is an error.
func (in *Input) apply(e *editor) error {
	e.defs = in.Defs
	e.done = map[visit]outcome{}
	root, err := e.edit(in.Root, 0)
	if err != nil {
		return err
	}
	if root.SizeUpTo(mostBytes) > mostBytes {
		return ErrTooLarge
	}
	in.Root = root
	return nil
}

// edit returns s, which stands after depth steps of the path, with the change made. If there is none, that is s itself.
func (e *editor) edit(s *tree.Node, depth int) (*tree.Node, error) {
	if !s.Is(tree.Object) {
		return s, nil
	}
	edited, err := mapOrFail(s, func(keyword string, value *tree.Node) (*tree.Node, error) {
		return e.editKeyword(keyword, value, depth)
	})
	if err != nil {
		return nil, err
	}
	if e.removes && edited.Get("oneOf") != s.Get("oneOf") {
		edited = withOneOfAsAnyOf(edited)
	}
	if depth == len(e.path)-1 {
		edited, err = e.change(edited)
	} else {
		edited, err = e.editMember(edited, depth)
	}
	if err != nil {
		return nil, err
	}
	return e.editRef(edited, depth)
}

// editKeyword edits the subschemas that stand at the same step of the path.
func (e *editor) editKeyword(keyword string, value *tree.Node, depth int) (*tree.Node, error) {
	editOne := func(_ string, sub *tree.Node) (*tree.Node, error) { return e.edit(sub, depth) }
	switch keyword {
	case "items", "unevaluatedItems", "contains":
		return e.edit(value, depth)
	case "allOf", "prefixItems":
		return mapOrFail(value, editOne)
	case "anyOf", "oneOf":
		return e.editBranches(value, depth)
	case "if", "then", "else", "not":
		return value, e.checkConditions(depth, value)
	case "dependentSchemas":
		return value, e.checkDependentSchemas(value, depth)
	}
	return value, nil
}

// editBranches drops the branches that the change rules out. It is an error if that leaves none.
func (e *editor) editBranches(branches *tree.Node, depth int) (*tree.Node, error) {
	var ruledOut error
	kept, err := mapOrFail(branches, func(_ string, branch *tree.Node) (*tree.Node, error) {
		edited, err := e.edit(branch, depth)
		if errors.Is(err, ErrRequired) || errors.Is(err, ErrMisfit) {
			ruledOut = err
			e.dropped++
			return nil, nil
		}
		return withTitleOfDefinition(edited, branch), err
	})
	if err != nil {
		return nil, err
	}
	if ruledOut != nil && len(schema.Branches(schema.AnyOf(kept.Items...))) == 0 {
		return nil, ruledOut
	}
	return kept, nil
}

// withTitleOfDefinition lets a branch that was written out keep its name, after which its variant in Go is called.
func withTitleOfDefinition(edited, branch *tree.Node) *tree.Node {
	name := schema.RefName(branch)
	if name == "" || !edited.Is(tree.Object) || edited.Has("$ref", "title") {
		return edited
	}
	return edited.With("title", tree.NewString(name))
}

func withOneOfAsAnyOf(s *tree.Node) *tree.Node {
	branches := s.Get("oneOf")
	if !s.Has("anyOf") {
		return s.With("oneOf", nil).Set("anyOf", branches)
	}
	parts := append(slices.Clone(s.Get("allOf").List()), schema.AnyOf(branches.Items...))
	return s.With("oneOf", nil).Set("allOf", tree.NewArray(parts...))
}

// checkConditions returns ErrCondition if a value is supplied at a place of which one of the schemas speaks.
func (e *editor) checkConditions(depth int, conditions ...*tree.Node) error {
	if !e.supplies {
		return nil
	}
	for _, condition := range conditions {
		if edited, err := e.edit(condition, depth); err != nil || edited != condition {
			return ErrCondition
		}
	}
	return nil
}

func (e *editor) checkDependentSchemas(byName *tree.Node, depth int) error {
	if e.supplies && byName.Has(e.path[depth]) {
		return ErrCondition
	}
	for _, m := range byName.Members {
		if err := e.checkConditions(depth, m.Value); err != nil {
			return err
		}
	}
	return nil
}

// editMember goes one step further. A key of a map becomes a property, so that the other keys keep their schema.
func (e *editor) editMember(s *tree.Node, depth int) (*tree.Node, error) {
	name := e.path[depth]
	member := ownMember(s, name)
	edited, err := e.edit(member, depth+1)
	if err != nil || edited == member {
		return s, err
	}
	return withProperty(s, name, edited), nil
}

// ownMember returns what a schema's own keywords say about a member, or nil.
func ownMember(s *tree.Node, name string) *tree.Node {
	property := s.At("properties", name)
	if property == nil && hasValueSchema(s) {
		return s.Get("additionalProperties")
	}
	return property
}

func withProperty(s *tree.Node, name string, property *tree.Node) *tree.Node {
	return s.With("properties", orAnything(s.Get("properties")).With(name, property))
}

// editRef writes out the definition that s refers to, if the change touches it.
func (e *editor) editRef(s *tree.Node, depth int) (*tree.Node, error) {
	name := schema.RefName(s)
	if name == "" {
		return s, nil
	}
	definition := e.defs.Get(name)
	at := visit{definition: name, depth: depth}
	result, known := e.done[at]
	if !known {
		// A list that holds itself meets its definition again at the same step, and there it stays a $ref.
		e.done[at] = outcome{schema: definition}
		result.schema, result.err = e.edit(definition, depth)
		e.done[at] = result
	}
	if result.err != nil || result.schema == definition {
		return s, result.err
	}
	return schema.Inline(s, result.schema), nil
}

// mapOrFail is [tree.Node.Map] for a change that can fail.
func mapOrFail(n *tree.Node, change func(key string, child *tree.Node) (*tree.Node, error)) (*tree.Node, error) {
	var err error
	changed := n.Map(func(key string, child *tree.Node) *tree.Node {
		if err == nil {
			child, err = change(key, child)
		}
		return child
	})
	return changed, err
}
