package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/model"
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/words"
)

const (
	// leadingHits is how many of the best hits have their suppliers brought up.
	leadingHits = 5
	// supplierShare places a supplier just behind the hit that needs it.
	supplierShare = 0.95
	// mostSuppliers bounds the work for a resource that very many tools list.
	mostSuppliers = 64
)

// need is a required argument that names a thing which another tool must first find.
type need struct {
	argument string
	// resource is the stem of the thing's noun: "order" for order_id or for /orders/{id}.
	resource  string
	suppliers []int
}

// link works out from the catalog's structure which tools can supply each id.
func (x *Index) link() {
	x.needs, x.finds = make([][]*need, len(x.tools)), make([]bool, len(x.tools))
	type resource struct {
		catalog *model.Catalog
		noun    string
	}
	offered := map[resource][]int{}
	for i, t := range x.tools {
		x.needs[i], x.finds[i] = needsOf(t), findsByText(t)
		for _, noun := range offers(t, x.finds[i]) {
			// A tool that needs a thing's id cannot be where the first such id comes from.
			if !slices.ContainsFunc(x.needs[i], func(n *need) bool { return n.resource == noun }) {
				offered[resource{t.Catalog, noun}] = append(offered[resource{t.Catalog, noun}], i)
			}
		}
	}
	for _, suppliers := range offered {
		slices.SortStableFunc(suppliers, func(a, b int) int { return len(x.needs[a]) - len(x.needs[b]) })
	}
	for i, t := range x.tools {
		for _, n := range x.needs[i] {
			suppliers := offered[resource{t.Catalog, n.resource}]
			n.suppliers = suppliers[:min(len(suppliers), mostSuppliers)]
		}
	}
}

func isIdentifier(word string) bool {
	return slices.Contains([]string{"id", "uuid", "guid", "uri", "key", "slug", "number"}, words.Singular(word))
}

func needsOf(t *model.Tool) []*need {
	var needs []*need
	for _, argument := range t.Input.Get("required").Strings() {
		parts := words.Split(argument)
		if len(parts) == 0 || schema.Values(t.Catalog.Defs.Flatten(t.Input.At("properties", argument))) != nil {
			continue
		}
		last, noun := len(parts)-1, ""
		before, inPath := precedingNoun(t, argument)
		switch {
		case isIdentifier(parts[last]) && last > 0:
			noun = parts[last-1]
		case isIdentifier(parts[last]) || inPath:
			noun = cmp.Or(before, parts[last])
		default:
			continue
		}
		needs = append(needs, &need{argument: argument, resource: stem(noun)})
	}
	return needs
}

// precedingNoun returns the last word of the path before an argument's place
// in it, or before its end if the argument is not in the path.
func precedingNoun(t *model.Tool, argument string) (noun string, inPath bool) {
	if t.HTTP == nil {
		return "", false
	}
	before, _, inPath := strings.Cut(t.HTTP.Path, "{"+argument+"}")
	if parts := words.Split(before[strings.LastIndexByte(before, '}')+1:]); len(parts) > 0 {
		noun = parts[len(parts)-1]
	}
	return noun, inPath
}

// findsByText reports whether a tool only reads, and requires text that is no id and no choice from a list.
func findsByText(t *model.Tool) bool {
	return t.ReadOnly() && t.HTTP != nil && slices.ContainsFunc(t.HTTP.Params, func(p model.Param) bool {
		flat, parts := t.Catalog.Defs.Flatten(t.Input.At("properties", p.Arg)), words.Split(p.Arg)
		return p.In == model.InQuery && schema.Requires(t.Input, p.Arg) && flat.Get("type").Str() == "string" &&
			!flat.Has("enum", "format") && len(parts) > 0 && !isIdentifier(parts[len(parts)-1])
	})
}

// offers returns the resources whose ids a tool's answer can hold.
func offers(t *model.Tool, finds bool) []string {
	if t.HTTP == nil || !t.ReadOnly() && t.HTTP.Method != "POST" {
		return nil
	}
	// The end of a path says what it gives: /movie/popular gives movies, /movie/{id}/credits does not.
	subject := t.HTTP.Path[strings.LastIndexByte(t.HTTP.Path, '}')+1:]
	nouns := terms(subject)
	if !t.ReadOnly() { // what creates a thing gives its id
		return nouns[max(0, len(nouns)-1):]
	}
	for _, r := range records(t) {
		if names := terms(r.names); len(names) > 0 && (r.listed || subject != "") {
			nouns = append(nouns, names[len(names)-1])
			if finds {
				nouns = append(nouns, names...)
			}
		}
	}
	return distinct(nouns)
}

// addSuppliers raises, for each id that a leading hit needs, the one supplier
// that suits the query best. If the query has words that the catalog lacks, they
// are likely the name of the thing, and a tool that finds by text suits best.
func (x *Index) addSuppliers(scores []float64, unknownWords bool) map[int]string {
	own, supplies := slices.Clone(scores), map[int]string{}
	var raise func(hit int, score float64, depth int)
	raise = func(hit int, score float64, depth int) {
		for _, n := range x.needs[hit] {
			best, bestFit := -1, 0.0
			for _, s := range n.suppliers {
				fit := (own[s] + own[hit]/4) / float64(1+len(x.needs[s]))
				if x.finds[s] && unknownWords {
					fit += own[hit] / 2
				}
				if !x.tools[s].ReadOnly() {
					fit /= 2
				}
				if fit > bestFit && s != hit {
					best, bestFit = s, fit
				}
			}
			if best < 0 {
				continue
			}
			if supplies[best] == "" {
				supplies[best] = n.argument + " for " + x.tools[hit].Name
			}
			if scores[best] = max(scores[best], score*supplierShare); depth == 0 {
				raise(best, score*supplierShare, 1)
			}
		}
	}
	ranked := ranking(own)
	for _, hit := range ranked[:min(len(ranked), leadingHits)] {
		raise(hit, own[hit], 0)
	}
	return supplies
}
