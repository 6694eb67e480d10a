package diff

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/phrase"
)

// shownValues is how many values of an enum a message lists.
const shownValues = 10

// compareValues compares two flat schemas of which at least one lists its values.
func (w *walker) compareValues(path string, old, now *tree.Node) {
	was, is := schema.Values(old), schema.Values(now)
	if was == nil {
		w.narrowed(path, "now allows only %s", listValues(difference(is, nil)))
		return
	}
	stillAllowed := is
	if is == nil {
		stillAllowed = admitted(w.after, now, was)
	}
	if lost := difference(was, stillAllowed); len(lost) > 0 {
		w.narrowed(path, "no longer allows %s", listValues(lost))
	}
	if is == nil {
		w.widened(path, "is no longer limited to a list of values")
	} else if gained := difference(is, was); len(gained) > 0 {
		w.widened(path, "now also allows %s", listValues(gained))
	}
}

// difference returns the values that are not among the others, each once.
func difference(values, others []*tree.Node) []*tree.Node {
	var rest []*tree.Node
	seen := schema.SetOf(others)
	for _, value := range values {
		if seen.Add(value) {
			rest = append(rest, value)
		}
	}
	return rest
}

func listValues(values []*tree.Node) string {
	return phrase.ListOf(values, shownValues, (*tree.Node).String)
}

func valuesOfKind(values []*tree.Node, kind schema.TypeSet) []*tree.Node {
	isOtherKind := func(value *tree.Node) bool { return !kind.Has(schema.TypeOf(value)) }
	return slices.DeleteFunc(slices.Clone(values), isOtherKind)
}

// admitted returns the values that fit a schema. If that cannot be told, it returns them all.
func admitted(defs *schema.Defs, s *tree.Node, values []*tree.Node) []*tree.Node {
	// Beside most enums there is only their type, which is not worth compiling a validator for.
	isOnlyAType := schema.OnlyAnnotates(s, "type", "format")
	if isOnlyAType && len(valuesOfKind(values, defs.Types(s))) == len(values) {
		return values
	}
	validator, err := validate.Compile(defs, s, 0)
	if err != nil {
		return values
	}
	isRefused := func(value *tree.Node) bool { return len(validator.Check(value)) > 0 }
	return slices.DeleteFunc(slices.Clone(values), isRefused)
}
