package toolc_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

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
		if !call.Tool.ReadOnly() {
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

func ExampleSet_Guard() {
	type userKey struct{}
	signedIn := func(ctx context.Context, tool *toolc.Tool) (done func(), err error) {
		if ctx.Value(userKey{}) == nil {
			return nil, &toolc.Error{Code: "sign_in", Detail: "sign in to call " + tool.Name()}
		}
		return func() { fmt.Println(tool.Name(), "has ended") }, nil
	}
	tools := fixtures.Tools().Guard(signedIn)

	ctx := context.Background()
	_, err := tools.Call(ctx, "ADD", []byte("never read"))
	fmt.Println(err)

	result, err := tools.Call(context.WithValue(ctx, userKey{}, "ada"), "ADD", []byte(`{"a": 2, "b": 3}`))
	fmt.Println(string(result.Value), err)
	// Output:
	// sign_in: sign in to call ADD
	// ADD has ended
	// 5 <nil>
}

// An error's Effect says whether a call may be repeated, which its code cannot.
func ExampleError_effect() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/orders/1":
			w.WriteHeader(http.StatusConflict)
		case "/orders/2":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			// The order is cancelled, but the answer breaks off.
			w.Header().Set("Content-Length", "100")
		}
	}))
	defer api.Close()
	client, err := shop.New(toolc.WithBaseURL(api.URL))
	if err != nil {
		panic(err)
	}

	for _, id := range []int64{1, 2, 3} {
		_, err := client.CancelOrder(context.Background(), shop.CancelOrderInput{ID: id})
		if failure, ok := errors.AsType[*toolc.Error](err); ok {
			fmt.Println(failure.Code, failure.UpstreamStatus, failure.Effect)
		}
	}
	// Output:
	// tools.upstream.failed 409 none
	// tools.upstream.failed 500 possible
	// tools.upstream.failed 200 done
}

func ExampleNoEffect() {
	// This is the method of a generated Handler, for a tool that has side effects.
	pay := func(_ context.Context, in PayInput) (receipt string, err error) {
		if in.Cents > 500 {
			return "", toolc.NoEffect(errors.New("the balance is too low"))
		}
		return "", errors.New("the bank did not answer")
	}
	tools := newPayTools(pay)

	for _, arguments := range []string{`{"cents": 900}`, `{"cents": 100}`} {
		_, err := tools.Call(context.Background(), "pay", []byte(arguments))
		if failure, ok := errors.AsType[*toolc.Error](err); ok {
			fmt.Printf("%s (effect: %v)\n", failure.Detail, failure.Effect)
		}
	}
	// Output:
	// the balance is too low (effect: none)
	// the bank did not answer (effect: possible)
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
	message := `{"tool_calls": [
		{"id": "1", "function": {"name": "ROUND", "arguments": "{\"x\": 2.5, \"digits\": null}"}}
	]}`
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
