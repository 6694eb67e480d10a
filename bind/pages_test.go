package bind_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestRecordsThatDoNotFit(t *testing.T) {
	api := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "</orders?page=1>; rel=last")
		fmt.Fprint(w, `[{"id": 1}, {"id": true}, {"id": 3}]`)
	}
	tests := []struct {
		name    string
		options []toolc.Option
		want    []string
	}{
		{name: "are given, each with its own mismatches", want: []string{"1 0 false", "0 1 false", "3 0 false"}},
		{
			name:    "end a strict read",
			options: []toolc.Option{toolc.WithStrictReads()},
			want:    []string{"1 0 false", "0 1 true"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			client, err := shop.New(append(testkit.Through(testkit.Direct(api)), test.options...)...)
			if err != nil {
				t.Fatal(err)
			}
			var response toolc.Response
			var got []string
			orders := client.ListOrdersAll(t.Context(), shop.ListOrdersInput{}, toolc.Capture(&response))
			for order, err := range orders {
				got = append(got, fmt.Sprint(order.ID, len(response.Mismatches), err != nil))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got the ids, mismatches and errors %q", got)
			}
		})
	}
}

func TestMiddlewareSeesTheWholeResultOfATypedCall(t *testing.T) {
	api := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Link", "</orders?page=2>; rel=next")
		w.Header().Set("Retry-After", "3")
		fmt.Fprint(w, `[{"id": 1}]`)
	}
	var seen *toolc.Result
	watch := func(ctx context.Context, call toolc.Call, next toolc.Next) (result *toolc.Result, err error) {
		seen, err = next(ctx, call)
		return seen, err
	}
	client, err := shop.New(append(testkit.Through(testkit.Direct(api)), toolc.WithMiddleware(watch))...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.ListOrders(t.Context(), shop.ListOrdersInput{}); err != nil {
		t.Fatal(err)
	}
	if string(seen.NextPage) != `{"page":2}` || seen.RetryAfter != 3*time.Second {
		t.Errorf("middleware saw the next page %s and the wait %v", seen.NextPage, seen.RetryAfter)
	}
}
