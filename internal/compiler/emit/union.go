package emit

import (
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// mostSharedVariants is how many variants a union may have and still be named after them, as StringOrInteger is.
const mostSharedVariants = 3

// branch is what is known of a variant before it has a type.
type branch struct {
	schema *tree.Node
	// types holds the JSON types that both the branch and its union allow.
	types schema.TypeSet
	// chooser says when the variant applies, and tag is the first value of the discriminator that picks it.
	chooser, tag string
	// isOnlyObject is set for an object in a union that has no other.
	isOnlyObject bool
	label        label
	// wantedLabel is the label's name before any number, and trait is set if it is named after that instead.
	wantedLabel string
	trait       trait
}

// unionType returns the type of a schema whose values take several shapes, or
// nil if one struct or slice holds them all.
func (t *typer) unionType(flat *tree.Node, types schema.TypeSet, at site) *goType {
	branches := t.branches(flat, types)
	if len(branches) < 2 {
		return nil
	}
	isDecidable := t.assignChoosers(branches)
	if types == schema.Object && t.needsOneStruct(flat, branches, isDecidable) {
		return nil
	}
	t.assignLabels(branches)

	place, description := at.home, flat
	shared, isShared := sharedHome(branches)
	if isShared && !at.isDef {
		if declared := t.decls[shared.key]; declared != nil {
			return &goType{decl: declared}
		}
		place, description = shared, nil
	}
	kind := rawDecl
	if isDecidable {
		kind = unionDecl
	}
	typ := t.declare(kind, place, description)
	at.remember(typ)
	if !isShared {
		t.labelByTraits(typ.decl, branches)
	}
	for _, b := range branches {
		// A variant takes no type from the config, since one union may stand for strings of several formats.
		variantType := t.typeOf(b.schema, typ.decl.variant(b)).plain()
		v := &variant{label: b.label.name, typ: variantType, chooser: b.chooser}
		typ.decl.variants = append(typ.decl.variants, v)
	}
	return typ
}

// branches returns those of a oneOf or anyOf, or else one for each JSON type that the schema allows.
func (t *typer) branches(flat *tree.Node, allowed schema.TypeSet) []*branch {
	var branches []*branch
	// A branch such as {required: [a]} only adds a condition to what stands beside the union.
	onlyConditions := allowed == schema.Array && flat.Has("items")
	for _, s := range schema.Branches(flat) {
		types := t.defs.Types(s)
		if types.Has(allowed) {
			branches = append(branches, &branch{schema: s, types: types & allowed})
			onlyConditions = onlyConditions || types == schema.AnyType
		}
	}
	if len(branches) > 1 && !onlyConditions {
		return branches
	}

	typeNames := allowed.Names()
	if len(typeNames) < 2 {
		return nil
	}
	branches = nil
	for _, name := range typeNames {
		s := flat.Without("description", "title").With("type", tree.NewString(name))
		branches = append(branches, &branch{schema: s, types: t.defs.Types(s) & allowed})
	}
	return branches
}

// assignChoosers reports whether every value picks one branch, by its JSON type and by a discriminator.
func (t *typer) assignChoosers(branches []*branch) (isDecidable bool) {
	var objects []*tree.Node
	for _, b := range branches {
		if b.types == schema.Object {
			objects = append(objects, b.schema)
		}
	}
	discriminator, valuesOfObjects := t.defs.Discriminator(objects)
	var claimed schema.TypeSet
	if discriminator != "" {
		claimed = schema.Object
	}

	isDecidable = true
	for _, b := range branches {
		if b.types == schema.Object && discriminator != "" {
			values := valuesOfObjects[0]
			valuesOfObjects = valuesOfObjects[1:]
			b.chooser = "case:" + url.Values{discriminator: values}.Encode()
			b.tag = values[0]
			continue
		}
		if claimed.Has(b.types) {
			isDecidable = false
		}
		claimed |= b.types
		b.chooser = "type:" + strings.Join(b.types.Names(), ",")
	}
	return isDecidable
}

// needsOneStruct reports whether a union of objects has properties that its variants could not hold.
func (t *typer) needsOneStruct(flat *tree.Node, branches []*branch, isDecidable bool) bool {
	// A second union or a condition can add properties that no one variant has.
	if flat.Has("allOf", "then", "else", "dependentSchemas") {
		return true
	}
	common := flat.Get("properties").Keys()
	if len(common) == 0 {
		return false
	}
	lacksCommon := func(b *branch) bool { return !hasAll(schema.Properties(t.defs.Flatten(b.schema)), common) }
	return !isDecidable || slices.ContainsFunc(branches, lacksCommon)
}

// sharedHome returns the home of a small union whose variants need no types of
// their own. Such a union is the same type wherever it stands.
func sharedHome(branches []*branch) (shared home, ok bool) {
	if len(branches) > mostSharedVariants {
		return home{}, false
	}
	var names, identities, tags []string
	for _, b := range branches {
		if b.label.identity == "" {
			return home{}, false
		}
		names = append(names, b.label.name)
		identities = append(identities, b.label.identity)
		tags = append(tags, b.tag)
	}
	// The key reads "|String|Integer", or with tags "|#Cat|#Dog|cat|dog".
	key := strings.TrimRight("|"+strings.Join(slices.Concat(identities, tags), "|"), "|")
	return newHome(key, sharedName(names)), true
}
