package bind_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/bind"
	"github.com/toolc/toolc/generated/shop"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func tailing(t *testing.T, stream string, options ...toolc.Option) *toolc.Set {
	options = append(options, testkit.Through(testkit.Direct(answering("text/event-stream", stream)))...)
	return testkit.Set(t, testkit.Spec("paths: {/a: {get: {operationId: tail}}}"), options...)
}

type tick struct {
	N    int    `json:"n"`
	Word string `json:"word,omitzero"`
}

func TestTypedEvents(t *testing.T) {
	const first = "data: {\"n\": 1, \"word\": \"a\"}\n\n"
	tests := []struct {
		name, rest, want, wantError, wantMismatch string
		options                                   []toolc.Option
	}{
		{name: "each is read afresh", rest: "data: {\"n\": 2}\n\n", want: "{1 a}{2 }"},
		{name: "a field that does not fit", rest: "data: {\"n\": []}\n\n", want: "{1 a}{0 }", wantMismatch: "/1/n"},
		{
			name: "the same, strictly", rest: "data: {\"n\": []}\n\n", want: "{1 a}", wantError: "/1/n",
			options: []toolc.Option{toolc.WithStrictReads()},
		},
		{name: "another kind", rest: "data: oops\n\n", want: "{1 a}", wantError: "does not fit its Go type"},
		{name: "a heartbeat", rest: "event: ping\ndata: {\"at\": 1}\n\n" + first, want: "{1 a}{1 a}"},
		{name: "an error", rest: "event: error\ndata: {\"why\": \"busy\"}\n\n", want: "{1 a}", wantError: "busy"},
		{name: "an error that the type holds", rest: "event: error\ndata: {\"n\": 5}\n\n", want: "{1 a}{5 }"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var response toolc.Response
			var got, gotError, gotMismatch string
			set := tailing(t, first+test.rest, test.options...)
			capture := []toolc.CallOption{toolc.Capture(&response)}
			for event, err := range bind.Stream[tick](t.Context(), set, "tail", struct{}{}, capture) {
				if err != nil {
					gotError = err.Error()
				} else {
					got += fmt.Sprint(event)
				}
			}
			for _, fault := range response.Mismatches {
				gotMismatch += fault.Path
			}
			isRightError := strings.Contains(gotError, test.wantError) && (gotError == "") == (test.wantError == "")
			if got != test.want || !isRightError || gotMismatch != test.wantMismatch {
				t.Errorf("got %s, the error %q and the mismatches %q", got, gotError, gotMismatch)
			}
		})
	}
}

func TestAStreamThatALimitEndsIsNoOutput(t *testing.T) {
	set := tailing(t, strings.Repeat("data: 1\n\n", 9), toolc.WithLimits(toolc.Limits{ResponseBytes: 12}))
	var response toolc.Response
	_, err := bind.Call[string](t.Context(), set, "tail", struct{}{}, []toolc.CallOption{toolc.Capture(&response)})
	testkit.Failure(t, err, toolc.CodeUpstreamFailed)
	if !response.Unfinished || string(response.Body) != "data: 1\n\n" {
		t.Errorf("captured %+v", response)
	}
	_, err = bind.Call[tick](t.Context(), set, "tail", struct{}{}, nil)
	testkit.Failure(t, err, toolc.CodeUpstreamFailed)
}

func TestATypedFileDoesNotCountAgainstTheDefaultLimit(t *testing.T) {
	in := shop.UploadProductPhotoInput{SKU: "KTL-1", Photo: make([]byte, 5<<20)}
	var sent int64
	count := func(_ http.ResponseWriter, r *http.Request) { sent, _ = io.Copy(io.Discard, r.Body) }
	if _, err := shopAt(t, count).UploadProductPhoto(t.Context(), in); err != nil || sent < 5<<20 {
		t.Errorf("got %v after %d bytes", err, sent)
	}

	limited, err := shop.New(toolc.WithMock(), toolc.WithLimits(toolc.Limits{ArgumentBytes: 1 << 20}))
	if err != nil {
		t.Fatal(err)
	}
	_, err = limited.UploadProductPhoto(t.Context(), in)
	testkit.Failure(t, err, toolc.CodeInputTooLarge)
}

func TestADownloadLeavesAnOutputThatIsNoFileZero(t *testing.T) {
	const order = `{"id": 7}`
	var written bytes.Buffer
	client := shopAt(t, answering("application/json", order))
	got, err := client.GetOrder(t.Context(), shop.GetOrderInput{ID: 7}, toolc.Download(&written))
	if err != nil || got.ID != 0 || written.String() != order {
		t.Errorf("got %+v and %v, and %q was written", got, err, &written)
	}
}
