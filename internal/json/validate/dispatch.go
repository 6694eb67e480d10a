package validate

import (
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// A dispatcher rewrites each union that one property decides as a condition for
// each branch. The same values pass, but the faults are those of the branch
// that was meant, and nested unions cost no more than their size.
type dispatcher struct {
	defs *schema.Defs
	// shared holds new definitions for the branches that several conditions
	// use. Writing them out at each would double the schema at every level.
	shared []tree.Member
}

func (d *dispatcher) rewrite(s *tree.Node) *tree.Node {
	for _, keyword := range []string{"oneOf", "anyOf"} {
		union, isTagged := d.taggedUnion(s, s.Get(keyword).List())
		// A fault of a oneOf numbers its branches, so they cannot be regrouped.
		if !isTagged || keyword == "oneOf" && !union.needsANamedTag() {
			continue
		}
		parts := slices.Concat(s.Get("allOf").List(), d.conditions(union))
		s = s.Without(keyword).Set("allOf", tree.NewArray(parts...))
	}
	return s
}

// withShared returns the rewritten document with the definitions that rewriting made.
func (d *dispatcher) withShared(document *tree.Node) *tree.Node {
	if d.shared == nil {
		return document
	}
	defs := tree.NewObject()
	defs.Members = slices.Concat(document.Get("$defs").Entries(), d.shared)
	return document.With("$defs", defs)
}

// taggedUnion is a union in which each value of the property key names at most one branch.
type taggedUnion struct {
	key      string
	branches []taggedBranch
}

type taggedBranch struct {
	schema *tree.Node
	tags   []string
	// takesNoTag is set if a value may fit without the property, and takesOtherTags if it may with one that names none.
	takesNoTag, takesOtherTags bool
}

func (b taggedBranch) needsANamedTag() bool { return !b.takesNoTag && !b.takesOtherTags }

func (u taggedUnion) needsANamedTag() bool {
	return !slices.ContainsFunc(u.branches, func(b taggedBranch) bool { return !b.needsANamedTag() })
}

// taggedUnion reads the branches of a union in s, and reports whether a tag decides among them.
func (d *dispatcher) taggedUnion(s *tree.Node, branches []*tree.Node) (taggedUnion, bool) {
	key, tags := d.tagsBeforeCatchAll(branches)
	if key == "" {
		key, tags = d.defs.Discriminator(branches)
	}
	if key == "" {
		return taggedUnion{}, false
	}
	union := taggedUnion{key: key}
	for i, branch := range branches {
		flat := d.defs.Flatten(branch)
		isRequired := schema.Requires(flat, key) || schema.Requires(s, key)
		tagTypes := d.defs.Types(flat.At("properties", key))
		isCatchAll := tags[i] == nil
		union.branches = append(union.branches, taggedBranch{
			schema:         branch,
			tags:           tags[i],
			takesNoTag:     !isRequired || d.mayBeNoObject(branch),
			takesOtherTags: isCatchAll && tagTypes != 0 || tagTypes.Has(schema.Null),
		})
	}
	return union, true
}

func (d *dispatcher) mayBeNoObject(s *tree.Node) bool { return d.defs.Types(s) != schema.Object }

// tagsBeforeCatchAll is [schema.Defs.Discriminator] for a union whose last branch
// refuses the tags of all the others, and has none of its own.
func (d *dispatcher) tagsBeforeCatchAll(branches []*tree.Node) (key string, tags [][]string) {
	if len(branches) < 2 {
		return "", nil
	}
	last := len(branches) - 1
	properties := branches[last].Get("properties").Entries()
	if len(properties) != 1 {
		return "", nil
	}
	tag := properties[0]
	if !tag.Value.IsFalse() && !tag.Value.Has("not") {
		return "", nil
	}
	tags = d.defs.ValuesOf(branches[:last], tag.Key)
	refused := schema.SetOf(refusedValues(tag.Value))
	isTaken := func(value string) bool { return !tag.Value.IsFalse() && !refused.Has(tree.NewString(value)) }
	if tags == nil || slices.ContainsFunc(slices.Concat(tags...), isTaken) {
		return "", nil
	}
	return tag.Key, append(tags, nil)
}

// refusedValues returns the values that a schema refuses by {"not": {"enum": […]}}.
func refusedValues(s *tree.Node) []*tree.Node {
	if not := s.Get("not"); len(not.Entries()) == 1 {
		return not.Get("enum").List()
	}
	return nil
}

// conditions returns schemas that together take the same values as the union.
func (d *dispatcher) conditions(u taggedUnion) []*tree.Node {
	var conditions, withNoTag, withOtherTags []*tree.Node
	var named []string
	for _, b := range u.branches {
		branch := b.schema
		if !b.needsANamedTag() {
			branch = d.share(branch)
		}
		if b.tags != nil {
			named = append(named, b.tags...)
			conditions = append(conditions, when(withTag(u.key, enumOf(b.tags)), branch))
		}
		if b.takesNoTag {
			withNoTag = append(withNoTag, branch)
		}
		if b.takesOtherTags {
			withOtherTags = append(withOtherTags, branch)
		}
	}

	hasNamedTag := withTag(u.key, enumOf(named))
	if u.needsANamedTag() {
		return append(conditions, hasNamedTag)
	}
	// No value passes hasNamedTag under these conditions. It is there for its fault, which lists the tags.
	hasNoTag := tree.NewObject().Add("properties", tree.NewObject().Add(u.key, tree.NewBool(false)))
	hasOtherTag := withTag(u.key, tree.NewObject().Add("not", enumOf(named)))
	return append(conditions,
		when(hasNoTag, schema.AnyOf(append(withNoTag, hasNamedTag)...)),
		when(hasOtherTag, schema.AnyOf(append(withOtherTags, hasNamedTag)...)))
}

func (d *dispatcher) share(branch *tree.Node) *tree.Node {
	if len(branch.Members) == 1 && branch.Has("$ref") {
		return branch
	}
	// No definition of a catalog has a colon in its name.
	name := "branch:" + strconv.Itoa(len(d.shared))
	d.shared = append(d.shared, tree.Member{Key: name, Value: branch})
	return schema.Ref(name)
}

func when(condition, consequence *tree.Node) *tree.Node {
	return tree.NewObject().Add("if", condition).Add("then", consequence)
}

func enumOf(values []string) *tree.Node { return tree.NewObject().Add("enum", tree.NewStrings(values)) }

// withTag returns the schema of the objects that have the property key, and a value of it that fits.
func withTag(key string, fits *tree.Node) *tree.Node {
	return schema.OfType("object").
		Add("required", tree.NewStrings([]string{key})).
		Add("properties", tree.NewObject().Add(key, fits))
}
