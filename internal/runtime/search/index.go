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
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthEffect = 0.75
)

// mostQueryBytes bounds the work that one query can cause.
const mostQueryBytes = 4000

// Index is a catalog prepared for searching. It is safe for concurrent use.
// Inside it, a tool is known by its position in tools.
type Index struct {
	tools []*model.Tool
	// postings lists, for each term, the tools that have it.
	postings map[string][]posting
	// needs lists, for each tool, the ids that it cannot be called without.
	needs [][]need
	// findsByText is set for the tools that look things up by free text.
	findsByText []bool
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
	x := &Index{tools: tools, postings: postingsOf(tools)}
	x.link()
	return x
}

func postingsOf(tools []*model.Tool) map[string][]posting {
	documents := make([]document, len(tools))
	var totalLength [fieldCount]float64
	for i, t := range tools {
		documents[i] = documentOf(t)
		for field, terms := range documents[i] {
			totalLength[field] += float64(len(terms))
		}
	}
	postings := map[string][]posting{}
	for i, d := range documents {
		frequencies := map[string]float64{}
		for field, terms := range d {
			// A term counts for less in a field that is longer than that field's average.
			lengthPenalty := lengthEffect * float64(len(terms)) * float64(len(tools)) / totalLength[field]
			for _, term := range terms {
				frequencies[term] += fieldWeights[field] / (1 - lengthEffect + lengthPenalty)
			}
		}
		for term, frequency := range frequencies {
			postings[term] = append(postings[term], posting{tool: i, weight: frequency / (saturation + frequency)})
		}
	}
	return postings
}

// Search returns up to limit hits, best first.
func (x *Index) Search(query string, limit int) []Hit {
	query = query[:min(len(query), mostQueryBytes)]
	scores := x.score(query)
	namesAThing := x.namesAThing(query)
	if namesAThing {
		x.favourSpecific(scores)
	}
	x.favourExactName(scores, strings.TrimSpace(query))
	supplies := x.raiseSuppliers(scores, namesAThing)

	ranked := ranking(scores)
	hits := make([]Hit, max(0, min(limit, len(ranked))))
	for i := range hits {
		hits[i] = Hit{Tool: x.tools[ranked[i]], Supplies: supplies[ranked[i]]}
	}
	return hits
}

// score returns each tool's BM25F score.
func (x *Index) score(query string) []float64 {
	scores := make([]float64, len(x.tools))
	for _, term := range distinct(terms(query)) {
		postings := x.postings[term]
		with := float64(len(postings))
		without := float64(len(x.tools)) - with
		rarity := math.Log(1 + (without+0.5)/(with+0.5))
		for _, p := range postings {
			scores[p.tool] += rarity * p.weight
		}
	}
	return scores
}

// namesAThing reports whether a query seems to name something in the API's
// data: it has a word that the catalog lacks, capitalised in mid-sentence or in quotes.
func (x *Index) namesAThing(query string) bool {
	isUnknown := func(term string) bool { return x.postings[term] == nil }
	for i, word := range strings.Fields(query) {
		first, _ := utf8.DecodeRuneInString(word)
		isCapitalised := i > 0 && unicode.IsUpper(first)
		isQuoted := strings.ContainsRune(`"'“‘`, first)
		if (isCapitalised || isQuoted) && slices.ContainsFunc(terms(word), isUnknown) {
			return true
		}
	}
	return false
}

// favourSpecific serves a query that names a thing. A tool that reads, and takes
// neither an id nor text, cannot be asked about it; one that finds by text always can.
func (x *Index) favourSpecific(scores []float64) {
	best := 1.0
	for _, score := range scores {
		best = max(best, score)
	}
	for i, t := range x.tools {
		switch {
		case x.findsByText[i]:
			scores[i] += best / 4
		case x.needs[i] == nil && t.IsUpstream() && t.ReadOnly():
			scores[i] /= 2
		}
	}
}

// favourExactName puts a tool first if the query is its name.
func (x *Index) favourExactName(scores []float64, query string) {
	for i, t := range x.tools {
		if strings.EqualFold(t.Name, query) {
			scores[i] = 2*slices.Max(scores) + 1
			return
		}
	}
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
