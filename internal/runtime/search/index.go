// Package search ranks tools for a task given in plain words, with no model and no network.
//
// A [request] and a tool's [profile] are both read as an action and a thing.
// A tool's score is the product of three measures: how much of the request it
// has words for, how well its action suits, and how nearly its resource is the
// thing and no more. A task seldom names the tool that finds the id which its
// best hit needs, so such suppliers follow the first hits.
package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/words"
)

// The bounds on the work that one query can cause.
const (
	mostQueryBytes = 4000
	mostWants      = 64
	// mostCandidates is how many tools, the best by their words and actions, are judged by their resources too.
	mostCandidates = 500
)

// Index is a catalog prepared for searching. It is safe for concurrent use.
// Inside it, a tool is known by its position in tools.
type Index struct {
	tools    []*model.Tool
	profiles []profile
	// byName finds a tool by its name as it stands, and byWords by the words of its name.
	byName, byWords map[string]int

	// postings lists, for each term, the tools that have it.
	postings  map[string][]posting
	strengths [fieldSets]float64
	// related maps a term to its synonyms, and families a root to the catalog's terms that have it.
	related, families map[string][]string
	// verbUse counts the tools that use a term as a verb, less those that use it as a noun.
	verbUse map[string]int

	// needs lists, for each tool, the ids that it cannot be called without.
	needs [][]need
	// findsByText is set for the tools that look things up by free text.
	findsByText []bool
}

type posting struct {
	tool   int32
	fields fields
}

// Hit is a tool that a search found.
type Hit struct {
	Tool *model.Tool
	// Supplies says which argument of which other hit this one can provide, or is empty.
	Supplies string
}

// New indexes tools.
func New(tools []*model.Tool) *Index {
	x := &Index{
		tools:    tools,
		byName:   map[string]int{},
		byWords:  map[string]int{},
		postings: map[string][]posting{},
		related:  relatedTerms(),
		families: map[string][]string{},
		verbUse:  map[string]int{},
	}
	for in := range fieldSets {
		x.strengths[in] = strengthOf(in)
	}
	for i, t := range tools {
		x.add(i, t)
	}
	for term := range x.postings {
		x.families[root(term)] = append(x.families[root(term)], term)
	}
	x.link()
	return x
}

func (x *Index) add(position int, t *model.Tool) {
	x.byName[t.Name] = position
	x.byWords[inWords(t.Name)] = position
	for term, in := range documentOf(t) {
		x.postings[term] = append(x.postings[term], posting{tool: int32(position), fields: in})
	}
	p := profileOf(t)
	x.profiles = append(x.profiles, p)
	for _, verb := range p.verbs {
		x.verbUse[verb]++
	}
	for _, noun := range p.path {
		x.verbUse[noun]--
	}
}

// Search returns up to limit hits, best first. Each of others is a ranking of
// tools' names, best first, from some other ranker, which is fused with this one.
func (x *Index) Search(query string, limit int, others ...[]string) []Hit {
	query = query[:min(len(query), mostQueryBytes)]
	isOwnVerb := func(term string) bool { return x.verbUse[term] > 0 }
	s := x.newScorer(parseRequest(x.withCompounds(query), isOwnVerb))
	namesAThing := x.namesAThing(query)
	scores := s.scores()
	if namesAThing && s.action.has(reads) {
		x.favourSpecific(scores)
	}
	if len(others) > 0 {
		x.fuse(scores, others)
	}
	ranked := s.withHarmlessFirst(ranking(scores))
	if named, found := x.named(query); found {
		ranked = moveTo(0, named, ranked)
	}
	ranked, supplies := x.withSuppliers(ranked, scores, namesAThing)

	hits := make([]Hit, max(0, min(limit, len(ranked))))
	for i := range hits {
		hits[i] = Hit{Tool: x.tools[ranked[i]], Supplies: supplies[ranked[i]]}
	}
	return hits
}

// named returns the tool whose name the query is.
func (x *Index) named(query string) (tool int, found bool) {
	if tool, found = x.byName[strings.TrimSpace(query)]; found {
		return tool, true
	}
	tool, found = x.byWords[inWords(query)]
	return tool, found
}

func inWords(name string) string { return strings.Join(words.Split(name), " ") }

// withCompounds joins two words that the catalog writes as one: "pay out" and "roll back".
func (x *Index) withCompounds(query string) string {
	all := strings.Fields(query)
	for i := 0; i+1 < len(all); i++ {
		joined := strings.ToLower(all[i] + all[i+1])
		isSplitWord := !stopWords[strings.ToLower(all[i])] && !determiners[all[i+1]] && x.postings[stem(joined)] != nil
		// A catalog may have both spellings, and then the parts find more.
		if isSplitWord && (adverbs[all[i+1]] || x.postings[stem(all[i+1])] == nil) {
			all = slices.Replace(all, i, i+2, joined)
		}
	}
	return strings.Join(all, " ")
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
			scores[i] += best * lookupShare
		case x.needs[i] == nil && t.IsUpstream() && t.ReadOnly():
			scores[i] *= unspecificFit
		}
	}
}

// fuse replaces the scores by reciprocal rank fusion, which needs no common scale among the rankers.
func (x *Index) fuse(scores []float64, others [][]string) {
	// The usual constant is 60. A smaller one trusts the first places more, and a model reads only those.
	const damping = 10
	for place, tool := range ranking(scores) {
		scores[tool] = 1 / float64(damping+place)
	}
	for _, names := range others {
		seen := map[int]bool{}
		for _, name := range names {
			tool, found := x.byName[name]
			if found && !seen[tool] {
				scores[tool] += 1 / float64(damping+len(seen))
				seen[tool] = true
			}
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
	slices.SortFunc(ranked, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	return ranked
}

// moveTo returns a ranking with a tool at a place, whether or not it was there before.
func moveTo(place, tool int, ranked []int) []int {
	ranked = slices.DeleteFunc(ranked, func(other int) bool { return other == tool })
	return slices.Insert(ranked, min(place, len(ranked)), tool)
}
