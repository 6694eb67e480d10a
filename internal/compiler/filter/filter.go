// Package filter chooses tools, by a hint in words or by a config's include and exclude.
package filter

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/text/suggest"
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
	return (f.wanted == nil || slices.ContainsFunc(f.wanted, passes)) && !slices.ContainsFunc(f.unwanted, passes) &&
		!slices.ContainsFunc(f.needed, func(test test) bool { return !test(t) })
}

// readOnly is GET, HEAD and OPTIONS, less what is declared to have side effects and plus what is declared not to.
func readOnly(t *model.Tool) bool {
	method, _ := t.Route()
	return t.ReadOnly() && method != http.MethodTrace && method != "QUERY"
}

func pathOf(t *model.Tool) []string {
	_, path := t.Route()
	return []string{path}
}

func methodOf(t *model.Tool) []string {
	method, _ := t.Route()
	return []string{method}
}

func tagsOf(t *model.Tool) []string { return t.Tags }

// glob returns a test of a tool's values against a pattern in which * is any
// text and ? any character. A path also matches what lies below it.
func glob(pattern string, values func(*model.Tool) []string, isPath bool) test {
	source := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	if isPath {
		source = strings.TrimSuffix(source, "/") + `([/?#.:].*)?`
	}
	re := regexp.MustCompile("(?is)^" + source + "$")
	return func(t *model.Tool) bool { return slices.ContainsFunc(values(t), re.MatchString) }
}

func known(tools []*model.Tool, values func(*model.Tool) []string) []string {
	var all []string
	for _, t := range tools {
		all = append(all, values(t)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// FromConfig returns the filter of an include and an exclude. names gives
// what a tool can be called there. A word that matches no tool is a fault,
// because a mistyped exclude would expose what it was meant to hide.
func FromConfig(include, exclude config.Selector, tools []*model.Tool, names func(*model.Tool) []string, faults *diag.List) *Filter {
	tests := func(words []config.Word, noun string, values func(*model.Tool) []string) []test {
		var out []test
		for _, word := range words {
			matches := glob(word.Text, values, noun == "path")
			standard := noun == "method" && slices.Contains(strings.Fields("GET HEAD OPTIONS TRACE QUERY POST PUT PATCH DELETE"), strings.ToUpper(word.Text))
			if out = append(out, matches); !standard && !slices.ContainsFunc(tools, matches) {
				faults.Add(diag.Error, word.Place, "no tool has the %s %q; %s", noun, word.Text, suggest.Hint(word.Text, known(tools, values)))
			}
		}
		return out
	}
	subjects := func(s config.Selector) []test {
		return slices.Concat(tests(s.Tags, "tag", tagsOf), tests(s.Paths, "path", pathOf), tests(s.Names, "name", names))
	}
	f := &Filter{wanted: subjects(include), unwanted: append(subjects(exclude), tests(exclude.Methods, "method", methodOf)...)}
	if methods := tests(include.Methods, "method", methodOf); methods != nil {
		f.needed = append(f.needed, (&Filter{wanted: methods}).Keeps)
	}
	if include.ReadOnly {
		f.needed = append(f.needed, readOnly)
	}
	if exclude.ReadOnly {
		f.unwanted = append(f.unwanted, readOnly)
	}
	return f
}
