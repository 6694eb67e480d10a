package bind_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/internal/catalog/manifest"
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
