package validate

import (
	"encoding/json"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/toolc/toolc/internal/json/schema"
)

// plainSchemas holds the types of the schemas that ask for nothing else, such as {"type": "string"}.
// Most arguments have such a schema, and the library would spend three allocations on each.
type plainSchemas map[*jsonschema.Schema]schema.TypeSet

func (from source) plainAmong(compiled map[*jsonschema.Schema]bool) plainSchemas {
	plain := plainSchemas{}
	for s := range compiled {
		written := schemaAt(from.documents, s.Location)
		if len(written.Entries()) == 1 && written.Has("type") {
			plain[s] = schema.Declared(written.Get("type"))
		}
	}
	return plain
}

// surelyFits is true only for a scalar that fits a plain schema. The library judges, and words, everything else.
func (p plainSchemas) surelyFits(s *jsonschema.Schema, value any) bool {
	switch value := value.(type) {
	case string:
		return p[s].Has(schema.String)
	case bool:
		return p[s].Has(schema.Boolean)
	case json.Number:
		isInteger := !strings.ContainsAny(string(value), ".eE")
		return p[s].Has(schema.Fraction) || p[s].Has(schema.Integer) && isInteger
	}
	return false
}
