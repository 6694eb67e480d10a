package remote_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// echo follows ?to=URL, refuses ?status=401, and otherwise answers with what it was shown.
func echo(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	switch {
	case query.Has("to"):
		http.Redirect(w, r, query.Get("to"), http.StatusTemporaryRedirect)
	case query.Has("status"):
		w.WriteHeader(http.StatusUnauthorized)
	default:
		fmt.Fprint(w, testkit.Shown(r))
	}
}

func via(server, to string) string { return server + "/?to=" + url.QueryEscape(to) }

func filesOf(id *testkit.Identity) remote.TLS {
	return remote.TLS{CACert: id.CACert, Cert: id.Cert, Key: id.Key}
}

// fetch returns the text of an answer, or of the error.
func fetch(t *testing.T, access remote.Access, home, address string) string {
	t.Helper()
	access.Home, _ = url.Parse(home)
	u, _ := url.Parse(address)
	response, err := (&remote.Fetcher{Access: access}).Get(t.Context(), u)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

func TestSecretsStayAtTheirOrigin(t *testing.T) {
	id := testkit.NewIdentity(t)
	home, other := id.Server(t, tls.RequestClientCert, echo), id.Server(t, tls.RequestClientCert, echo)
	access := remote.Access{Headers: []remote.Header{{Name: "X-Token", Value: "t"}}, TLS: filesOf(id)}
	client, err := access.TLS.Client()
	if err != nil {
		t.Fatal(err)
	}
	tests := []struct{ name, address, fetched, called string }{
		{"the origin", home, "agent with t", "agent"},
		{"a redirect within it", via(home, "/b"), "agent with t", "agent"},
		{"a redirect to another port", via(home, other), "nobody", "nobody"},
		{"a redirect within that", via(home, via(other, "/b")), "nobody", "nobody"},
		{"a redirect back", via(home, via(other, home)), "nobody", "nobody"},
		{"a redirect to plain HTTP", via(home, testkit.Server(t, echo)), "nobody", "nobody"},
		{"another origin, such as a $ref or a token URL", other, "nobody", "agent"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := fetch(t, access, home, test.address); got != test.fetched {
				t.Errorf("a fetch showed %q, want %q", got, test.fetched)
			}
			response, err := client.Get(test.address)
			if err != nil {
				t.Fatal(err)
			}
			defer response.Body.Close()
			if got, _ := io.ReadAll(response.Body); string(got) != test.called {
				t.Errorf("a call showed %q, want %q", got, test.called)
			}
		})
	}
}

func TestARedirectIsNotToldTheQuery(t *testing.T) {
	other := testkit.Server(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "from:", r.Referer()) })
	home := testkit.Server(t, echo)
	if got := fetch(t, remote.Access{}, home, via(home, other)+"&key=secret"); got != "from:" {
		t.Errorf("got %q", got)
	}
}

func TestFetch(t *testing.T) {
	id := testkit.NewIdentity(t)
	mutual, plain := id.Server(t, tls.RequireAndVerifyClientCert, echo), testkit.Server(t, echo)
	looping := testkit.Server(t, http.RedirectHandler("/", http.StatusFound).ServeHTTP)
	t.Setenv("TOKEN", " t\n")
	t.Setenv("BROKEN", "secret\nsecret")
	from := func(variable string) remote.Access {
		return remote.Access{Headers: []remote.Header{{Name: "X-Token", Variable: variable}}}
	}
	tests := []struct {
		name          string
		access        remote.Access
		address, want string
	}{
		{"mutual TLS", remote.Access{TLS: filesOf(id)}, mutual, "agent"},
		{"an unknown authority", remote.Access{}, mutual, "name its authority with --cacert"},
		{"another authority", remote.Access{TLS: remote.TLS{CACert: id.Cert}}, mutual, "unknown authority"},
		{"a variable", from("TOKEN"), plain, "nobody with t"},
		{"an unset variable", from("NOT_SET"), plain, "NOT_SET, which specHeaders names for X-Token, is not set"},
		{"a token in place of a variable", from("ghp_secret"), plain, "names for X-Token is not set"},
		{"a line break in a variable", from("BROKEN"), plain, "has a line break"},
		{"no token", remote.Access{}, plain + "?status", "401 Unauthorized; give a token with --spec-header"},
		{"a token that stayed behind", from("TOKEN"), via(plain, testkit.Server(t, echo)+"?status"), "never leave"},
		{"a loop", remote.Access{}, looping, "10 redirects"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := fetch(t, test.access, test.address, test.address)
			if !strings.Contains(got, test.want) || strings.Contains(got, "secret") {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestFiles(t *testing.T) {
	id := testkit.NewIdentity(t)
	server := id.Server(t, tls.RequireAndVerifyClientCert, echo)
	read := func(path string) string {
		text, _ := os.ReadFile(path)
		return string(text)
	}
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	both := read(id.Key) + read(id.Cert)
	fromWindows := write("\uFEFF" + strings.ReplaceAll(both, "\n", "\r\n"))
	encrypted := write(strings.ReplaceAll(read(id.Key), "PRIVATE", "ENCRYPTED PRIVATE"))
	tests := []struct {
		name  string
		files remote.TLS
		want  string
	}{
		{"a key in the certificate's file", remote.TLS{CACert: id.CACert, Cert: write(both)}, "agent"},
		{"a BOM and CRLF", remote.TLS{CACert: id.CACert, Cert: fromWindows}, "agent"},
		{"a missing file", remote.TLS{CACert: "lost.pem"}, "cacert: open lost.pem"},
		{"no authority", remote.TLS{CACert: id.Key}, "holds no certificate"},
		{"no key", remote.TLS{Cert: id.Cert}, "name the key's file with --key"},
		{"no certificate", remote.TLS{Key: id.Key}, "key is given without cert"},
		{"another's key", remote.TLS{Cert: id.Cert, Key: testkit.NewIdentity(t).Key}, "give a matching pair"},
		{"a passphrase", remote.TLS{Cert: id.Cert, Key: encrypted}, "has a passphrase"},
		{"a key in place of its file", remote.TLS{Cert: id.Cert, Key: read(id.Key)}, "not its content"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := fetch(t, remote.Access{TLS: test.files}, server, server)
			if !strings.Contains(got, test.want) || strings.Contains(got, "BEGIN") {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestParseHeader(t *testing.T) {
	t.Run("a value with a colon", func(t *testing.T) {
		got, err := remote.ParseHeader(" X-Token :  a:b ")
		if want := (remote.Header{Name: "X-Token", Value: "a:b"}); err != nil || got != want {
			t.Errorf("got %v, %v", got, err)
		}
	})
	for name, text := range map[string]string{
		"no colon": "secret", "a space in the name": "Bearer secret: a", "no value": "secret:", "lines": "A: secret\nB",
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := remote.ParseHeader(text); err == nil || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestWithReplacesOnlyWhatIsStated(t *testing.T) {
	access := remote.Access{
		Headers: []remote.Header{{Name: "A", Variable: "A"}, {Name: "B", Variable: "B"}},
		TLS:     remote.TLS{CACert: "ca", Cert: "old", Key: "old.key"},
	}
	got := access.With(remote.Access{Headers: []remote.Header{{Name: "a", Value: "1"}}, TLS: remote.TLS{Cert: "new"}})
	want := remote.Access{
		Headers: []remote.Header{{Name: "B", Variable: "B"}, {Name: "a", Value: "1"}},
		TLS:     remote.TLS{CACert: "ca", Cert: "new"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
