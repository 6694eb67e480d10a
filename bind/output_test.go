package bind_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const shopKey = "key-of-the-shop"

func withStatus(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func strictShop(t *testing.T, status int, body string) *shop.Client {
	t.Helper()
	options := testkit.Through(testkit.Direct(withStatus(status, body)))
	client, err := shop.New(append(options, toolc.WithStrictReads(), toolc.WithCredential("apiKey", shopKey))...)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestAnAnswerGoesToTheFieldForItsStatus(t *testing.T) {
	tests := []struct {
		name   string
		status int
		body   string
		want   shop.RefundOrderOutput
	}{
		{"the usual one", 201, `{"amount":"1"}`, shop.RefundOrderOutput{Result: &shop.Refund{Amount: "1"}}},
		{"another", 202, `{"number":4}`, shop.RefundOrderOutput{Accepted: &shop.Ticket{Number: 4}}},
		{"an undeclared one", 200, `{"amount":"1"}`, shop.RefundOrderOutput{Result: &shop.Refund{Amount: "1"}}},
		{"no content", 202, ``, shop.RefundOrderOutput{}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var response toolc.Response
			client := shopAt(t, withStatus(test.status, test.body))
			got, err := client.RefundOrder(t.Context(), shop.RefundOrderInput{Amount: "1"}, toolc.Capture(&response))
			if err != nil || !reflect.DeepEqual(got, test.want) || response.Mismatches != nil {
				t.Errorf("got %+v, %v, %v", got, err, response.Mismatches)
			}
		})
	}
}

func TestAnOutputThatGainedAFieldIsStillFilledAsBefore(t *testing.T) {
	type output struct {
		ID       int64        `json:"id"`
		Accepted *shop.Ticket `json:"202,omitzero" toolc:"status:202"`
	}
	got, _ := fetch[output](t, withStatus(202, `{"id":1,"number":4}`))
	if got.ID != 1 || got.Accepted.GetNumber() != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestACapturedAnswerCanBeReadAsAnotherType(t *testing.T) {
	_, response := fetch[shop.Customer](t, withStatus(202, `{"number":4}`))
	var ticket shop.Ticket
	if err := response.Decode(&ticket); err != nil || ticket.Number != 4 || len(response.Mismatches) != 1 {
		t.Errorf("got %+v, %v, %v", ticket, err, response.Mismatches)
	}
}

func TestABodyWhereTheSpecHasNoneIsAMismatch(t *testing.T) {
	_, response := fetch[struct{}](t, withStatus(200, `{"data":{"secret":1}}`))
	want := []toolc.Fault{{Path: "/data", Message: "has no field in the Output"}}
	if !reflect.DeepEqual(response.Mismatches, want) {
		t.Errorf("got %v", response.Mismatches)
	}
}

func TestStrictReads(t *testing.T) {
	t.Run("a read that fits", func(t *testing.T) {
		order, err := strictShop(t, 200, `{"id":"7"}`).GetOrder(t.Context(), shop.GetOrderInput{})
		if err != nil || order.ID != 7 {
			t.Errorf("got %+v, %v", order, err)
		}
	})
	t.Run("a read that does not", func(t *testing.T) {
		_, err := strictShop(t, 200, `{"id":[],"`+shopKey+`":1}`).GetOrder(t.Context(), shop.GetOrderInput{})
		failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
		if len(failure.Faults) != 2 || failure.UpstreamStatus != 200 || strings.Contains(err.Error(), shopKey) {
			t.Errorf("got %v", err)
		}
		if got := string(failure.Body()); got != `{"id":[],"***":1}` {
			t.Errorf("kept the body %s", got)
		}
	})
	t.Run("a write never fails for it", func(t *testing.T) {
		var response toolc.Response
		client := strictShop(t, 201, `{"other":1}`)
		_, err := client.RefundOrder(t.Context(), shop.RefundOrderInput{Amount: "1"}, toolc.Capture(&response))
		if err != nil || len(response.Mismatches) != 1 {
			t.Errorf("got %v, %v", err, response.Mismatches)
		}
	})
	t.Run("an untyped call is not held to it", func(t *testing.T) {
		tools := strictShop(t, 200, `{"other":1}`).Tools()
		if _, err := tools.Call(t.Context(), shop.ToolGetOrder, []byte(`{"id":1}`)); err != nil {
			t.Error(err)
		}
	})
}

func TestTheBodyOfAnError(t *testing.T) {
	tests := []struct{ name, body, wantDetail, wantError string }{
		{name: "as declared", body: `{"detail":"no"}`, wantDetail: "no"},
		{name: "with a byte order mark", body: "\uFEFF" + `{"detail":"no"}`, wantDetail: "no"},
		{name: "with a secret", body: `{"detail":"key\u002dof-the-shop!"}`, wantDetail: "***!"},
		{name: "in part", body: `{"reason":1,"detail":"no"}`, wantDetail: "no", wantError: "/reason must be a string"},
		{name: "not JSON", body: `<html>`, wantError: "does not fit shop.Problem"},
		{name: "empty", wantError: "there is no body"},
		{name: "too long", body: `{"detail":"` + strings.Repeat("a", 1<<20) + `"}`, wantError: "only the start"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := strictShop(t, 404, test.body).GetOrder(t.Context(), shop.GetOrderInput{})
			failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
			var problem shop.Problem
			err = failure.Decode(&problem)
			isAsWanted := (err == nil) == (test.wantError == "") && strings.Contains(fmt.Sprint(err), test.wantError)
			if !isAsWanted || problem.GetDetail() != test.wantDetail {
				t.Errorf("got %q, %v", problem.GetDetail(), err)
			}
		})
	}
}
