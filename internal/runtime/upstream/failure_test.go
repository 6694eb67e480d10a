package upstream_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const (
	// secretStart is the part of a secret that no escaping changes.
	secretStart = "s3cr3t"
	secret      = secretStart + "/+v"
)

func everyKey() []toolc.Option {
	return []toolc.Option{
		toolc.WithCredential("header", secret+"1"),
		toolc.WithCredential("query", secret+"2"),
		toolc.WithCredential("cookie", secret+"3"),
		toolc.WithHeader("X-Extra", "Token "+secret+"4"),
	}
}

func inUTF16(order binary.ByteOrder, text string) string {
	encoded, _ := binary.Append(nil, order, utf16.Encode([]rune(text)))
	return string(encoded)
}

func inUTF32(order binary.ByteOrder, text string) string {
	encoded, _ := binary.Append(nil, order, []rune(text))
	return string(encoded)
}

func utf16LE(text string) string { return inUTF16(binary.LittleEndian, text) }

func TestExplanations(t *testing.T) {
	tests := []struct{ name, contentType, body, want string }{
		{name: "on one line", contentType: "text/plain", body: " two\n\tlines\n", want: "two lines"},
		{name: "without a body", want: "Bad Request"},
		{name: "binary", contentType: "image/png", body: "\x89PNG", want: "4 bytes of image/png"},
		{name: "in Latin-1", contentType: "text/plain", body: "caf\xe9", want: "café"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			failure := failureOf(t, direct(t, answering(http.StatusBadRequest, test.contentType, test.body)), "list")
			if want := "the API answered 400: " + test.want; failure.Detail != want {
				t.Errorf("got %q, want %q", failure.Detail, want)
			}
		})
	}
}

func TestNoErrorShowsACredential(t *testing.T) {
	apis := map[string]http.HandlerFunc{
		"an echo of the request": func(w http.ResponseWriter, r *http.Request) {
			echo, _ := httputil.DumpRequest(r, false)
			http.Error(w, string(echo), http.StatusForbidden)
		},
		"a dropped connection": func(http.ResponseWriter, *http.Request) { dropConnection() },
		"a redirect that cannot be read": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", "http://[/"+r.URL.RawQuery)
			w.WriteHeader(http.StatusFound)
		},
		"a redirect that is not followed": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/"+r.URL.RawQuery, http.StatusMovedPermanently)
		},
	}
	for name, api := range apis {
		t.Run(name, func(t *testing.T) {
			failure := failureOf(t, served(t, api, everyKey()...), "post")
			if text := allTextOf(&failure); strings.Contains(text, secretStart) {
				t.Errorf("got %s", text)
			}
		})
	}
}

func TestAnEchoedSecretIsMaskedInAnySpelling(t *testing.T) {
	tests := []struct {
		name, echo string
		option     toolc.Option
	}{
		{name: "JSON escapes", echo: `c2VjcmV0\u003d\u003d`, option: toolc.WithCredential("header", "c2VjcmV0==")},
		{name: "an HTML entity", echo: "one&amp;two", option: toolc.WithCredential("header", "one&two")},
		{name: "escaped twice for a URL", echo: "one%252Btwo", option: toolc.WithCredential("query", "one+two")},
		{name: "base64", echo: "b25lK3R3bw==", option: toolc.WithCredential("query", "one+two")},
		{name: "a key as the user", echo: "sk_live_1", option: toolc.WithCredential("basic", "sk_live_1:X")},
		{name: "a password alone", echo: "hunter2", option: toolc.WithCredential("basic", "Jo Doe:hunter2")},
		{name: "one cookie of several", echo: "hunter2", option: toolc.WithHeader("Cookie", "a=1; sid=hunter2")},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			api := answering(http.StatusBadRequest, "text/plain", "2030-01-02 refuses "+test.echo)
			failure := failureOf(t, direct(t, api, test.option, toolc.WithHeader("X-Version", "2030-01-02")), "list")
			if failure.Detail != "the API answered 400: 2030-01-02 refuses ***" {
				t.Errorf("got %s", failure.Detail)
			}
		})
	}
}

func TestAHugeSecretIsMaskedWithAllThatFollowsIt(t *testing.T) {
	for name, huge := range map[string]string{
		"of signs":   strings.Repeat("-", 60_000),
		"of letters": secretStart + strings.Repeat("k", 60_000),
	} {
		t.Run(name, func(t *testing.T) {
			api := answering(http.StatusBadRequest, "text/plain", "refuses "+huge+" today")
			failure := failureOf(t, direct(t, api, toolc.WithCredential("header", huge)), "list")
			if failure.Detail != "the API answered 400: refuses ***" {
				t.Errorf("got %s", failure.Detail)
			}
		})
	}
}

func TestASecretIsMaskedInAnyEncoding(t *testing.T) {
	const password = "пароль-" + secretStart
	const text = "not " + password + " today"
	encodings := map[string]func(string) string{
		"UTF-16LE": utf16LE,
		"UTF-16BE": func(text string) string { return inUTF16(binary.BigEndian, text) },
		"UTF-32LE": func(text string) string { return inUTF32(binary.LittleEndian, text) },
		"UTF-32BE": func(text string) string { return inUTF32(binary.BigEndian, text) },
	}
	for name, encode := range encodings {
		answers := map[string]http.HandlerFunc{
			"declared":    answering(http.StatusBadRequest, "text/plain; charset="+name, encode(text)),
			"with a mark": answering(http.StatusBadRequest, "text/plain", encode("\ufeff"+text)),
			"undeclared":  answering(http.StatusBadRequest, "application/json", encode(text)),
		}
		for how, answer := range answers {
			t.Run(name+" "+how, func(t *testing.T) {
				var response toolc.Response
				set := direct(t, answer, toolc.WithCredential("basic", "me:"+password))
				failure := failureOf(t, set, "list", toolc.Capture(&response))
				if failure.Detail != "the API answered 400: not *** today" {
					t.Errorf("the error says %q", failure.Detail)
				}
				if string(response.Body) != "not *** today" {
					t.Errorf("the captured body is %q", response.Body)
				}
			})
		}
	}
}

func TestASecretIsMaskedUnderAFalseMark(t *testing.T) {
	api := answering(http.StatusBadRequest, "text/plain", "\xff\xfe"+secretStart)
	detail := failureOf(t, direct(t, api, toolc.WithCredential("header", secretStart)), "list").Detail
	if strings.Contains(utf16LE(detail), secretStart) {
		t.Errorf("the secret can be had back from %q", detail)
	}
}

func TestNoPartOfASecretShowsWhereAnAnswerIsCut(t *testing.T) {
	const long = "zqzq/zqzq+zqzq zqzq"
	spellings := map[string]string{
		"plain":   long,
		"for URL": url.QueryEscape(long),
		"base64":  base64.StdEncoding.EncodeToString([]byte(long)),
		"UTF-16":  utf16LE(long),
	}
	key := toolc.WithCredential("header", long)
	for name, spelling := range spellings {
		start := strings.ReplaceAll(spelling, "\x00", "")[:2]
		t.Run(name+" at the limit on its size", func(t *testing.T) {
			for kept := range len(spelling) {
				api := answering(http.StatusBadRequest, "text/plain", "not "+spelling+" today")
				limit := toolc.WithLimits(toolc.Limits{ResponseBytes: len("not ") + kept})
				var response toolc.Response
				detail := failureOf(t, direct(t, api, key, limit), "list", toolc.Capture(&response)).Detail
				captured := strings.ReplaceAll(string(response.Body), "\x00", "")
				if strings.Contains(detail+captured, start) {
					t.Fatalf("with %d bytes of it: %q and %q", kept, detail, response.Body)
				}
			}
		})
		t.Run(name+" where reading or showing it stops", func(t *testing.T) {
			var body string
			set := direct(t, func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, body, http.StatusBadRequest)
			}, key)
			// Each repeat shrinks to a few characters, so the end of what was read comes into view.
			for shift := 0; shift < len(spelling); shift += 3 {
				repeats := strings.Repeat(" ", 31000+shift) + strings.Repeat(spelling+"   ", 200)
				for _, body = range []string{repeats, strings.Repeat("x", 1980+shift) + spelling} {
					if detail := failureOf(t, set, "list").Detail; strings.Contains(detail, start) {
						t.Fatalf("got %q", detail)
					}
				}
			}
		})
	}
}

func TestRandomSecretsAreMasked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var echo string
	set := direct(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "not "+echo+"!", http.StatusBadRequest)
	})
	for range 100 {
		key := "key" + testkit.Pick(random, testkit.Texts()...) + testkit.Pick(random, testkit.Texts()...) + "end"
		quoted := fmt.Sprintf("%q", key)
		echo = testkit.Pick(random, key, url.QueryEscape(key), url.PathEscape(key), quoted[1:len(quoted)-1])
		_, err := set.Call(toolc.ContextWithCredential(t.Context(), "test", "header", key), "list", nil)
		if detail := testkit.Failure(t, err, toolc.CodeUpstreamFailed).Detail; !strings.HasSuffix(detail, "not ***!") {
			t.Fatalf("%s as %s gave %s", key, echo, detail)
		}
	}
}

func TestCaptureMasksOnlyAFailure(t *testing.T) {
	tests := []struct {
		name       string
		status     int
		body, want string
	}{
		{name: "a failure", status: 400, body: "not " + secret + "1\r\n", want: "not ***\r\n"},
		{name: "a failure without a secret", status: 400, body: utf16LE("no"), want: utf16LE("no")},
		{name: "a success", status: 200, body: "yes " + secret + "1", want: "yes " + secret + "1"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var response toolc.Response
			set := direct(t, answering(test.status, "text/plain", test.body), everyKey()...)
			_, _ = set.Call(t.Context(), "list", nil, toolc.Capture(&response))
			if response.Status != test.status || string(response.Body) != test.want {
				t.Errorf("got %d %q, want %q", response.Status, response.Body, test.want)
			}
		})
	}
}

func TestOnlyTheStartOfALargeFailureIsMasked(t *testing.T) {
	// One secret at the start is all that the error needs masked, and masking copies the text around it.
	body := []byte("not " + secret + "1" + strings.Repeat(" and so on", 1<<20))
	set := served(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		w.WriteHeader(http.StatusBadRequest)
		_, _ = w.Write(body)
	}, everyKey()...)
	var failure toolc.Error
	allocated := testkit.Allocated(func() { failure = failureOf(t, set, "list") })
	if allocated > len(body)*3/2 || len(failure.Detail) > 2100 {
		t.Errorf("%d bytes took %d, and gave a detail of %d", len(body), allocated, len(failure.Detail))
	}
}
