package toolc_test

import (
	"context"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

// PayInput and newPayTools stand in for the generated package that ExampleNoEffect needs.
type PayInput struct {
	Cents int64 `json:"cents"`
}

func newPayTools(pay func(context.Context, PayInput) (string, error)) *toolc.Set {
	const source = `catalog: 1
tools: [{name: pay, description: Pays., sideEffects: Moves money., input: {properties: {cents: {type: integer}}}}]`
	compiled, err := testkit.Compile(source, config.Catalog{}, nil)
	if err != nil {
		panic(err)
	}
	set, err := option.Load(compiled.Catalog.Contents(), testkit.Handle("pay", bind.Handle(pay)))
	if err != nil {
		panic(err)
	}
	return set
}
