package serve

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

// control is the kind of input that a field has on the page.
type control string

const (
	textControl   control = "text"
	numberControl control = "number"
	choiceControl control = "choice"
	jsonControl   control = "json"
)

// formField is one argument in a tool's form.
type formField struct {
	Name, Type, Description string
	Required                bool
	Control                 control
	// Choices and Example are JSON, except for the example of a text.
	Choices []string
	Example string
}

func formFields(tool *model.Tool) []formField {
	var example *tree.Node
	if len(tool.Examples) > 0 {
		example = tool.Examples[0].Input
	}
	required := schema.Required(tool.Input)
	var fields []formField
	for _, argument := range tool.Input.Get("properties").Entries() {
		field := newFormField(tool.Catalog.Defs, argument.Value, example.Get(argument.Key))
		field.Name = argument.Key
		field.Required = required.Has(argument.Key)
		fields = append(fields, field)
	}
	return fields
}

func newFormField(defs *schema.Defs, s, example *tree.Node) formField {
	flat := defs.Flatten(s)
	types := defs.Types(s)
	field := formField{
		Type:        types.Label(),
		Description: strings.Join(prose.Paragraphs(flat.Get("description").Str()), " "),
		Control:     jsonControl,
	}
	if example != nil {
		field.Example = example.String()
	}
	for _, value := range schema.Values(flat) {
		field.Choices = append(field.Choices, value.String())
	}
	if types == schema.Boolean && field.Choices == nil {
		field.Choices = []string{"true", "false"}
	}

	types &^= schema.Null
	switch {
	case field.Choices != nil:
		field.Control = choiceControl
	case types == schema.String:
		field.Control = textControl
		field.Example = example.Str()
	case types&^schema.Number == 0:
		field.Control = numberControl
	}
	return field
}
