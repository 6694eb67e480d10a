package toolc_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/option"
)

// previewed returns a set whose tool "pay" has the bound arguments key and tenant, and must never be run.
func previewed(t *testing.T, options ...toolc.Option) *toolc.Set {
	t.Helper()
	catalog := testkit.Catalog(t, testkit.Spec(`paths:
  /pay:
    post:
      operationId: pay
      parameters: [{name: sum, in: query, schema: {type: number}}, {name: key, in: query}, {name: tenant, in: query}]
`))
	pay := catalog.Tools[0]
	pay.Input = tree.MustParse(`{"type":"object","properties":{"sum":{"type":"number"}}}`)
	pay.Bound = tree.MustParse(`{"type":"object","properties":{"key":{},"tenant":{}}}`)
	unreached := testkit.Direct(func(http.ResponseWriter, *http.Request) { t.Error("a request was sent") })
	options = append(options,
		toolc.WithHTTPClient(unreached),
		toolc.WithBaseURL("http://127.0.0.1:1"),
		toolc.WithHeader("X-Secret", "the header's secret"),
		toolc.WithBound("key", "the operator's secret"),
		toolc.WithBound("tenant", "shared"))
	set, err := option.Load(catalog.Contents(), options...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAPreviewShowsOnlyWhatIsTheCallersOwn(t *testing.T) {
	unseen := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
		return nil, errors.New("middleware saw the preview")
	}
	for name, set := range map[string]*toolc.Set{
		"live":   previewed(t).Wrap(unseen),
		"mocked": previewed(t, toolc.WithMock()),
	} {
		t.Run(name, func(t *testing.T) {
			previewer := handle.PreviewerOf(set)
			ctx := toolc.ContextWithBound(t.Context(), "tenant", "mine")
			described, err := previewer.Preview(ctx, "pay", []byte(`{"sum":1.10}`))
			if err != nil {
				t.Fatal(err)
			}
			got := tree.MustParse(string(described))
			if url := got.Get("url").Str(); url != "http://127.0.0.1:1/pay?sum=1.10&key=%2A%2A%2A&tenant=mine" {
				t.Errorf("the URL is %s", url)
			}
			if secret := got.At("headers", "X-Secret").Str(); secret != "***" {
				t.Errorf("the header is %q", secret)
			}
			if mocks := previewer.Mocks("pay"); mocks != (name == "mocked") {
				t.Errorf("Mocks is %v", mocks)
			}
		})
	}
}

func TestAPreviewIsRefusedAsItsCallWouldBe(t *testing.T) {
	deny := func(context.Context, *toolc.Tool) (func(), error) { return nil, &toolc.Error{Code: "denied"} }
	for _, test := range []struct {
		name, tool, arguments, code string
		set                         *toolc.Set
	}{
		{name: "by a guard", set: previewed(t).Guard(deny), tool: "pay", code: "denied"},
		{name: "by the schema", set: previewed(t), tool: "pay", arguments: `{"sum":"x"}`, code: toolc.CodeInvalidInput},
		{name: "for its name", set: previewed(t), tool: "pray", code: toolc.CodeNotFound},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := handle.PreviewerOf(test.set).Preview(t.Context(), test.tool, []byte(test.arguments))
			testkit.Failure(t, err, test.code)
		})
	}
}
