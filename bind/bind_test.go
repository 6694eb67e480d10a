package bind_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/mock"
)

// answering returns a client whose API gives one answer, and where the last request's body goes.
func answering(t *testing.T, contentType, answer string) (*shop.Client, *[]byte) {
	sent := new([]byte)
	client, err := shop.New(toolc.WithBaseURL(testkit.Server(t, func(w http.ResponseWriter, r *http.Request) {
		*sent, _ = io.ReadAll(r.Body)
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, answer)
	})))
	if err != nil {
		t.Fatal(err)
	}
	return client, sent
}

func TestATypedCallNeverFailsOnASuccess(t *testing.T) {
	for answer, want := range map[string]struct {
		order      shop.Order
		mismatches []string
	}{
		``:          {},
		`not JSON`:  {mismatches: []string{""}},
		`{"ID": 1}`: {},
		`{"id": 7.0, "state": 1, "customer": {"name": "A", "email": []}, "note": 2, "lines": [{"quantity": "x", "sku": "B"}]}`: {
			shop.Order{ID: 7, Customer: shop.Customer{Name: "A"}, Lines: []shop.OrderLine{{SKU: "B"}}}, []string{"/state", "/customer/email", "/note", "/lines/0/quantity"},
		},
		`{"payment": {"method": "invoice", "dueInDays": 3}, "note": null}`: {order: shop.Order{
			Payment: new(shop.PaymentFromInvoice(shop.Invoice{Method: "invoice", DueInDays: new(int64(3))})), Note: toolc.Null[string](),
		}},
		`{"payment": {"method":"barter"}}`: {order: shop.Order{Payment: &shop.Payment{Unknown: json.RawMessage(`{"method":"barter"}`)}}},
	} {
		client, _ := answering(t, "application/json", answer)
		var response toolc.Response
		order, err := client.GetOrder(t.Context(), shop.GetOrderInput{ID: 7}, toolc.Capture(&response))
		var mismatches []string
		for _, fault := range response.Mismatches {
			mismatches = append(mismatches, fault.Path)
		}
		if err != nil || !reflect.DeepEqual(order, want.order) || !reflect.DeepEqual(mismatches, want.mismatches) || response.Status != 200 || string(response.Body) != answer {
			t.Errorf("%s: got %+v, %q, %v", answer, order, mismatches, err)
		}
	}
}

func TestAVariantFillsInItsDiscriminator(t *testing.T) {
	client, sent := answering(t, "", "")
	_, err := client.CreateOrder(t.Context(), shop.CreateOrderInput{
		Customer: shop.Customer{Name: "<A>"}, Lines: []shop.OrderLine{{SKU: "B", Quantity: 1}}, Payment: new(shop.PaymentFromCard(shop.Card{Token: "t"})),
	})
	if want := `{"customer":{"name":"<A>"},"lines":[{"sku":"B","quantity":1}],"payment":{"method":"card","token":"t"}}`; err != nil || string(*sent) != want {
		t.Errorf("sent %s, %v", *sent, err)
	}
}

func TestAFileIsItsBytesWhateverItsLabel(t *testing.T) {
	client, _ := answering(t, "text/plain", "PNG")
	if file, err := client.GetProductPhoto(t.Context(), shop.GetProductPhotoInput{SKU: "KTL-1"}); err != nil || string(file.Content) != "PNG" || file.Size != 3 {
		t.Error(file, err)
	}
}

func TestInputsMarshalToTheirArgumentsAndBack(t *testing.T) {
	client, _ := answering(t, "", "")
	for name, input := range map[string]any{
		shop.ToolCreateOrder: shop.CreateOrderInput{}, shop.ToolUpdateOrder: shop.UpdateOrderInput{},
		shop.ToolSearchProducts: shop.SearchProductsInput{}, shop.ToolUploadProductPhoto: shop.UploadProductPhotoInput{},
	} {
		found, _ := client.Tools().Lookup(name)
		tool := handle.Model(found)
		for seed := range uint64(100) {
			args := mock.Value(tool.Catalog.Defs, tool.Input, mock.Style{Seed: seed, OptionalDepth: 4, Texts: testkit.Texts()})
			value := reflect.New(reflect.TypeOf(input))
			if err := json.Unmarshal(args.JSON(), value.Interface()); err != nil {
				t.Fatal(args, err)
			}
			standard, _ := json.Marshal(value.Interface())
			ours, _ := bind.Marshal(value.Elem().Interface())
			testkit.SameJSON(t, standard, args.String())
			testkit.SameJSON(t, ours, args.String())
		}
	}
}

func FuzzDecodingIsStable(f *testing.F) {
	f.Add([]byte(`{"id":1e2,"payment":{"method":"card","token":1},"note":null,"lines":[{},null]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second shop.Order
		_ = bind.Unmarshal(data, &first) // what does not fit stays zero
		text, err := bind.Marshal(first)
		if err == nil {
			err = bind.Unmarshal(text, &second)
		}
		if again, _ := bind.Marshal(second); err != nil || string(again) != string(text) {
			t.Fatalf("%s became %s (%v)", text, again, err)
		}
	})
}
