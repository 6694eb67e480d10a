package openapi

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
)

// parameterNames returns what each parameter's argument should be called. Those
// that share a name are told apart by their location: id in the path, and id_query.
func parameterNames(parameters []*parameter) []string {
	names := make([]string, len(parameters))
	uses := map[string]int{}
	for i, p := range parameters {
		names[i] = cmp.Or(p.Arg, p.Name)
		uses[names[i]]++
	}
	for i, p := range parameters {
		if uses[names[i]] == 1 || p.In == model.InPath {
			continue
		}
		names[i] += "_" + string(p.In)
		// A parameter that really has that name keeps it.
		if uses[names[i]] > 0 {
			names[i] += "_2"
		}
	}
	return names
}

// bodyName returns what the argument that holds a whole body should be called.
func bodyName(parameterNames []string) string {
	if slices.Contains(parameterNames, "body") {
		return "request_body"
	}
	return "body"
}

// assignArguments makes names distinct and fit for every provider. Those that already are go first and stay.
func assignArguments(wanted []string) []string {
	names := make([]string, len(wanted))
	namer := argumentNamer{taken: make(map[string]bool, len(wanted)), tried: map[numbering]int{}}
	for i, name := range wanted {
		if naming.Argument(name) == name && namer.take(name) {
			names[i] = name
		}
	}
	for i, name := range wanted {
		if names[i] == "" {
			names[i] = namer.takeNearest(naming.Argument(name))
		}
	}
	return names
}

type argumentNamer struct {
	taken map[string]bool
	// tried counts the numbers that are used up, so that many names with one stem do not each start from the first.
	tried map[numbering]int
}

func newArgumentNamer(taken ...string) argumentNamer {
	namer := argumentNamer{taken: map[string]bool{}, tried: map[numbering]int{}}
	for _, name := range taken {
		namer.take(name)
	}
	return namer
}

// takeOrQualify takes a name of toolc's own. If the spec has used it, body gives request_body.
func (n argumentNamer) takeOrQualify(name string) string {
	if n.take(name) {
		return name
	}
	return n.takeNearest("request_" + name)
}

// numbering is a series of names such as id_2, id_3 and so on.
type numbering struct {
	stem  string
	first int
}

// take reports whether the name was free.
func (n argumentNamer) take(name string) bool {
	if name == "" || n.taken[name] {
		return false
	}
	n.taken[name] = true
	return true
}

// takeNearest takes the name, or else the name with a number. Of some names, such as "名前", nothing is left.
func (n argumentNamer) takeNearest(name string) string {
	const longestStem = naming.MaxArgument - len("_99999")
	series := numbering{stem: name[:min(len(name), longestStem)], first: 2}
	if name == "" {
		series = numbering{stem: "arg", first: 1}
	}
	for !n.take(name) {
		name = series.stem + "_" + strconv.Itoa(series.first+n.tried[series])
		n.tried[series]++
	}
	return name
}
