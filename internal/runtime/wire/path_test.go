package wire_test

import (
	"net/url"
	"path"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// targetOf returns the path and query for a value of the parameter p, or "" if the value is refused.
func targetOf(template string, p model.Param, value string) string {
	p.Arg = "p"
	p.In = model.InPath
	plan := &model.HTTP{Path: template, Params: []model.Param{p}}
	request, faults := wire.NewEncoder(plan).Build(tree.NewObject().Add("p", tree.NewString(value)))
	if faults != nil {
		return ""
	}
	return strings.TrimSuffix(request.Path+"?"+request.Query, "?")
}

var (
	greedy   = model.Param{AllowSlash: true}
	verbatim = model.Param{AllowSlash: true, Rooted: true, Encoded: true}
)

func TestPathValues(t *testing.T) {
	var (
		blank  = model.Param{Default: tree.NewString("")}
		quoted = model.Param{Quoted: true}
		formed = model.Param{AllowSlash: true, Segments: "a/*/b/*"}
		open   = model.Param{AllowSlash: true, Segments: "a/**"}
	)
	tests := []struct {
		name, template string
		param          model.Param
		value, want    string
	}{
		{"a trailing slash", "/x/{p}", greedy, "a/b/", "/x/a/b/"},
		{"a trailing slash before a slash", "/x/{p}/y", greedy, "a/", "/x/a/y"},
		{"a trailing slash before text", "/x/{p}.", greedy, "a/", ""},
		{"two trailing slashes", "/x/{p}", greedy, "a//", ""},
		{"only a slash", "/x/{p}", greedy, "/", ""},
		{"a leading slash after text", "/x{p}", greedy, "/a", "/x/a"},
		{"dots within names", "/x/{p}", greedy, "..a/b../...", "/x/..a/b../..."},
		{"a percent sign", "/x/{p}", greedy, "a%20/b", "/x/a%2520/b"},
		{"a scope", "/{p}/y", verbatim, "/a%20b/c d?", "/a%20b/c%20d%3F/y"},
		{"a scope that starts the template", "{p}/y", verbatim, "/a", "/a/y"},
		{"a scope with two slashes", "/{p}/y", verbatim, "//a", ""},
		{"the root at the end", "/x/{p}", verbatim, "/", "/x/"},
		{"the root in the middle", "/{p}/y", verbatim, "/", ""},
		{"empty and last", "/x/{p}", blank, "", "/x/"},
		{"empty before a query", "/x/{p}?a=1", blank, "", "/x/?a=1"},
		{"empty in the middle", "/x/{p}/y", blank, "", ""},
		{"empty after a dot", "/x/.{p}", blank, "", ""},
		{"empty without that default", "/x/{p}", model.Param{Default: tree.NewString("a")}, "", ""},
		{"apostrophes", "/x('{p}')", quoted, "a')/''", "/x('a''%29%2F''''')"},
		{"an encoded apostrophe", "/x('{p}')", model.Param{Quoted: true, Encoded: true}, "%27", "/x('''')"},
		{"an apostrophe in the query", "/x?k='{p}'", quoted, "a'", "/x?k='a'''"},
		{"nothing in quotes", "/x('{p}')/y", quoted, "", "/x('')/y"},
		{"the right form", "/{p}:go", formed, "a/1/b/2", "/a/1/b/2:go"},
		{"too short", "/{p}", formed, "a/1/b", ""},
		{"too long", "/{p}", formed, "a/1/b/2/c", ""},
		{"another collection", "/{p}", formed, "a/1/c/2", ""},
		{"any depth", "/{p}", open, "a/1/2", "/a/1/2"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := targetOf(test.template, test.param, test.value); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

var climbing = []string{
	"..", "../a", "a/..", "a/../", "a/./b", "/../a", "a/%2e%2E/b", "a/.%2e", "%2e", "a/%252e%252e/b",
	`a\..\b`, `..\a`, "a%2f..%2Fb", "a%5c..", "a/..;x/b", "a/..?b",
}

func TestDotSegmentsAreRefusedInEveryDisguise(t *testing.T) {
	for _, value := range climbing {
		t.Run(value, func(t *testing.T) {
			for _, p := range []model.Param{greedy, verbatim} {
				if got := targetOf("/x/{p}", p, value); got != "" {
					t.Errorf("%+v gave %s", p, got)
				}
			}
		})
	}
}

func FuzzValuesWithSlashesStayBelowTheirPath(f *testing.F) {
	for _, text := range append(testkit.Texts(), climbing...) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		target := targetOf("/x/{p}/y", verbatim, text)
		if target == "" {
			return
		}
		u, err := url.Parse(target)
		if err != nil || u.RawQuery != "" || u.Fragment != "" {
			t.Fatalf("%q gave %s: %v", text, target, err)
		}
		read := path.Clean(strings.ReplaceAll(u.Path, `\`, "/"))
		if !strings.HasPrefix(read, "/x/") || !strings.HasSuffix(read, "/y") {
			t.Errorf("%q gave %s", text, target)
		}
	})
}
