package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/generated/shop"
)

func Example() {
	client, err := shop.New(toolc.WithMock()) // for real: toolc.WithCredential("apiKey", key)
	if err != nil {
		log.Fatal(err)
	}
	order, err := client.GetOrder(context.Background(), shop.GetOrderInput{ID: 7})
	fmt.Println(order.State, order.Customer.Name, err)

	_, err = client.Tools().Call(context.Background(), "get_order", []byte(`{"ID": 7}`))
	fmt.Println(err)
	// Output:
	// paid Example Ltd <nil>
	// tools.input.invalid: the arguments do not fit get_order; fix each listed fault and call again
	//   /ID is not a known name; did you mean "id"?
	//   /id is required and must be an integer
}

func ExampleMiddleware() {
	refuseWrites := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		if call.Refusal == nil && !call.Tool.ReadOnly() {
			return nil, errors.New("not approved: " + call.Tool.SideEffects())
		}
		return next(ctx, call)
	}
	client, err := shop.New(toolc.WithMock(), toolc.WithMiddleware(refuseWrites))
	if err != nil {
		log.Fatal(err)
	}
	_, err = client.CancelOrder(context.Background(), shop.CancelOrderInput{ID: 7})
	fmt.Println(err)
	// Output: tools.run.failed: not approved: Deletes data through DELETE /orders/{id}.
}

func ExampleNullable() {
	for _, note := range []toolc.Nullable[string]{{}, toolc.Null[string](), toolc.Some("Ring twice.")} {
		arguments, _ := json.Marshal(shop.UpdateOrderInput{ID: 7, Note: note})
		fmt.Println(string(arguments))
	}
	// Output:
	// {"id":7}
	// {"id":7,"note":null}
	// {"id":7,"note":"Ring twice."}
}

func ExampleSet_Reply() {
	message := `{"tool_calls": [{"id": "1", "function": {"name": "ROUND", "arguments": "{\"x\": 2.5, \"digits\": null}"}}]}`
	var replies json.RawMessage
	calls, err := fixtures.Tools().Reply(context.Background(), toolc.OpenAIChatStrict, message, &replies)
	fmt.Println(calls, string(replies), err)
	// Output: 1 [{"role":"tool","tool_call_id":"1","content":"3"}] <nil>
}

func ExampleSet_SearchMode() {
	var definitions json.RawMessage
	_, err := fixtures.Tools().SearchMode().Export(toolc.Anthropic, &definitions)
	fmt.Println(len(definitions) < 3000, err)
	fmt.Println(fixtures.Tools().Search("the remainder of a division", 1)[0].Name())
	// Output:
	// true <nil>
	// MOD
}
