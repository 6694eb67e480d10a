package option_test

import (
	"context"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/option"
)

const source = "catalog: 1\ntools: [{name: one, description: One.}, {name: two, description: Two.}]"

func giving(value string) execute.Handler {
	return func(context.Context, *tree.Node) ([]byte, error) { return []byte(value), nil }
}

func TestHandlersAddUp(t *testing.T) {
	first := map[string]execute.Handler{"one": giving("1")}
	set := testkit.Set(t, source, option.Handlers(first), testkit.Handle("two", giving("2")))
	for name, want := range map[string]string{"one": "1", "two": "2"} {
		if result, err := set.Call(t.Context(), name, nil); err != nil || string(result.Value) != want {
			t.Errorf("%s gave %v, %v", name, result, err)
		}
	}
	if len(first) != 1 {
		t.Error("the caller's map was changed")
	}
}

func TestLoadLeavesTheCatalogAsItWas(t *testing.T) {
	catalog := testkit.Catalog(t, source)
	set, err := option.Load(catalog.Contents(), toolc.WithTimeout(time.Minute))
	if err != nil {
		t.Fatal(err)
	}
	loaded := handle.Model(set.List()[0])
	if loaded.Timeout() != time.Minute || catalog.Tools[0].Timeout() != model.DefaultTimeout {
		t.Errorf("the set's limit is %v, and the catalog's %v", loaded.Timeout(), catalog.Tools[0].Timeout())
	}
}
