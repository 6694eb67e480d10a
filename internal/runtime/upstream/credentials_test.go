package upstream_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// echoCredentials answers with every place in which a credential can be.
func echoCredentials(w http.ResponseWriter, r *http.Request) {
	places := []string{r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.URL.RawQuery, r.Header.Get("Cookie")}
	fmt.Fprint(w, strings.Join(places, "|"))
}

func TestEachCredentialGoesWhereItsSchemeSays(t *testing.T) {
	tests := []struct {
		name    string
		options []toolc.Option
		want    string
	}{
		{name: "none", want: `"|||"`},
		{name: "three keys", options: everyKey(), want: `"|s3cr3t/+v1|key=s3cr3t%2F%2Bv2|sid=s3cr3t/+v3"`},
		{name: "basic", options: []toolc.Option{toolc.WithCredential("basic", "a:b")}, want: `"Basic YTpi|||"`},
		{name: "a token", options: []toolc.Option{toolc.WithCredential("oauth", "t")}, want: `"Bearer t|||"`},
		{
			name:    "a token with its prefix",
			options: []toolc.Option{toolc.WithCredential("oauth", "bearer a:b\n")},
			want:    `"Bearer a:b|||"`,
		},
		{
			name:    "a whole alternative before a part of one",
			options: []toolc.Option{toolc.WithCredential("header", "h"), toolc.WithCredential("basic", "a:b")},
			want:    `"Basic YTpi|||"`,
		},
		{
			name:    "those of the base URL",
			options: []toolc.Option{toolc.WithBaseURL("http://a:b@127.0.0.1/?tenant=1")},
			want:    `"Basic YTpi||tenant=1|"`,
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := listed(t, direct(t, echoCredentials, test.options...)); got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestCredentialsFromTheContextStayWithTheirCatalog(t *testing.T) {
	set := direct(t, echoCredentials)
	for catalog, want := range map[string]string{"test": `"Basic YTpi|||"`, "another": `"|||"`} {
		t.Run(catalog, func(t *testing.T) {
			result, err := set.Call(toolc.ContextWithCredential(t.Context(), catalog, "basic", "a:b"), "list", nil)
			if err != nil {
				t.Fatal(err)
			}
			testkit.SameJSON(t, result.Value, want)
		})
	}
}

func TestAParameterThatACredentialSuppliesIsNoArgument(t *testing.T) {
	tool, _ := testkit.Set(t, apiSpec).Lookup("list")
	if schema := string(tool.InputSchema()); strings.Contains(schema, `"key"`) {
		t.Errorf("got the schema %s", schema)
	}
}
