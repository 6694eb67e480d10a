// Package filter chooses tools, by a hint in words or by a config's include and exclude.
package filter

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
)

// Filter decides which tools a catalog keeps.
type Filter struct {
	// A tool is kept if it passes any of wanted (or there are none), all of needed, and none of unwanted.
	wanted, needed, unwanted []test
	// Basis says in one sentence what the filter does.
	Basis string
}

type test func(*model.Tool) bool

// Keeps reports whether a tool passes.
func (f *Filter) Keeps(t *model.Tool) bool {
	passes := func(test test) bool { return test(t) }
	fails := func(test test) bool { return !test(t) }
	isWanted := len(f.wanted) == 0 || slices.ContainsFunc(f.wanted, passes)
	return isWanted && !slices.ContainsFunc(f.needed, fails) && !slices.ContainsFunc(f.unwanted, passes)
}

// readOnly is GET, HEAD and OPTIONS, less what is declared to have side effects and plus what is declared not to.
func readOnly(t *model.Tool) bool {
	method, _ := t.Route()
	return t.ReadOnly() && method != http.MethodTrace && method != "QUERY"
}

// attribute is something of a tool that a filter can ask for.
type attribute struct {
	noun   string
	values func(*model.Tool) []string
	// hasLevels is set if a pattern also matches what lies below it, as /users does /users/{id}.
	hasLevels bool
	// standard lists the values that are no typing mistake, even if no tool has them.
	standard []string
}

var (
	byTag    = attribute{noun: "tag", values: tagsOf}
	byPath   = attribute{noun: "path", values: pathOf, hasLevels: true}
	byMethod = attribute{
		noun:     "method",
		values:   methodOf,
		standard: strings.Fields("GET HEAD OPTIONS TRACE QUERY POST PUT PATCH DELETE"),
	}
)

func tagsOf(t *model.Tool) []string { return t.Tags }

func pathOf(t *model.Tool) []string {
	_, path := t.Route()
	return []string{path}
}

func methodOf(t *model.Tool) []string {
	method, _ := t.Route()
	return []string{method}
}

// wildcards rewrites a glob that has been quoted for a regular expression.
var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// Glob compiles a pattern in which * is any text and ? any character. Case does not count.
func Glob(pattern string) *regexp.Regexp { return attribute{}.glob(pattern) }

// matching returns a test against a glob.
func (a attribute) matching(pattern string) test {
	compiled := a.glob(pattern)
	return func(t *model.Tool) bool { return slices.ContainsFunc(a.values(t), compiled.MatchString) }
}

func (a attribute) glob(pattern string) *regexp.Regexp {
	quoted := regexp.QuoteMeta(strings.ToValidUTF8(pattern, ""))
	source := wildcards.Replace(quoted)
	if a.hasLevels {
		// Besides a deeper path, this takes /users.json, /users:search and /users?all, but not /users-admin.
		source = strings.TrimSuffix(source, "/") + `([/?#.:].*)?`
	}
	return regexp.MustCompile("(?is)^" + source + "$")
}

// known returns the values that the tools have, sorted.
func (a attribute) known(tools []*model.Tool) []string {
	var all []string
	for _, t := range tools {
		all = append(all, a.values(t)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}
