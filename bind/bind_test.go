package bind_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"reflect"
	"slices"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/option"
)

func answering(contentType, answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, answer)
	}
}

func shopAt(t *testing.T, api http.HandlerFunc) *shop.Client {
	t.Helper()
	client, err := shop.New(testkit.Through(testkit.Direct(api))...)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// fetch makes a typed call to an API's one tool, of whose answer a model is shown only the id.
func fetch[Out any](t *testing.T, api http.HandlerFunc, middleware ...toolc.Middleware) (Out, toolc.Response) {
	t.Helper()
	catalog := testkit.Catalog(t, testkit.Spec("paths: {/a: {get: {operationId: fetch}}}"))
	catalog.Tools[0].Select = []string{"id"}
	set, err := option.Load(catalog.Contents(), testkit.Through(testkit.Direct(api))...)
	if err != nil {
		t.Fatal(err)
	}
	var response toolc.Response
	capture := []toolc.CallOption{toolc.Capture(&response)}
	out, err := bind.Call[Out](t.Context(), set.Wrap(middleware...), "fetch", struct{}{}, capture)
	if err != nil {
		t.Fatal(err)
	}
	return out, response
}

// replacing is middleware that runs the call, and then gives a value of its own.
func replacing(value string) toolc.Middleware {
	return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		_, err := next(ctx, call)
		return &toolc.Result{Value: []byte(value)}, err
	}
}

func TestATypedCallNeverFailsOnASuccess(t *testing.T) {
	invoice := shop.PaymentFromInvoice(shop.Invoice{Method: "invoice", DueInDays: new(int64(3))})
	tests := []struct {
		name, answer string
		want         shop.Order
		mismatches   []string
	}{
		{name: "nothing"},
		{name: "no JSON", answer: `not JSON`, mismatches: []string{""}},
		{name: "a key in another case", answer: `{"ID": 1}`, mismatches: []string{"/ID"}},
		{name: "an integer in quotes", answer: `{"id": "9007199254740993"}`, want: shop.Order{ID: 9007199254740993}},
		{
			name: "fields of other types",
			answer: `{"id": 7.0, "state": 1, "customer": {"name": "A", "email": []}, "note": 2,
				"lines": [{"quantity": "x", "sku": "B"}]}`,
			want:       shop.Order{ID: 7, Customer: shop.Customer{Name: "A"}, Lines: []shop.OrderLine{{SKU: "B"}}},
			mismatches: []string{"/state", "/customer/email", "/note", "/lines/0/quantity"},
		},
		{
			name: "a variant and a null", answer: `{"payment": {"method": "invoice", "dueInDays": 3}, "note": null}`,
			want: shop.Order{Payment: &invoice, Note: toolc.Null[string]()},
		},
		{
			name: "a variant that was added later", answer: `{"payment": {"method":"barter"}}`,
			want: shop.Order{Payment: &shop.Payment{Unknown: json.RawMessage(`{"method":"barter"}`)}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var response toolc.Response
			client := shopAt(t, answering("application/json", test.answer))
			order, err := client.GetOrder(t.Context(), shop.GetOrderInput{ID: 7}, toolc.Capture(&response))
			if err != nil || !reflect.DeepEqual(order, test.want) {
				t.Errorf("got %+v, %v", order, err)
			}
			var mismatches []string
			for _, fault := range response.Mismatches {
				mismatches = append(mismatches, fault.Path)
			}
			if !slices.Equal(mismatches, test.mismatches) {
				t.Errorf("got the mismatches %q", mismatches)
			}
			if response.Status != http.StatusOK || string(response.Body) != test.answer {
				t.Errorf("captured %d %s", response.Status, response.Body)
			}
		})
	}
}

func TestAVariantFillsInItsDiscriminator(t *testing.T) {
	var sent []byte
	client := shopAt(t, func(_ http.ResponseWriter, r *http.Request) { sent, _ = io.ReadAll(r.Body) })
	_, err := client.CreateOrder(t.Context(), shop.CreateOrderInput{
		Customer: shop.Customer{Name: "<A>"},
		Lines:    []shop.OrderLine{{SKU: "B", Quantity: 1}},
		Payment:  new(shop.PaymentFromCard(shop.Card{Token: "t"})),
	})
	const want = `{"customer":{"name":"<A>"},"lines":[{"sku":"B","quantity":1}],` +
		`"payment":{"method":"card","token":"t"}}`
	if err != nil || string(sent) != want {
		t.Errorf("sent %s, %v", sent, err)
	}
}

func TestAnInputThatIsNoJSONIsRefused(t *testing.T) {
	in := struct{ X float64 }{X: math.NaN()}
	_, err := bind.Call[any](t.Context(), shopAt(t, nil).Tools(), shop.ToolGetOrder, in, nil)
	testkit.Failure(t, err, toolc.CodeInvalidInput)
}

type record struct {
	ID     int `json:"id"`
	Status int `json:"status"`
}

func TestATypedRecord(t *testing.T) {
	tests := []struct {
		name, answer string
		middleware   []toolc.Middleware
		want         record
		mismatches   int
	}{
		{name: "is whole, whatever a model is shown", answer: `{"id":1,"status":2}`, want: record{ID: 1, Status: 2}},
		{name: "is not read from what stands for no content"},
		{name: "comes from middleware", middleware: []toolc.Middleware{replacing(`{"id":3}`)}, want: record{ID: 3}},
		{name: "stays zero if that gives no JSON", middleware: []toolc.Middleware{replacing(`{oops`)}, mismatches: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, response := fetch[record](t, answering("application/json", test.answer), test.middleware...)
			if got != test.want || len(response.Mismatches) != test.mismatches {
				t.Errorf("got %+v with the mismatches %v", got, response.Mismatches)
			}
		})
	}
}

func TestAFileIsItsBytesWhateverItsLabel(t *testing.T) {
	for label, content := range map[string]string{
		"image/png":        "\x89PNG",
		"text/plain":       "\ufeffcaf\xe9\r\n",
		"application/json": ` {"base64":"QQ=="} `,
	} {
		t.Run(label, func(t *testing.T) {
			client := shopAt(t, answering(label, content))
			file, err := client.GetProductPhoto(t.Context(), shop.GetProductPhotoInput{SKU: "KTL-1"})
			want := toolc.File{MIME: label, Size: len(content), Content: []byte(content)}
			if err != nil || !reflect.DeepEqual(file, want) {
				t.Errorf("got %+v, %v", file, err)
			}
		})
	}
}

func TestTypedText(t *testing.T) {
	tests := []struct{ name, contentType, answer, want string }{
		{name: "plain", contentType: "text/plain", answer: "a\nb", want: "a\nb"},
		{name: "a JSON string", contentType: "application/json", answer: `"a\nb"`, want: "a\nb"},
		{name: "other JSON", contentType: "application/json", answer: " [1, 2]\n", want: " [1, 2]\n"},
		{name: "JSON like a file", contentType: "application/json", answer: `{"base64":""}`, want: `{"base64":""}`},
		{name: "another charset", contentType: "text/plain; charset=Shift_JIS", answer: "\x93\xfa", want: "\x93\xfa"},
		{name: "nothing", contentType: "text/plain"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, response := fetch[string](t, answering(test.contentType, test.answer))
			if got != test.want || response.Mismatches != nil {
				t.Errorf("got %q with the mismatches %v", got, response.Mismatches)
			}
		})
	}
}

func TestTypedFilesAndTextHonourMiddlewaresResult(t *testing.T) {
	const asFile, asText = `{"mime":"text/plain","size":4,"base64":"bWluZQ=="}`, `"mine"`
	answers := map[string]http.HandlerFunc{
		"binary":  answering("image/png", "\x89PNG"),
		"JSON":    answering("application/json", `{"private":1}`),
		"nothing": answering("", ""),
	}
	for name, api := range answers {
		for form, value := range map[string]string{"a file": asFile, "text": asText} {
			t.Run(form+" in place of "+name, func(t *testing.T) {
				want := toolc.File{MIME: "text/plain", Size: 4, Content: []byte("mine")}
				if file, _ := fetch[toolc.File](t, api, replacing(value)); !reflect.DeepEqual(file, want) {
					t.Errorf("got the file %+v", file)
				}
				if text, _ := fetch[string](t, api, replacing(value)); text != "mine" {
					t.Errorf("got the text %q", text)
				}
			})
		}
	}
}
