package search

import (
	"slices"
)

const (
	// leadingHits is how many of the best hits have their suppliers brought up.
	leadingHits = 5
	// supplierShare places a supplier just behind the hit that needs it.
	supplierShare = 0.95
	// supplyDepth brings up the suppliers of a hit, and theirs.
	supplyDepth = 2
)

// raiseSuppliers raises, for each id that a leading hit needs, the one supplier
// that suits the query best. It returns what each of those supplies.
func (x *Index) raiseSuppliers(scores []float64, namesAThing bool) map[int]string {
	s := supplyChain{
		Index:       x,
		namesAThing: namesAThing,
		own:         slices.Clone(scores),
		raised:      scores,
		supplies:    map[int]string{},
	}
	ranked := ranking(s.own)
	for _, hit := range ranked[:min(len(ranked), leadingHits)] {
		s.raise(hit, s.own[hit], supplyDepth)
	}
	return s.supplies
}

// supplyChain chooses the suppliers for one query.
type supplyChain struct {
	*Index
	namesAThing bool
	// own holds the scores that the tools have by their words, and raised those with what hits pass on.
	own, raised []float64
	supplies    map[int]string
}

func (s *supplyChain) raise(hit int, score float64, depth int) {
	if depth == 0 {
		return
	}
	passedOn := score * supplierShare
	for position, n := range s.needs[hit] {
		if len(n.suppliers) == 0 {
			continue
		}
		supplier := s.bestSupplier(hit, position)
		if s.supplies[supplier] == "" {
			s.supplies[supplier] = n.argument + " for " + s.tools[hit].Name
		}
		s.raised[supplier] = max(s.raised[supplier], passedOn)
		s.raise(supplier, passedOn, depth-1)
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
