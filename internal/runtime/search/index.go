// Package search ranks tools for a task given in plain words, with no model and no network.
//
// Each tool is scored by BM25F over its words. A task seldom names the tool
// that finds the id its best hit needs, so hits then pass a part of their
// score to the tools that supply their ids.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// The parts of a tool, weighted by how surely they say what it is for.
const (
	fieldName = iota
	fieldTitle
	fieldDescription
	fieldAnswer
	fieldArguments
	fieldCount
)

var fieldWeights = [fieldCount]float64{fieldName: 1, fieldTitle: 1, fieldDescription: 1, fieldAnswer: 0.5, fieldArguments: 0.25}

// mostQueryBytes bounds the work that one query can cause.
const mostQueryBytes = 4000

// Index is a catalog prepared for searching. It is safe for concurrent use.
type Index struct {
	tools    []*model.Tool
	postings map[string][]posting
	// needs lists, for each tool, the ids that it cannot be called without.
	needs [][]*need
	// finds is set for the tools that look things up by free text.
	finds []bool
}

type posting struct {
	tool int
	// weight is the term's share of a full match in this tool, from 0 to 1.
	weight float64
}

// Hit is a tool that a search found.
type Hit struct {
	Tool *model.Tool
	// Supplies says which argument of which other hit this one can provide, or is empty.
	Supplies string
}

// New indexes tools.
func New(tools []*model.Tool) *Index {
	x := &Index{tools: tools, postings: map[string][]posting{}}
	fields := make([][fieldCount][]string, len(tools))
	var total [fieldCount]float64
	for i, t := range tools {
		fields[i] = fieldsOf(t)
		for f, words := range fields[i] {
			total[f] += float64(len(words))
		}
	}
	for i := range tools {
		frequency := map[string]float64{}
		for f, words := range fields[i] {
			for _, term := range words {
				frequency[term] += fieldWeights[f] / (1 - lengthEffect + lengthEffect*float64(len(words)*len(tools))/total[f])
			}
		}
		for term, f := range frequency {
			x.postings[term] = append(x.postings[term], posting{i, f / (saturation + f)})
		}
	}
	x.link()
	return x
}

func fieldsOf(t *model.Tool) (fields [fieldCount][]string) {
	name := t.Name
	if t.HTTP != nil {
		name += " " + t.HTTP.Path
	}
	fields[fieldName], fields[fieldTitle] = distinct(terms(name)), distinct(terms(t.Title))
	fields[fieldDescription] = terms(t.Description + " " + strings.Join(slices.Concat(t.Tags, t.Listing.Keywords), " "))
	var arguments []string
	for _, m := range t.Input.Get("properties").Entries() {
		arguments = append(arguments, m.Key)
		flat := t.Catalog.Defs.Flatten(m.Value)
		if values := cmp.Or(flat.Get("enum"), flat.At("items", "enum")).Strings(); len(values) <= 20 {
			arguments = append(arguments, values...)
		}
	}
	fields[fieldArguments] = distinct(terms(strings.Join(arguments, " ")))
	var answer []string
	for _, r := range records(t) {
		answer = append(answer, r.flat.Get("properties").Keys()...)
	}
	fields[fieldAnswer] = distinct(terms(strings.Join(answer, " ")))
	return fields
}

func distinct(words []string) []string { return slices.Compact(slices.Sorted(slices.Values(words))) }

// record is an object in a tool's answer: the answer itself, or an item of a list near its top.
type record struct {
	flat *tree.Node
	// names are the property and the definition that it stands under.
	names  string
	listed bool
}

func records(t *model.Tool) []record {
	defs := t.Catalog.Defs
	var out []record
	var visit func(s *tree.Node, name string, listed bool, depth int)
	visit = func(s *tree.Node, name string, listed bool, depth int) {
		flat := defs.Alternatives(s)[0]
		if items := flat.Get("items"); items != nil && !listed {
			visit(items, name, true, depth)
			return
		}
		if listed || depth == 0 {
			out = append(out, record{flat, name + " " + schema.RefName(s), listed})
		}
		// Below the top, only a wrapper around a page of results is looked into.
		if !listed && depth < 2 && !flat.Get("properties").Has("id") || depth == 0 && !listed {
			for _, m := range flat.Get("properties").Entries() {
				visit(m.Value, name+" "+m.Key, false, depth+1)
			}
		}
	}
	if t.Output != nil {
		visit(t.Output, "", false, 0)
	}
	return out
}

// Search returns up to limit hits, best first.
func (x *Index) Search(query string, limit int) []Hit {
	query = query[:min(len(query), mostQueryBytes)]
	scores := make([]float64, len(x.tools))
	for _, term := range distinct(terms(query)) {
		postings := x.postings[term]
		n := float64(len(postings))
		rarity := math.Log(1 + (float64(len(x.tools))-n+0.5)/(n+0.5))
		for _, p := range postings {
			scores[p.tool] += rarity * p.weight
		}
	}
	named := x.namesAThing(query)
	if named {
		x.favourSpecific(scores)
	}
	if i := slices.IndexFunc(x.tools, func(t *model.Tool) bool { return strings.EqualFold(t.Name, strings.TrimSpace(query)) }); i >= 0 {
		scores[i] = 2*slices.Max(scores) + 1
	}
	supplies := x.addSuppliers(scores, named)
	ranked := ranking(scores)
	hits := make([]Hit, max(0, min(limit, len(ranked))))
	for i := range hits {
		hits[i] = Hit{x.tools[ranked[i]], supplies[ranked[i]]}
	}
	return hits
}

// ranking returns the tools that scored, best first and otherwise in the catalog's order.
func ranking(scores []float64) []int {
	var ranked []int
	for i, score := range scores {
		if score > 0 {
			ranked = append(ranked, i)
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked
}
