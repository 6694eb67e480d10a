package bind_test

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
)

type payInput struct {
	Cents int64 `json:"cents"`
}

func pay(_ context.Context, in payInput) (float64, error) {
	switch in.Cents {
	case 0:
		return 0, toolc.NoEffect(errors.New("nothing to pay"))
	case 1:
		return math.NaN(), nil
	}
	return float64(in.Cents) / 100, nil
}

func TestAHandlerMethod(t *testing.T) {
	const source = `catalog: 1
tools: [{name: pay, description: Pays., sideEffects: Moves money., input: {properties: {cents: {type: integer}}}}]`
	set, err := bind.Load(manifest.Encode(testkit.Catalog(t, source)), bind.Handlers{"pay": bind.Handle(pay)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Run("succeeds", func(t *testing.T) {
		if paid, err := bind.Call[float64](t.Context(), set, "pay", payInput{Cents: 250}, nil); paid != 2.5 {
			t.Errorf("got %v, %v", paid, err)
		}
	})
	failures := []struct {
		name, arguments, code string
		effect                toolc.Effect
	}{
		{name: "refuses", arguments: `{"cents":0}`, code: toolc.CodeRunFailed, effect: toolc.EffectNone},
		{name: "cannot be given a number", arguments: `{"cents":1e30}`, code: toolc.CodeInvalidInput},
		{name: "gives what is no JSON", arguments: `{"cents":1}`, code: toolc.CodeRunFailed, effect: toolc.EffectDone},
	}
	for _, test := range failures {
		t.Run(test.name, func(t *testing.T) {
			_, err := set.Call(t.Context(), "pay", []byte(test.arguments))
			if got := testkit.Failure(t, err, test.code).Effect; got != test.effect {
				t.Errorf("got the effect %v, want %v", got, test.effect)
			}
		})
	}
}

func TestAHandlerCanReadItsBoundArguments(t *testing.T) {
	const source = `{catalog: 1, tools: [{name: pay, description: Pays., input: {properties: {cents: {}, till: {}}}}]}`
	binding := config.Tool{Key: config.Word{Text: "pay"}, Bound: []config.Word{{Text: "till"}}}
	compiled, err := testkit.Compile(source, config.Catalog{Tools: []config.Tool{binding}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	echo := func(ctx context.Context, _ payInput) (json.RawMessage, error) { return toolc.ArgumentsOf(ctx), nil }
	options := []toolc.Option{toolc.WithBound("till", "north")}
	set, err := bind.Load(manifest.Encode(compiled.Catalog), bind.Handlers{"pay": bind.Handle(echo)}, options)
	if err != nil {
		t.Fatal(err)
	}
	got, err := bind.Call[json.RawMessage](t.Context(), set, "pay", payInput{Cents: 5}, nil)
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, got, `{"cents": 5, "till": "north"}`)
	if outside := toolc.ArgumentsOf(t.Context()); outside != nil {
		t.Errorf("got %s outside a handler", outside)
	}
}
