package bind_test

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/mock"
)

func TestInputsMarshalToTheirArgumentsAndBack(t *testing.T) {
	inputs := map[string]reflect.Type{
		shop.ToolCreateOrder:        reflect.TypeFor[shop.CreateOrderInput](),
		shop.ToolUpdateOrder:        reflect.TypeFor[shop.UpdateOrderInput](),
		shop.ToolSearchProducts:     reflect.TypeFor[shop.SearchProductsInput](),
		shop.ToolUploadProductPhoto: reflect.TypeFor[shop.UploadProductPhotoInput](),
	}
	tools := shopAt(t, nil).Tools()
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			found, _ := tools.Lookup(name)
			tool := handle.Model(found)
			for seed := range uint64(100) {
				style := mock.Style{Seed: seed, OptionalDepth: 4, Texts: testkit.Texts()}
				args := mock.Value(tool.Catalog.Defs, tool.Input, style)
				value := reflect.New(input)
				if err := json.Unmarshal(args.JSON(), value.Interface()); err != nil {
					t.Fatalf("%s: %v", args, err)
				}
				standard, _ := json.Marshal(value.Interface())
				ours, _ := bind.Marshal(value.Elem().Interface())
				testkit.SameJSON(t, standard, args.String())
				testkit.SameJSON(t, ours, args.String())
			}
		})
	}
}

func TestRaw(t *testing.T) {
	t.Run("gives its variant back, and no other", func(t *testing.T) {
		raw := bind.RawOf([]int{1})
		if list, err := bind.RawAs[[]int](raw); err != nil || !reflect.DeepEqual(list, []int{1}) {
			t.Errorf("got %v, %v", list, err)
		}
		if text, err := bind.RawAs[string](raw); err == nil {
			t.Errorf("got the string %q", text)
		}
	})
	t.Run("is null until it is set", func(t *testing.T) {
		text, _ := json.Marshal(bind.Raw{})
		testkit.SameJSON(t, text, "null")
	})
	t.Run("keeps why its value is no JSON", func(t *testing.T) {
		if text, err := json.Marshal(bind.RawOf(math.NaN())); err == nil {
			t.Errorf("got %s", text)
		}
	})
	t.Run("keeps a copy of what it reads", func(t *testing.T) {
		var raw bind.Raw
		data := []byte("7")
		_ = raw.UnmarshalJSON(data)
		clear(data)
		if number, err := bind.RawAs[int](raw); number != 7 {
			t.Errorf("got %d, %v", number, err)
		}
	})
}

func FuzzDecodingIsStable(f *testing.F) {
	f.Add([]byte(`{"id":1e2,"payment":{"method":"card","token":1},"note":null,"lines":[{},null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second shop.Order
		// What does not fit stays zero.
		_ = bind.Unmarshal(data, &first)
		text, err := bind.Marshal(first)
		if err == nil {
			err = bind.Unmarshal(text, &second)
		}
		if again, _ := bind.Marshal(second); err != nil || string(again) != string(text) {
			t.Fatalf("%s became %s (%v)", text, again, err)
		}
	})
}
