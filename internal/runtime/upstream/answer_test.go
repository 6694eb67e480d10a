package upstream_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/binary"
	"io"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var plotsSpec = testkit.Spec(`
paths:
  /plots:
    post:
      operationId: add
      responses:
        201: {headers: {etag: {}, X-Left: {}, Content-Type: {}, Set-Cookie: {}}}
        400: {headers: {X-Fault: {}}}
components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}}
`)

// addPlot makes a call that is answered 201 with these headers and this body.
func addPlot(t *testing.T, header http.Header, body []byte) (*toolc.Result, error) {
	client := testkit.Direct(func(w http.ResponseWriter, _ *http.Request) {
		maps.Copy(w.Header(), header)
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write(body)
	})
	options := append(testkit.Through(client), toolc.WithCredential("key", "hush-hush"))
	return testkit.Set(t, plotsSpec, options...).Call(t.Context(), "add", nil)
}

func TestDeclaredHeadersAreShown(t *testing.T) {
	sent := http.Header{
		"Location":     {"/plots/7?key=hush-hush"},
		"Etag":         {`"v1"`},
		"Content-Type": {"application/json"},
		"Set-Cookie":   {"session=1"},
		"X-Fault":      {"declared only for a failure"},
		"X-Other":      {"not declared"},
	}
	t.Run("beside a value", func(t *testing.T) {
		result, err := addPlot(t, sent, []byte(`{"id":7}`))
		if err != nil {
			t.Fatal(err)
		}
		testkit.SameJSON(t, result.Value, `{"id":7}`)
		want := http.Header{"Location": {"/plots/7?key=***"}, "Etag": {`"v1"`}}
		if !reflect.DeepEqual(result.Header, want) {
			t.Errorf("got %v, want %v", result.Header, want)
		}
		if notes := result.Notes(); notes != "Header Etag: \"v1\"\nHeader Location: /plots/7?key=***" {
			t.Errorf("got the notes %q", notes)
		}
	})
	t.Run("in place of one", func(t *testing.T) {
		result, err := addPlot(t, sent, nil)
		if err != nil || result.Header != nil {
			t.Fatal(result, err)
		}
		testkit.SameJSON(t, result.Value, `{"status":201,"headers":`+
			`{"Content-Type":"application/json","Etag":"\"v1\"","Location":"/plots/7?key=***"}}`)
	})
}

func compressed[W io.WriteCloser](content []byte, open func(io.Writer) W) []byte {
	var out bytes.Buffer
	w := open(&out)
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func bareDeflate(w io.Writer) *flate.Writer {
	writer, _ := flate.NewWriter(w, flate.DefaultCompression)
	return writer
}

func TestCompressedAnswers(t *testing.T) {
	value := []byte(`{"id":7}`)
	deflated := compressed(value, zlib.NewWriter)
	tests := []struct {
		name, coding string
		body         []byte
	}{
		{name: "deflate", coding: "deflate", body: deflated},
		{name: "deflate without its wrapper", coding: "Deflate", body: compressed(value, bareDeflate)},
		{name: "the old name of gzip", coding: "x-gzip", body: compressed(value, gzip.NewWriter)},
		{name: "two codings", coding: "deflate, gzip", body: compressed(deflated, gzip.NewWriter)},
		{name: "a word that is no coding", coding: "UTF-8", body: value},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			header := http.Header{"Content-Type": {"application/json"}, "Content-Encoding": {test.coding}}
			result, err := addPlot(t, header, test.body)
			if err != nil {
				t.Fatal(err)
			}
			testkit.SameJSON(t, result.Value, string(value))
		})
	}
	t.Run("a coding that cannot be read", func(t *testing.T) {
		_, err := addPlot(t, http.Header{"Content-Encoding": {"br"}}, []byte("\x0b\x03\x80"))
		failure := testkit.Failure(t, err, toolc.CodeUpstreamFailed)
		if failure.Effect != toolc.EffectDone || !strings.Contains(failure.Detail, "compressed with br") {
			t.Errorf("got %v with the effect %v", err, failure.Effect)
		}
	})
}

func TestAnswersInUTF16OfEitherOrder(t *testing.T) {
	orders := map[string]binary.ByteOrder{"le": binary.LittleEndian, "be": binary.BigEndian}
	for ending, order := range orders {
		tests := []struct{ name, media, text, want string }{
			{name: "declared", media: "text/plain; charset=UTF-16" + ending, text: "茶道\r\n", want: `"茶道\r\n"`},
			{name: "marked", media: "text/plain; charset=utf-16", text: "\ufeff茶道", want: `"茶道"`},
			{name: "told by its zeros", media: "text/plain; charset=utf-16", text: "茶 tea", want: `"茶 tea"`},
			{name: "JSON that says nothing", media: "application/json", text: `{"a":"茶"}`, want: `{"a":"茶"}`},
		}
		for _, test := range tests {
			t.Run(test.name+" "+ending, func(t *testing.T) {
				result, err := addPlot(t, http.Header{"Content-Type": {test.media}}, []byte(inUTF16(order, test.text)))
				if err != nil {
					t.Fatal(err)
				}
				testkit.SameJSON(t, result.Value, test.want)
			})
		}
	}
}
