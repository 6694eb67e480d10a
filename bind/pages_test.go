package bind_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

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
