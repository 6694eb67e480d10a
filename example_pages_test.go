package toolc_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
)

// pagedShop returns a client of a shop with three orders on two pages.
func pagedShop() (client *shop.Client, stop func()) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Query().Get("page") == "2" {
			fmt.Fprint(w, `[{"id":7,"state":"shipped"}]`)
			return
		}
		w.Header().Set("Link", `</orders?page=2>; rel="next"`)
		fmt.Fprint(w, `[{"id":9,"state":"paid"},{"id":8,"state":"paid"}]`)
	}))
	client, err := shop.New(toolc.WithBaseURL(server.URL), toolc.WithCredential("apiKey", "secret"))
	if err != nil {
		log.Fatal(err)
	}
	return client, server.Close
}

// A tool that pages has a second method, which gives the records of every page.
func Example_pages() {
	client, stop := pagedShop()
	defer stop()

	for order, err := range client.ListOrdersAll(context.Background(), shop.ListOrdersInput{}) {
		if err != nil {
			fmt.Println("the list is incomplete:", err)
			return
		}
		fmt.Println(order.ID, order.State)
	}
	// Output:
	// 9 paid
	// 8 paid
	// 7 shipped
}

func ExampleSet_All() {
	client, stop := pagedShop()
	defer stop()

	for record, err := range client.Tools().All(context.Background(), "list_orders", nil) {
		fmt.Println(string(record), err)
	}
	// Output:
	// {"id":9,"state":"paid"} <nil>
	// {"id":8,"state":"paid"} <nil>
	// {"id":7,"state":"shipped"} <nil>
}
