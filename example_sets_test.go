package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/generated/shop"
)

func ExampleWithCredential() {
	ctx := context.Background()
	client, err := shop.New(toolc.WithCredential("apiKey", os.Getenv("SHOP_KEY")))
	if err != nil {
		log.Fatal(err)
	}

	order, err := client.GetOrder(ctx, shop.GetOrderInput{ID: 7})
	fmt.Println(order.State, err)

	result, err := client.Tools().Call(ctx, "get_order", []byte(`{"id": 7}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(result.Value))
}

func ExampleCallHeader() {
	client := shopAnswering(http.StatusOK, `{"id": 7}`)
	ctx, in := context.Background(), shop.GetOrderInput{ID: 7}

	order, err := client.GetOrder(ctx, in, toolc.CallHeader("X-Request-Id", "r1"), toolc.CallTimeout(2*time.Minute))
	fmt.Println(order.ID, err)
	// Output: 7 <nil>
}

func ExampleMerge() {
	client := shopAnswering(http.StatusOK, `{"id": 7}`)
	ctx := context.Background()

	readers := client.Tools().Filter((*toolc.Tool).ReadOnly)
	tools, err := toolc.Merge(readers, fixtures.Tools())
	if err != nil {
		log.Fatal(err)
	}
	result, err := tools.Call(ctx, "get_order", []byte(`{"id": 7}`))
	fmt.Println(string(result.Value), err)

	_, err = tools.Call(ctx, "cancel_order", []byte(`{"id": 7}`))
	if failure, ok := errors.AsType[*toolc.Error](err); ok && failure.Effect == toolc.EffectNone {
		fmt.Println("nothing was changed:", failure.Code)
	}
	// Output:
	// {"id": 7} <nil>
	// nothing was changed: tools.tool.not_found
}

func ExampleSet_ExportWith() {
	tools := shopAnswering(http.StatusOK, "").Tools()
	var request struct{ Tools json.RawMessage }

	rarelyUsed := func(tool *toolc.Tool) bool { return !tool.ReadOnly() }
	warnings, err := tools.ExportWith(toolc.Anthropic, &request.Tools, toolc.ExportOptions{Defer: rarelyUsed})
	fmt.Println(strings.Count(string(request.Tools), "defer_loading"), warnings, err)
	// Output: 5 [] <nil>
}

func ExampleSet_RankedBy() {
	tools := shopAnswering(http.StatusOK, "").Tools()
	// This stands for a search among embeddings.
	nearest := func(context.Context, string) ([]string, error) { return []string{"get_order"}, nil }

	ranker := func(ctx context.Context, query string, _ []*toolc.Tool) ([]string, error) {
		return nearest(ctx, query)
	}
	tools = tools.RankedBy(ranker).SearchMode()

	result, err := tools.Call(context.Background(), "search_tools", []byte(`{"query": "Bestellung zeigen"}`))
	fmt.Println(strings.Contains(string(result.Value), "get_order"), err)
	// Output: true <nil>
}

// The events of a stream reach the caller before next returns, so middleware must wrap Emit to hide a part of them.
func ExampleCall_emit() {
	redact := func(json.RawMessage) json.RawMessage { return json.RawMessage(`"hidden"`) }
	redactEvents := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		if emit := call.Emit; emit != nil {
			call.Emit = func(event toolc.Event) error {
				event.Value = redact(event.Value)
				return emit(event)
			}
		}
		return next(ctx, call)
	}
	client, err := shop.New(toolc.WithMock(), toolc.WithMiddleware(redactEvents))
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range client.Tools().Stream(context.Background(), "watch_orders", nil) {
		fmt.Println(string(event.Value), err)
	}
	// Output: "hidden" <nil>
}
