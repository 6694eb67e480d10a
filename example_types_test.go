package toolc_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// shopAnswering returns a client of a shop that prints each body that it gets, and always gives this answer.
func shopAnswering(status int, answer string, options ...toolc.Option) *shop.Client {
	api := testkit.Direct(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			sent, _ := io.ReadAll(r.Body)
			fmt.Println("sent", string(sent))
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, answer)
	})
	client, err := shop.New(append(testkit.Through(api), options...)...)
	if err != nil {
		log.Fatal(err)
	}
	return client
}

// The shop's toolc.yaml makes a time.Time of a date or a date-time, and a json.Number of a decimal.
func Example_formats() {
	client := shopAnswering(201, `{"amount": "19.90", "madeAt": "2030-01-31T09:00:00Z"}`)
	due := time.Date(2030, time.January, 31, 0, 0, 0, 0, time.UTC)

	out, err := client.RefundOrder(context.Background(), shop.RefundOrderInput{ID: 7, Amount: "19.90", Due: &due})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(out.Result.Amount, out.Result.MadeAt.Weekday())
	// Output:
	// sent {"amount":"19.90","due":"2030-01-31"}
	// 19.90 Thursday
}

// Getters are safe on nil, so a chain of them needs no checks.
func Example_getters() {
	var order shop.Order
	fmt.Printf("%q\n", order.GetPayment().GetCard().GetToken())

	order.Payment = new(shop.PaymentFromCard(shop.Card{Token: "tok_1"}))
	fmt.Printf("%q\n", order.GetPayment().GetCard().GetToken())
	// Output:
	// ""
	// "tok_1"
}

// Where the 2xx answers of an operation differ, its Output has a field for each.
func Example_severalAnswers() {
	client := shopAnswering(202, `{"number": 41}`)

	out, err := client.RefundOrder(context.Background(), shop.RefundOrderInput{ID: 7, Amount: "900"})
	switch {
	case err != nil:
		log.Fatal(err)
	case out.Accepted != nil:
		fmt.Println("waits for approval as ticket", out.Accepted.Number)
	default:
		fmt.Println("refunded", out.GetResult().GetAmount())
	}
	// Output:
	// sent {"amount":"900"}
	// waits for approval as ticket 41
}

// The comment of a generated method names the type that the spec declares for each status.
func ExampleError_Decode() {
	answer := `{"reason": "unknown_order", "detail": "the key s3cr3t-key has no order 7"}`
	client := shopAnswering(404, answer, toolc.WithCredential("apiKey", "s3cr3t-key"))

	_, err := client.GetOrder(context.Background(), shop.GetOrderInput{ID: 7})
	var problem shop.Problem
	if failure, ok := errors.AsType[*toolc.Error](err); ok && failure.Decode(&problem) == nil {
		fmt.Println(problem.Reason == shop.ProblemReasonUnknownOrder, problem.GetDetail())
	}
	// Output: true the key *** has no order 7
}

// An integer in quotes is read. What else departs from the spec is listed.
func ExampleCapture_mismatches() {
	client := shopAnswering(200, `{"id": "7", "state": 3, "data": {"state": "paid"}}`)

	var response toolc.Response
	order, err := client.GetOrder(context.Background(), shop.GetOrderInput{ID: 7}, toolc.Capture(&response))
	fmt.Println(order.ID, err)
	for _, fault := range response.Mismatches {
		fmt.Println(fault.Path, fault.Message)
	}
	// Output:
	// 7 <nil>
	// /state must be a string, got a number
	// /data has no field in Order
}

func ExampleWithStrictReads() {
	client := shopAnswering(200, `{"data": {"id": 7}}`, toolc.WithStrictReads())

	_, err := client.GetOrder(context.Background(), shop.GetOrderInput{ID: 7})
	fmt.Println(err)
	// Output:
	// tools.upstream.failed: the API answered 200, but its answer does not fit its Go type
	//   /data has no field in Order
}
