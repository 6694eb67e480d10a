package search

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/words"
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
		var noun string
		last := len(parts) - 1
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

// subjectOf returns the end of a path, which says what it gives: /books/recent gives books, /books/{id}/loans does not.
func subjectOf(t *model.Tool) string { return t.HTTP.Path[strings.LastIndexByte(t.HTTP.Path, '}')+1:] }

// offers returns the resources whose ids a tool's answer can hold.
func offers(t *model.Tool, finds bool) []string {
	if t.HTTP == nil || !t.ReadOnly() && t.HTTP.Method != http.MethodPost {
		return nil
	}
	subject := subjectOf(t)
	nouns := terms(subject)
	if !t.ReadOnly() { // what creates a thing gives its id
		return nouns[max(0, len(nouns)-1):]
	}
	for _, r := range records(t) {
		// A type's name may end in a word for "type", as UserObject and OrderModel do.
		if names := terms(r.names); finds {
			nouns = append(nouns, names...)
		} else if r.listed || subject != "" {
			nouns = append(nouns, names[max(0, len(names)-2):]...)
		}
	}
	return distinct(nouns)
}

// namesAThing reports whether a query seems to name something in the API's
// data: it has a word that the catalog lacks, capitalised in mid-sentence or in quotes.
func (x *Index) namesAThing(query string) bool {
	for i, word := range strings.Fields(query) {
		first, _ := utf8.DecodeRuneInString(word)
		if (i > 0 && unicode.IsUpper(first) || strings.ContainsRune(`"'“‘`, first)) &&
			slices.ContainsFunc(terms(word), func(term string) bool { return x.postings[term] == nil }) {
			return true
		}
	}
	return false
}

// favourSpecific serves a query that names a thing. A tool that reads, and takes
// neither an id nor text, cannot be asked about it; one that finds by text always can.
func (x *Index) favourSpecific(scores []float64) {
	best := max(slices.Max(append(scores[:len(scores):len(scores)], 0)), 1)
	for i, t := range x.tools {
		if x.finds[i] {
			scores[i] += best / 4
		} else if x.needs[i] == nil && t.HTTP != nil && t.ReadOnly() {
			scores[i] /= 2
		}
	}
}

// unshared counts the ids that a supplier needs and its hit does not, and those
// before the one at stake that only the hit needs. The items of an order are found within that order.
func (x *Index) unshared(hit, supplier int, atStake *need) int {
	needs := func(tool int, resource string) bool {
		return slices.ContainsFunc(x.needs[tool], func(n *need) bool { return n.resource == resource })
	}
	count := 0
	for _, n := range x.needs[hit][:slices.Index(x.needs[hit], atStake)] {
		if !needs(supplier, n.resource) {
			count++
		}
	}
	for _, n := range x.needs[supplier] {
		if !needs(hit, n.resource) {
			count++
		}
	}
	return count
}

// addSuppliers raises, for each id that a leading hit needs, the one supplier
// that suits the query best. For a thing that the query names, that is likely one that finds by text.
func (x *Index) addSuppliers(scores []float64, named bool) map[int]string {
	own, supplies := slices.Clone(scores), map[int]string{}
	var raise func(hit int, score float64, depth int)
	raise = func(hit int, score float64, depth int) {
		for _, n := range x.needs[hit] {
			fit := func(s int) float64 {
				fit := (own[s] + own[hit]/4) / float64(1+x.unshared(hit, s, n))
				if x.finds[s] && named {
					fit += own[hit] / 2
				}
				// What a path ends in is what it lists; other answers only mention the thing.
				if nouns := terms(subjectOf(x.tools[s])); !x.finds[s] && !slices.Contains(nouns, n.resource) {
					fit /= 4
				} else if !x.finds[s] && nouns[len(nouns)-1] != n.resource {
					fit /= 2
				}
				if !x.tools[s].ReadOnly() {
					fit /= 2
				}
				return fit
			}
			if len(n.suppliers) == 0 {
				continue
			}
			best := slices.MaxFunc(n.suppliers, func(a, b int) int { return cmp.Compare(fit(a), fit(b)) })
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
