package search

import (
	"slices"
)

const (
	// leadingHits is how many of the best hits keep their places, and have their suppliers follow them.
	leadingHits = 3
	// supplyDepth brings up the suppliers of a hit, and theirs.
	supplyDepth = 2
)

// withSuppliers puts behind the leading hits, for each id that they need, the one supplier
// that suits the query best. It also returns what each of those supplies.
func (x *Index) withSuppliers(ranked []int, scores []float64, namesAThing bool) ([]int, map[int]string) {
	leading := ranked[:min(len(ranked), leadingHits)]
	s := supplyChain{
		Index:       x,
		namesAThing: namesAThing,
		own:         scores,
		placed:      slices.Clone(leading),
		supplies:    map[int]string{},
	}
	for _, hit := range leading {
		s.supply(hit, supplyDepth)
	}
	rest := slices.DeleteFunc(ranked[len(leading):], func(tool int) bool { return s.supplies[tool] != "" })
	return append(s.placed, rest...), s.supplies
}

// supplyChain chooses the suppliers for one query.
type supplyChain struct {
	*Index
	namesAThing bool
	// own holds the scores that the tools have for the query.
	own []float64
	// placed lists the leading hits, and then the suppliers so far.
	placed   []int
	supplies map[int]string
}

func (s *supplyChain) supply(hit, depth int) {
	if depth == 0 {
		return
	}
	for position, n := range s.needs[hit] {
		if len(n.suppliers) == 0 {
			continue
		}
		supplier := s.bestSupplier(hit, position)
		if s.supplies[supplier] == "" {
			s.supplies[supplier] = n.argument + " for " + s.tools[hit].Name
		}
		if !slices.Contains(s.placed, supplier) {
			s.placed = append(s.placed, supplier)
		}
		s.supply(supplier, depth-1)
	}
}

// bestSupplier chooses for the need at a position among the hit's. The first of equals wins.
func (s *supplyChain) bestSupplier(hit, position int) int {
	best, bestFit := 0, -1.0
	for _, supplier := range s.needs[hit][position].suppliers {
		if fit := s.fit(hit, position, supplier); fit > bestFit {
			best, bestFit = supplier, fit
		}
	}
	return best
}

// fit says how well a supplier suits the query and the hit. It is never negative.
func (s *supplyChain) fit(hit, position, supplier int) float64 {
	fit := (s.own[supplier] + s.own[hit]/4) / float64(1+s.unshared(hit, position, supplier))
	switch {
	case !s.findsByText[supplier]:
		fit *= directness(s.tools[supplier].Plan().Path, s.needs[hit][position].resource)
	case s.namesAThing:
		// A thing that the query names is most likely found by its name.
		fit += s.own[hit] / 2
	}
	if !s.tools[supplier].ReadOnly() {
		fit /= 2
	}
	return fit
}

// directness prefers a path that ends in the resource, since that is what it lists. Other answers only mention it.
func directness(path, resource string) float64 {
	subject := terms(subjectOf(path))
	switch {
	case lastOf(subject) == resource:
		return 1
	case slices.Contains(subject, resource):
		return 0.5
	default:
		return 0.25
	}
}

// unshared counts the ids that a supplier needs and its hit does not, and those before
// the position that only the hit needs. The items of an order are found within that order.
func (x *Index) unshared(hit, position, supplier int) int {
	count := 0
	for _, n := range x.needs[hit][:position] {
		if !x.needsResource(supplier, n.resource) {
			count++
		}
	}
	for _, n := range x.needs[supplier] {
		if !x.needsResource(hit, n.resource) {
			count++
		}
	}
	return count
}
