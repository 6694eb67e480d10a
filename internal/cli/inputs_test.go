package cli_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
)

// vendor serves a spec at every path that ends with .yaml, and elsewhere answers with what it was shown.
type vendor struct {
	url string

	mutex sync.Mutex
	shown []string
}

func newVendor(t *testing.T, id *testkit.Identity, policy tls.ClientAuthType, spec string) *vendor {
	v := &vendor{}
	v.url = id.Server(t, policy, func(w http.ResponseWriter, r *http.Request) {
		v.mutex.Lock()
		defer v.mutex.Unlock()
		v.shown = append(v.shown, testkit.Shown(r))
		if strings.HasSuffix(r.URL.Path, ".yaml") {
			fmt.Fprint(w, spec)
		} else {
			fmt.Fprint(w, testkit.Shown(r))
		}
	})
	return v
}

// saw wants what the requests since the last check have shown, parted by commas.
func (v *vendor) saw(t *testing.T, want string) {
	t.Helper()
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if got := strings.Join(v.shown, ", "); got != want {
		t.Errorf("the server saw %q, want %q", got, want)
	}
	v.shown = nil
}

func tlsFlags(id *testkit.Identity, scope string) string {
	return fmt.Sprintf(" --cacert %s --cert %s%s --key %[2]s%[4]s ", id.CACert, scope, id.Cert, id.Key)
}

var whoSpec = specOfPaths("/who: {get: {operationId: who}}")

func TestMutualTLSServesFetchesAndCalls(t *testing.T) {
	id := testkit.NewIdentity(t)
	shop := newVendor(t, id, tls.RequireAndVerifyClientCert, whoSpec)
	w := newWorkspace(t, nil)
	source := shop.url + "/shop.yaml --spec-header X-Token:secret" + tlsFlags(id, "")

	w.exits(0, "call "+source+"who --base-url "+shop.url)
	shop.saw(t, "agent with secret, agent")

	w.exits(0, "generate --out gen "+source)
	stdout, _ := w.exits(0, "call gen who --base-url "+shop.url+tlsFlags(id, "gen="))
	w.contains(stdout, "agent")
	w.exits(1, "call gen who --retries 0 --base-url "+shop.url+" --cacert "+id.CACert)
	shop.saw(t, "agent with secret, agent")
}

func TestInitWritesAConfigThatFetchesAndStoresNoSecret(t *testing.T) {
	id := testkit.NewIdentity(t)
	shop := newVendor(t, id, tls.RequireAndVerifyClientCert, whoSpec)
	w := newWorkspace(t, map[string]string{"fix.yaml": overlayOf("{target: $..get, update: {operationId: mended}}")})
	flags := tlsFlags(id, "") + "--overlay fix.yaml --spec-header x-token:s3cr3t"
	stdout, _ := w.exits(0, "init "+shop.url+"/shop.yaml"+flags)
	w.contains(stdout, "set SPEC_X_TOKEN")

	t.Setenv("SPEC_X_TOKEN", "")
	_, stderr := w.exits(2, "generate")
	w.contains(stderr, "SPEC_X_TOKEN, which specHeaders names for X-Token, is not set")
	t.Setenv("SPEC_X_TOKEN", "s3cr3t")
	w.exits(0, "generate")
	shop.saw(t, "agent with s3cr3t, agent with s3cr3t")
	w.contains(w.read("generated/shop/TOOLS.md"), "mended")
	for path, text := range w.everything() {
		if strings.Contains(text, "s3cr3t") {
			t.Errorf("%s has the token", path)
		}
	}
}

func TestSecretsGoOnlyToTheSourceThatTheyAreFor(t *testing.T) {
	id := testkit.NewIdentity(t)
	till := newVendor(t, id, tls.RequestClientCert, specOfPaths("/b: {get: {}}"))
	shop := newVendor(t, id, tls.RequestClientCert, whoSpec)
	referrer := newVendor(t, id, tls.RequestClientCert, "{openapi: 3.1.0, paths: {$ref: '"+till.url+"/a.yaml#/paths'}}")
	shopSpec, tillSpec := shop.url+"/shop.yaml", till.url+"/till.yaml"
	t.Setenv("TOKEN", "t")
	w := newWorkspace(t, map[string]string{
		"local.yaml":   whoSpec,
		"extends.yaml": overlayOf("{target: $, update: {}}") + "extends: " + shopSpec,
		"toolc.yaml": configOfCatalogs(fmt.Sprintf(
			"{source: %q, out: gen, specHeaders: {X-Token: TOKEN}, cacert: %q, cert: %q, key: %q}",
			shopSpec, id.CACert, id.Cert, id.Key)),
	})
	secrets := func(scope string) string { return tlsFlags(id, scope) + "--spec-header " + scope + "X-Token:t" }
	both := shopSpec + " " + tillSpec
	const shown, twice = "agent with t", "agent with t, agent with t"
	tests := []struct {
		name, line string
		code       int
		shop, till string
	}{
		{name: "a config", line: "generate", shop: shown},
		{name: "its diff", line: "diff gen " + shop.url + "/v2.yaml", shop: shown},
		{name: "its diff with another origin", line: "diff gen " + tillSpec, code: 1, till: "nobody"},
		{name: "and flags for that", line: "diff gen " + tillSpec + secrets(""), code: 1, till: shown},
		{name: "one of several", line: "mcp " + both + secrets("shop="), shop: shown, till: "nobody"},
		{name: "none of several", line: "mcp " + both + secrets(""), code: 2},
		{name: "a diff within an origin", line: "diff " + shopSpec + " " + shopSpec + secrets(""), shop: twice},
		{name: "a diff with a file", line: "diff local.yaml " + shopSpec + secrets(""), code: 1, shop: shown},
		{name: "a diff of two origins", line: "diff " + both + secrets(""), code: 2},
		{
			name: "one side of it", line: "diff " + both + secrets("old="),
			code: 1, shop: shown, till: "nobody",
		},
		{
			name: "a $ref", line: "list " + referrer.url + "/a.yaml --allow-ref " + till.url + secrets(""),
			till: "nobody",
		},
		{
			name: "an overlay elsewhere", line: "list " + shopSpec + " --overlay " + tillSpec + secrets(""),
			code: 1, shop: shown, till: "nobody",
		},
		{name: "what an overlay extends", line: "list extends.yaml --allow-ref " + shop.url + secrets(""), shop: shown},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			workspace{T: t, root: w.root}.exits(test.code, test.line)
			shop.saw(t, test.shop)
			till.saw(t, test.till)
		})
	}
}

func TestInputsThatCannotBeUsedAreReportedWithoutTheirSecret(t *testing.T) {
	config := func(keys string) string { return configOfCatalogs("{source: shop.yaml, out: gen, " + keys + "}") }
	w := newWorkspace(t, map[string]string{
		"shop.yaml":  whoSpec,
		"value.yaml": config("specHeaders: {Authorization: Bearer s3cr3t}"),
		"name.yaml":  config("specHeaders: {'Authorization: Bearer s3cr3t': A}"),
		"list.yaml":  config("specHeaders: ['Authorization: Bearer s3cr3t']"),
		"text.yaml":  config("specHeaders: 'Authorization: Bearer s3cr3t'"),
		"key.yaml":   config("key: key.pem"),
	})
	tests := []struct {
		line string
		code int
		want string
	}{
		{"list shop.yaml --spec-header A:s3cr3t", 0, "shop.yaml: warning: the source is not fetched"},
		{"call agent-tools ADD --spec-header A:s3cr3t", 2, "for calls, use --header"},
		{"list shop.yaml --spec-header s3cr3t", 2, "--spec-header takes 'NAME: VALUE'"},
		{"list shop.yaml --cacert lost.pem", 2, "cacert: open lost.pem"},
		{"generate -c value.yaml", 1, "must name the environment variable"},
		{"generate -c name.yaml", 1, "this is not the name of a header"},
		{"generate -c list.yaml", 1, "specHeaders must map"},
		{"generate -c text.yaml", 1, "specHeaders must map"},
		{"generate -c key.yaml", 1, "key needs cert"},
	}
	for _, test := range tests {
		t.Run(test.line, func(t *testing.T) {
			_, stderr := workspace{T: t, root: w.root}.exits(test.code, test.line)
			if !strings.Contains(stderr, test.want) || strings.Contains(stderr, "s3cr3t") {
				t.Errorf("got %s", stderr)
			}
		})
	}
}
