package upstream_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/upstream"
	"github.com/toolc/toolc/internal/text/charset"
)

func TestTheValueOfEachKindOfAnswer(t *testing.T) {
	tests := []struct{ name, contentType, body, want string }{
		{name: "JSON is unchanged", contentType: "application/json", body: "{\"n\": 1.10}\n", want: `{"n": 1.10}`},
		{name: "after a mark", contentType: "application/json", body: "\ufeff{\"n\": 1.10}\n", want: `{"n": 1.10}`},
		{name: "JSON in UTF-16", contentType: "application/json", body: utf16LE("\ufeff[1]"), want: `[1]`},
		{name: "JSON in Latin-1", contentType: "application/json", body: "[\"\xe9\"]", want: `["é"]`},
		{name: "broken JSON is text", contentType: "application/json", body: "{oops", want: `"{oops"`},
		{name: "JSON that is called text", contentType: "text/plain", body: "[1]", want: `[1]`},
		{name: "a number in text stays text", contentType: "text/plain", body: "7", want: `"7"`},
		{name: "Latin-1", contentType: "text/csv; charset=latin1", body: "caf\xe9", want: `"café"`},
		{
			name: "a charset that cannot be read", contentType: "text/plain; charset=Shift_JIS", body: "\x93\xfa",
			want: `{"mime":"text/plain","size":2,"base64":"k/o="}`,
		},
		{
			name: "binary", contentType: "image/png", body: "\x89P",
			want: `{"mime":"image/png","size":2,"base64":"iVA="}`,
		},
		{name: "nothing", want: `{"status":200}`},
		{name: "only white space", contentType: "application/json", body: "\n", want: `{"status":200}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			set := direct(t, answering(http.StatusOK, test.contentType, test.body))
			if got := listed(t, set); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func FuzzText(f *testing.F) {
	f.Add([]byte("\"quoted\"\\\r\n\x00\x7f é茶😀 caf\xe9 \x81 \xe8\x8c"))
	f.Fuzz(func(t *testing.T, text []byte) {
		// The first letter keeps the text from starting with a byte order mark.
		response := upstream.JSONResponse(append([]byte("a"), text...))
		response.Header.Set("Content-Type", "text/plain")
		mended, _ := charset.Mend(response.Body)
		if got, want := response.Value(model.AnswerText), tree.NewString(mended).JSON(); !bytes.Equal(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestTheLimitOnAnAnswer(t *testing.T) {
	ten := toolc.WithLimits(toolc.Limits{ResponseBytes: 10})
	t.Run("by default", func(t *testing.T) {
		set := direct(t, answering(http.StatusOK, "text/plain", strings.Repeat("x", 32<<20+1)))
		detail := failureOf(t, set, "list").Detail
		if !strings.HasSuffix(detail, "the limit of 33554432 bytes; ask for less, or raise the limit") {
			t.Errorf("got %s", detail)
		}
	})
	t.Run("may be reached", func(t *testing.T) {
		set := direct(t, answering(http.StatusOK, "text/plain", "0123456789"), ten)
		testkit.SameJSON(t, listed(t, set), `"0123456789"`)
	})
	t.Run("counts what gzip unpacks to", func(t *testing.T) {
		packed := func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer := gzip.NewWriter(w)
			fmt.Fprint(packer, "0123456789!")
			_ = packer.Close()
		}
		testkit.SameJSON(t, listed(t, direct(t, packed)), `"0123456789!"`)
		if detail := failureOf(t, direct(t, packed, ten), "list").Detail; !strings.Contains(detail, "of 10 bytes") {
			t.Errorf("got %s", detail)
		}
	})
}

func TestAFalseLengthTakesNoMemory(t *testing.T) {
	liar := testkit.Transport(func(*http.Request) (*http.Response, error) {
		body := io.NopCloser(strings.NewReader("short"))
		return &http.Response{StatusCode: http.StatusOK, ContentLength: 1 << 30, Body: body}, nil
	})
	noLimit := toolc.WithLimits(toolc.Limits{ResponseBytes: math.MaxInt})
	set := testkit.Set(t, apiSpec, append(testkit.Through(&http.Client{Transport: liar}), noLimit)...)
	if allocated := testkit.Allocated(func() { listed(t, set) }); allocated > 8<<20 {
		t.Errorf("it took %d bytes", allocated)
	}
}
