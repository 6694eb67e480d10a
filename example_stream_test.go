package toolc_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
)

// changingOrders stands for a shop in which an order is paid for and shipped. Its stream never ends.
func changingOrders(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "event: changed\nid: 1\ndata: {\"id\": 7, \"state\": \"paid\"}\n\n")
	fmt.Fprint(w, "event: changed\nid: 2\ndata: {\"id\": 7, \"state\": \"shipped\"}\n\n")
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func Example_stream() {
	api := httptest.NewServer(http.HandlerFunc(changingOrders))
	defer api.Close()
	client, _ := shop.New(toolc.WithBaseURL(api.URL))

	for order, err := range client.WatchOrdersStream(context.Background(), shop.WatchOrdersInput{}) {
		if err != nil {
			log.Print(err)
			break
		}
		fmt.Println(order.ID, order.State)
		if order.State == shop.OrderStateShipped {
			break // This closes the connection.
		}
	}
	// Output:
	// 7 paid
	// 7 shipped
}

func ExampleSet_Stream() {
	api := httptest.NewServer(http.HandlerFunc(changingOrders))
	defer api.Close()
	client, _ := shop.New(toolc.WithBaseURL(api.URL))

	for event, err := range client.Tools().Stream(context.Background(), "watch_orders", nil) {
		fmt.Println(event.Name, event.ID, string(event.Value), err)
		if event.ID == "2" {
			break
		}
	}
	// Output:
	// changed 1 {"id":7,"state":"paid"} <nil>
	// changed 2 {"id":7,"state":"shipped"} <nil>
}

func ExampleUpload() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, photo, err := r.FormFile("photo"); err == nil {
			fmt.Println("the shop got", photo.Size, "bytes:", r.FormValue("caption"))
		}
		w.WriteHeader(http.StatusNoContent)
	}))
	defer api.Close()
	client, _ := shop.New(toolc.WithBaseURL(api.URL))

	var photo io.Reader = strings.NewReader(strings.Repeat("x", 10<<20)) // for real: an *os.File
	in := shop.UploadProductPhotoInput{SKU: "KTL-1", Caption: new("A red kettle")}
	_, err := client.UploadProductPhoto(context.Background(), in, toolc.Upload("photo", photo))
	fmt.Println(err)
	// Output:
	// the shop got 10485760 bytes: A red kettle
	// <nil>
}

func ExampleDownload() {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "image/png")
		fmt.Fprintln(w, "the photo's bytes")
	}))
	defer api.Close()
	client, _ := shop.New(toolc.WithBaseURL(api.URL))

	in := shop.GetProductPhotoInput{SKU: "KTL-1"}
	photo, err := client.GetProductPhoto(context.Background(), in, toolc.Download(os.Stdout))
	fmt.Println(photo.MIME, photo.Size, err)
	// Output:
	// the photo's bytes
	// image/png 18 <nil>
}
