package emit

import (
	"strconv"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// isOneScalar reports whether the values are all strings, all booleans or all numbers.
func isOneScalar(types schema.TypeSet) bool {
	return types == schema.String || types == schema.Boolean || types&^schema.Number == 0
}

// scalarType returns a builtin, or an enum if the schema lists every string or integer that it allows.
func (t *typer) scalarType(s, flat *tree.Node, types schema.TypeSet, at home) *goType {
	under := builtin(t.scalarBuiltin(flat, types))
	if under.builtin != stringType && under.builtin != int64Type {
		return t.withFormat(under, flat, types)
	}
	constants := t.constants(s, types)
	if len(constants) == 0 {
		return t.withFormat(under, flat, types)
	}
	// An enum of only "" is how some APIs say "send this to unset it", and is not worth a type.
	if len(constants) == 1 && constants[0].value == "" {
		return under
	}
	typ := t.declare(enumDecl, at, flat)
	typ.decl.under = under
	typ.decl.constants = constants
	return typ
}

func (t *typer) scalarBuiltin(flat *tree.Node, types schema.TypeSet) builtinType {
	switch {
	case types == schema.Boolean:
		return boolType
	case types == schema.String && isFile(flat):
		return bytesType
	case types == schema.String:
		return stringType
	case types != schema.Integer || t.doubles:
		return float64Type
	case isUnsigned(flat):
		return uint64Type
	default:
		return int64Type
	}
}

func isFile(flat *tree.Node) bool {
	return flat.Get("contentEncoding").Str() == "base64" && flat.Has("contentMediaType")
}

func isUnsigned(flat *tree.Node) bool {
	const maxUint64 = "18446744073709551615"
	return flat.Get("format").Str() == "uint64" || flat.Get("maximum").Str() == maxUint64
}

// constants returns the values of these types that a schema lists, each once. It
// returns none if some alternative of the schema is not limited to a list.
func (t *typer) constants(s *tree.Node, types schema.TypeSet) []*constant {
	var constants []*constant
	seen := map[string]bool{}
	for _, alternative := range t.defs.Alternatives(s) {
		values := schema.Values(alternative)
		if values == nil {
			return nil
		}
		for _, value := range values {
			text, fits := constantText(value, types)
			if fits && !seen[text] {
				seen[text] = true
				constants = append(constants, &constant{value: text})
			}
		}
	}
	return constants
}

// constantText returns a value as a constant holds it, and whether an enum of strings or of integers can hold it.
func constantText(value *tree.Node, types schema.TypeSet) (text string, fits bool) {
	if schema.TypeOf(value) != types {
		return "", false
	}
	if types == schema.String {
		return value.Text, true
	}
	text = tree.Canonical(value.Text)
	_, err := strconv.ParseInt(text, 10, 64)
	return text, err == nil
}
