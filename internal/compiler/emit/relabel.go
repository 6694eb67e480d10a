package emit

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/words"
)

// labelPrefix starts the lock's keys for variants that are named after what they hold: "label:UNION LABEL".
const labelPrefix = "label:"

// A trait is something by which a variant can be told from the others, as a label.
type trait struct {
	name string
	// property is the one whose presence or type is the trait, or "".
	property string
}

// unionsLabelledByTraits returns the keys of the unions that have such labels in the lock.
func unionsLabelledByTraits(locked map[string]string) map[string]bool {
	unions := map[string]bool{}
	for key := range locked {
		if rest, isLabel := strings.CutPrefix(key, labelPrefix); isLabel {
			unions[rest[:max(strings.LastIndexByte(rest, ' '), 0)]] = true
		}
	}
	return unions
}

// labelByTraits replaces labels that only a number tells apart, such as Object
// and Object2, with what sets each variant apart. A union that the lock knows with numbers keeps them.
func (t *typer) labelByTraits(union *decl, branches []*branch) {
	if t.locked[union.key] != "" && !t.labelledByTraits[union.key] {
		return
	}
	members := newScope(unknownField, marshalMethod, unmarshalMethod)
	alike := map[string]int{}
	for _, b := range branches {
		members.take(b.label.name)
		alike[b.wantedLabel]++
	}
	traits := make([][]trait, len(branches))
	holders := map[string]int{}
	for i, b := range branches {
		traits[i] = t.traitsOf(b)
		for _, own := range traits[i] {
			holders[own.name]++
		}
	}

	keyOf := func(own trait) string { return labelPrefix + union.key + " " + own.name }
	isLocked := func(own trait) bool { return t.locked[keyOf(own)] != "" }
	// offer gives a branch the first of its traits that is acceptable and free.
	offer := func(isAcceptable func(*branch, trait) bool) {
		for i, b := range branches {
			for _, own := range traits[i] {
				if b.trait.name == "" && isAcceptable(b, own) && members.take(own.name) {
					b.trait = own
					b.label.name = own.name
					t.labels[keyOf(own)] = own.name
				}
			}
		}
	}
	offer(func(_ *branch, own trait) bool { return isLocked(own) && holders[own.name] == 1 })
	offer(func(_ *branch, own trait) bool { return isLocked(own) })
	offer(func(b *branch, own trait) bool {
		// A variant that has had its plain label keeps it when a second of its kind comes.
		isFirstOfItsKind := t.locked[union.key] != "" && b.label.name == b.wantedLabel
		return alike[b.wantedLabel] > 1 && holders[own.name] == 1 && !isFirstOfItsKind
	})
}

// traitsOf lists what might set a branch apart, the most telling first.
func (t *typer) traitsOf(b *branch) []trait {
	if strings.HasPrefix(b.label.identity, "#") {
		return nil
	}
	flat := t.defs.Flatten(b.schema)
	var traits []trait
	switch {
	case b.types == schema.Object:
		traits = t.objectTraits(flat)
	case b.types == schema.Array:
		items := t.defs.Flatten(flat.Get("items"))
		for _, own := range t.objectTraits(items) {
			traits = append(traits, trait{name: own.name + "List"})
		}
	case len(schema.Values(flat)) == 1:
		traits = []trait{{name: cmp.Or(naming.Go(schema.Values(flat)[0].Text), "Empty")}}
	case len(schema.Values(flat)) > 1:
		traits = []trait{{name: "Enum"}}
	default:
		traits = []trait{{name: naming.Go(flat.Get("format").Str())}}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(traits, func(own trait) bool {
		isRepeated := seen[own.name]
		seen[own.name] = true
		return isRepeated || len(own.name) > longestTitle || !token.IsExported(own.name)
	})
}

// objectTraits lists an object's constant values, its required properties, its other ones, and then their types.
func (t *typer) objectTraits(flat *tree.Node) []trait {
	var constants, required, optional, typed []trait
	isRequired := schema.Required(flat)
	for _, p := range flat.Get("properties").Entries() {
		value := t.defs.Flatten(p.Value)
		if values := schema.Values(value); len(values) == 1 && values[0].Is(tree.String) {
			constants = append(constants, trait{name: naming.Go(values[0].Text)})
		}
		if own := (trait{name: naming.Go(p.Key), property: p.Key}); isRequired.Has(p.Key) {
			required = append(required, own)
		} else {
			optional = append(optional, own)
		}
		typed = append(typed, trait{name: t.typedName(p.Key, value), property: p.Key})
	}
	return slices.Concat(constants, required, optional, typed)
}

// typedName names a property with its type: "IDString", or "LabelObjects" for a list of objects called labels.
func (t *typer) typedName(property string, flat *tree.Node) string {
	kindOf := func(s *tree.Node) string { return naming.Go(strings.Join(t.typesBesidesNull(s).Names(), " or ")) }
	if t.typesBesidesNull(flat) != schema.Array {
		return naming.Go(property) + kindOf(flat)
	}
	return strings.TrimSuffix(itemName(naming.Go(property)), "Item") + kindOf(flat.Get("items")) + "s"
}

// sharedName names a union after its variants. If that is long, a
// variant adds only the words that those before it lack, or else the first stands for all.
func sharedName(labels []string) string {
	if whole := strings.Join(labels, "Or"); len(whole) <= longName {
		return whole
	}
	said := map[string]bool{}
	var parts []string
	for _, label := range labels {
		all := words.Split(label)
		fresh := slices.DeleteFunc(slices.Clone(all), func(word string) bool { return said[word] })
		parts = append(parts, naming.Go(strings.Join(fresh, " ")))
		for _, word := range all {
			said[word] = true
		}
	}
	parts[0] = labels[0]
	if short := strings.Join(parts, "Or"); len(short) <= longName && !slices.Contains(parts, "") {
		return short
	}
	isDefinition := func(label string) bool { return len(words.Split(label)) > 1 }
	return labels[max(slices.IndexFunc(labels, isDefinition), 0)] + "Union"
}
