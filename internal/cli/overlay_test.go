package cli_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/cli"
)

func overlayOf(actions string) string {
	return "overlay: 1.1.0\ninfo: {title: T, version: '1'}\nactions: [" + actions + "]\n"
}

// overlaidShop has a spec whose tool "before" the overlay fix.yaml calls "after".
func overlaidShop(t *testing.T) workspace {
	return newWorkspace(t, map[string]string{
		"shop.yaml":  specOfPaths("/a: {get: {operationId: before, responses: {200: {description: A}}}}"),
		"till.yaml":  specOfPaths("/a: {get: {operationId: other}}"),
		"fix.yaml":   overlayOf("{target: $.paths./a.get, update: {operationId: after}}"),
		"query.yaml": overlayOf("{target: $.paths./a.get, update: {parameters: [{name: q, in: query}]}}"),
	})
}

// run runs a command line with a standard input, and returns all that it prints.
func (w workspace) run(stdin string, args ...string) string {
	var out strings.Builder
	cli.Main(w.Context(), args, strings.NewReader(stdin), &out, &out)
	return out.String()
}

func TestEveryCommandTakesOverlays(t *testing.T) {
	tests := []struct {
		line string
		code int
		want string
	}{
		{"list shop.yaml --overlay fix.yaml", 0, "after"},
		{"convert shop.yaml --overlay fix.yaml --overlay query.yaml", 0, `"q"`},
		{"search shop.yaml after --overlay fix.yaml", 0, "after"},
		{"call shop.yaml after --mock --overlay shop=fix.yaml", 0, ""},
		{"mcp shop.yaml till.yaml --overlay till=fix.yaml --overlay shop=fix.yaml", 2, "both have a tool called after"},
		{"serve shop.yaml till.yaml --overlay fix.yaml", 2, "--overlay must name its catalog"},
		{"generate shop.yaml --out new --overlay fix.yaml", 0, "1 tool"},
		{"check shop.yaml --out gen --overlay fix.yaml", 1, "stale"},
		{"diff shop.yaml shop.yaml --overlay fix.yaml", 0, "No changes"},
		{"diff shop.yaml shop.yaml --overlay new=query.yaml", 0, "/input/q"},
		{"diff gen shop.yaml --overlay query.yaml", 0, "/input/q"},
		{"diff gen gen --overlay fix.yaml", 2, "compiled already"},
		{"diff gen shop.yaml --overlay old=fix.yaml", 2, "compiled already"},
		{"list gen --overlay fix.yaml", 2, "compiled already"},
		{"list gen/manifest.json --overlay fix.yaml", 1, "compiled already"},
		{"call agent-tools ADD --overlay fix.yaml", 2, "compiled already"},
		{"mcp gen till.yaml --overlay gen=fix.yaml", 2, "compiled already"},
		{"generate --overlay fix.yaml", 2, "--overlay goes with a SOURCE"},
		{"init --overlay fix.yaml", 2, "go with a SPEC"},
		{"list shop.yaml --overlay lost.yaml", 2, "lost.yaml"},
		{"list shop.yaml --overlay=", 2, "--overlay takes FILE"},
		{"list shop.yaml --overlay -", 2, "only the source can be stdin"},
		{"list fix.yaml --overlay shop.yaml", 1, "give the spec as the source"},
	}
	w := overlaidShop(t)
	w.exits(0, "generate shop.yaml --out gen")
	for _, test := range tests {
		t.Run(test.line, func(t *testing.T) {
			w := workspace{T: t, root: w.root}
			stdout, stderr := w.exits(test.code, test.line)
			w.contains(stdout+stderr, test.want)
		})
	}
}

func TestCheckAndDiffFollowTheOverlaysOfAConfig(t *testing.T) {
	for name, source := range map[string]string{
		"listed":        "source: shop.yaml, overlays: [fix.yaml, query.yaml]",
		"as the source": "source: extends.yaml, overlays: [query.yaml]",
	} {
		t.Run(name, func(t *testing.T) {
			w := overlaidShop(t)
			w.write("extends.yaml", w.read("fix.yaml")+"extends: shop.yaml")
			w.write("toolc.yaml", configOfCatalogs("{out: gen, "+source+", tools: {after: {title: After}}}"))
			w.exits(0, "generate")
			w.exits(0, "check")
			for _, now := range []string{"shop.yaml", "-", "shop.yaml --overlay ./query.yaml"} {
				printed := w.run(w.read("shop.yaml"), strings.Fields("diff gen "+now)...)
				if printed != "No changes for callers.\n" {
					t.Errorf("%s: got %s", now, printed)
				}
			}

			w.write("copy.json", w.read("gen/manifest.json"))
			w.exits(0, "diff gen copy.json")

			w.write("query.yaml", strings.Replace(w.read("query.yaml"), "name: q", "name: r", 1))
			w.exits(1, "check")
			stdout, _ := w.exits(1, "diff gen shop.yaml")
			w.contains(stdout, "/input/r")
		})
	}
}

func TestDiffKeepsTheOverlaysWhenTheCurationDoesNotFit(t *testing.T) {
	w := overlaidShop(t)
	w.write("toolc.yaml", configOfCatalogs("{source: shop.yaml, out: gen, overlays: [query.yaml]}"))
	w.exits(0, "generate")
	w.write("toolc.yaml", strings.Replace(w.read("toolc.yaml"), "out:", "tools: {lost: {}}, out:", 1))
	printed := w.run(w.read("shop.yaml"), "diff", "gen", "-")
	w.contains(printed, "compared without its curation\nNo changes")
}

func TestAConfigCannotOverlayACompiledSource(t *testing.T) {
	w := overlaidShop(t)
	w.write("toolc.yaml", configOfCatalogs("{source: agent-tools, out: gen, overlays: [fix.yaml]}"))
	_, stderr := w.exits(1, "generate")
	w.contains(stderr, "agent-tools: an overlay cannot change a catalog that is compiled already")
}

func TestAnOverlaysWarningsAreSeenAmongAVendors(t *testing.T) {
	var paths, actions []string
	for i := range 30 {
		paths = append(paths, fmt.Sprintf("'/%d/{undeclared}': {get: {}}", i))
		actions = append(actions, fmt.Sprintf("{target: $.lost%d, remove: true}", i))
	}
	w := newWorkspace(t, map[string]string{
		"a.yaml": specOfPaths(strings.Join(paths, ",")),
		"z.yaml": overlayOf(strings.Join(actions, ",")),
	})
	_, stderr := w.exits(0, "list a.yaml --overlay z.yaml")
	w.contains(stderr, "and 20 more warnings; --verbose shows them\nz.yaml:3:20: warning: the target $.lost0 ")
	w.contains(stderr, "$.lost29 matches nothing")
}

func TestASourceWithNoOperationsIsNamed(t *testing.T) {
	w := overlaidShop(t)
	w.write("empty.yaml", specOfPaths(""))
	w.write("hooks.yaml", "{openapi: 3.1.0, info: {title: API}, webhooks: {}}")
	w.write("all.yaml", overlayOf("{target: $.paths.*, remove: true}"))
	const warning = ": warning: the source has no operations, so there are no tools; "
	for line, want := range map[string]string{
		"generate empty.yaml --out gen":     "empty.yaml" + warning + "check that it is the right file",
		"mcp shop.yaml hooks.yaml":          "hooks.yaml" + warning + "webhooks are not tools",
		"list shop.yaml --overlay all.yaml": "shop.yaml" + warning + "check that its overlays",
	} {
		_, stderr := w.exits(0, line)
		w.contains(stderr, want)
	}
}

var (
	specOnPage   = regexp.MustCompile("(?s)```yaml\n(# notes.yaml\n.*?)```")
	targetOnPage = regexp.MustCompile("(?m)^\\| `(\\$.*?)`")
)

// The page's commands are run with those of the whole manual, in gen/toolc.
func TestTheTargetsOnTheOverlaysPageAreValid(t *testing.T) {
	data, err := os.ReadFile("../../docs/overlays.md")
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	spec := specOnPage.FindStringSubmatch(page)
	targets := targetOnPage.FindAllStringSubmatch(page, -1)
	if spec == nil || targets == nil {
		t.Fatal("the page lacks its spec or its table of targets")
	}
	w := newWorkspace(t, map[string]string{"notes.yaml": spec[1]})
	for _, target := range targets {
		w.write("target.yaml", overlayOf(fmt.Sprintf("{target: %q, remove: true}", target[1])))
		w.exits(0, "list notes.yaml --overlay target.yaml")
	}
}
