package emit

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// union returns the type of a schema whose values take several shapes, or nil if one struct or slice holds them all.
func (t *typer) union(flat *tree.Node, types schema.TypeSet, at home, named bool, remember func(*goType)) *goType {
	branches := t.variants(flat, types)
	// A second union or a condition can add properties that no one variant has.
	if len(branches) < 2 || types == schema.Object && flat.Has("allOf", "then", "else", "dependentSchemas") {
		return nil
	}
	choosers, tags := t.choosers(branches, types)
	if own := flat.Get("properties").Keys(); own != nil && types == schema.Object && (choosers == nil || slices.ContainsFunc(branches, func(branch *tree.Node) bool {
		inherited := t.defs.Flatten(branch).Get("properties")
		return slices.ContainsFunc(own, func(name string) bool { return !inherited.Has(name) })
	})) {
		return nil
	}
	labels, taken := make([]string, len(branches)), map[string]bool{"Unknown": true, "MarshalJSON": true, "UnmarshalJSON": true}
	alone := len(slices.DeleteFunc(slices.Clone(branches), func(branch *tree.Node) bool { return !t.defs.Types(branch).Has(schema.Object) })) == 1
	var signature []string
	for i, branch := range branches {
		label, whole := t.label(branch, tags[i], types)
		if alone && whole == "" && t.defs.Types(branch) == schema.Object {
			label = "Object"
		}
		if labels[i] = naming.Claim(label, taken); whole != "" {
			signature = append(signature, whole)
		}
	}
	// A small union of types that have names of their own is the same type wherever it stands.
	if !named && len(signature) == len(branches) && len(branches) <= 3 {
		at = newHome(strings.TrimRight("|"+strings.Join(slices.Concat(signature, tags), "|"), "|"), strings.Join(labels, "Or"), "")
		flat = nil
		if shared := t.decls[at.key]; shared != nil {
			return &goType{decl: shared}
		}
	}
	typ := t.declare(unionDecl, at, flat)
	if remember(typ); choosers == nil {
		typ.decl.kind, choosers = rawDecl, make([]string, len(branches))
	}
	for i, branch := range branches {
		variant := t.typeOf(branch, typ.decl.variant(labels[i], alone && t.defs.Types(branch) == schema.Object))
		typ.decl.members = append(typ.decl.members, &member{key: labels[i], wanted: labels[i], name: labels[i], typ: variant, chooser: choosers[i]})
	}
	return typ
}

// variants returns a union's branches, or one for each type that the schema lists.
func (t *typer) variants(flat *tree.Node, types schema.TypeSet) []*tree.Node {
	branches := slices.DeleteFunc(slices.Clone(schema.Branches(flat)), func(branch *tree.Node) bool { return !t.defs.Types(branch).Has(types) })
	shapeless := slices.ContainsFunc(branches, func(branch *tree.Node) bool { return t.defs.Types(branch) == schema.AnyType })
	names := types.Names()
	switch {
	case len(branches) > 1 && !shapeless && (types != schema.Array || !flat.Has("items")):
		return branches
	case len(names) < 2:
		return nil
	}
	branches = nil
	for _, name := range names {
		branches = append(branches, flat.Without("description", "title").With("type", tree.NewString(name)))
	}
	return branches
}

// choosers returns the tag that picks each branch, or nil if the branches cannot
// be told apart by their JSON type and a discriminator. tags has the discriminator's first value for each.
func (t *typer) choosers(branches []*tree.Node, allowed schema.TypeSet) (choosers, tags []string) {
	choosers, tags = make([]string, len(branches)), make([]string, len(branches))
	var objects []*tree.Node
	for _, branch := range branches {
		if t.defs.Types(branch)&allowed == schema.Object {
			objects = append(objects, branch)
		}
	}
	key, values := t.defs.Discriminator(objects)
	var seen schema.TypeSet
	if key != "" {
		seen = schema.Object
	}
	decidable := true
	for i, branch := range branches {
		types := t.defs.Types(branch) & allowed
		if types == schema.Object && key != "" {
			own := values[slices.Index(objects, branch)]
			choosers[i], tags[i] = "case:"+url.Values{key: own}.Encode(), own[0]
			continue
		}
		decidable, seen = decidable && !seen.Has(types), seen|types
		choosers[i] = "type:" + strings.Join(types.Names(), ",")
	}
	if !decidable {
		return nil, tags
	}
	return choosers, tags
}

// label names a variant. whole identifies its type, if that needs no declaration of the union's own.
func (t *typer) label(branch *tree.Node, tag string, allowed schema.TypeSet) (label, whole string) {
	if def, _ := t.decider(branch); def != "" {
		return naming.Exported(def), "#" + def
	}
	flat, types := t.defs.Flatten(branch), t.defs.Types(branch)&allowed
	kind := naming.Go(strings.Join(types.Names(), " or "))
	switch values := schema.Values(flat); {
	case types == schema.Object:
		if title := flat.Get("title").Str(); tag == "" && len(title) <= 40 {
			tag = title
		}
		return naming.Exported(cmp.Or(naming.Go(tag), kind)), ""
	case types == schema.Array:
		if items := flat.Get("items"); items.Is(tree.Object) && !flat.Has("prefixItems") && !t.defs.Types(items).Has(schema.Null|schema.Array) {
			if label, whole = t.label(items, "", schema.AnyType); whole != "" {
				return label + "List", whole + "*"
			}
		}
		return "List", ""
	case len(types.Names()) == 1 && !flat.Has("contentEncoding", "anyOf", "oneOf") && flat.Get("format").Str() != "uint64" &&
		(values == nil || len(values) == 1 && values[0].Text == ""):
		return kind, kind
	}
	return kind, ""
}
