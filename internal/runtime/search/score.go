package search

import (
	"math"
	"slices"
	"strings"
)

// A want is one word of a request, with the terms that would match it.
type want struct {
	// matches maps each such term to how well it does, which is 1 for the word's own.
	matches map[string]float64
	weight  float64
	// isPlainVerb makes it count for little, unless a tool only computes.
	isPlainVerb bool
}

// A scorer judges tools for one request.
type scorer struct {
	*Index
	request
	wants []want
	// asked joins the matches of all the wants. head, ownerTerms and verbTerms are those of single words.
	asked, head, ownerTerms, verbTerms map[string]float64
}

func (x *Index) newScorer(r request) *scorer {
	s := &scorer{Index: x, request: r, asked: map[string]float64{}}
	if r.verb != "" && !r.isPlain {
		s.verbTerms = s.want(r.verb, verbWeight)
		s.readPrefix()
	}
	for i, word := range r.object {
		if i == len(r.object)-1 {
			s.head = s.want(stem(word), 1)
		} else {
			s.want(stem(word), modifierWeight)
		}
	}
	for _, word := range r.rest {
		switch {
		case word == r.owner:
			s.ownerTerms = s.want(stem(word), modifierWeight)
		case word == "my":
			s.want(word, hintWeight)
		case !stopWords[word] && !fillers[word] && !prepositions[word]:
			s.want(stem(word), contextWeight)
		}
	}
	if r.action == find {
		s.want(stem("search"), hintWeight)
	}
	if r.isPlain {
		// It may be a noun after all, or all that there is to go by.
		s.wants = append(s.wants, want{matches: map[string]float64{r.verb: 1}, weight: verbWeight, isPlainVerb: true})
	}
	return s
}

// want adds a term to those that are looked for, unless it is there, and returns what matches it.
func (s *scorer) want(term string, weight float64) map[string]float64 {
	for _, w := range s.wants {
		if w.matches[term] == 1 {
			return w.matches
		}
	}
	matches := map[string]float64{}
	for _, other := range s.related[term] {
		matches[other] = synonymShare
	}
	for _, other := range s.families[root(term)] {
		matches[other] = relativeShare
	}
	matches[term] = 1
	for other, share := range matches {
		s.asked[other] = max(s.asked[other], share)
	}
	s.wants = append(s.wants, want{matches: matches, weight: weight})
	return matches
}

// readPrefix reads "unpin" as a request to delete a pin, unless the API has that verb itself.
func (s *scorer) readPrefix() {
	rest, isUndoing := strings.CutPrefix(s.verb, "un")
	if !isUndoing || s.postings[rest] == nil || s.verbUse[s.verb] > 0 {
		return
	}
	s.action = destroy
	s.verbTerms[rest] = 1
	s.asked[rest] = 1
}

// scores returns the score of each tool, which is zero for most.
func (s *scorer) scores() []float64 {
	scores := s.coverage()
	for tool, score := range scores {
		if score > 0 {
			scores[tool] *= s.actionFit(&s.profiles[tool])
		}
	}
	for place, tool := range ranking(scores) {
		if place >= mostCandidates {
			scores[tool] = 0
			continue
		}
		scores[tool] *= s.resourceFit(&s.profiles[tool]) / (1 + idPenalty*s.unaskedIDs(tool))
		if s.tools[tool].Deprecated {
			scores[tool] *= deprecatedFit
		}
	}
	return scores
}

// withHarmlessFirst keeps a tool that destroys from the first place, unless the request asks for that.
func (s *scorer) withHarmlessFirst(ranked []int) []int {
	first := slices.IndexFunc(ranked, func(tool int) bool { return s.mayLead(&s.profiles[tool]) })
	if first < 0 {
		return nil
	}
	return moveTo(0, ranked[first], ranked)
}

// coverage returns for each tool how much of the request it has words for. Rare words count for more.
func (s *scorer) coverage() []float64 {
	total := make([]float64, len(s.tools))
	best := make([]float64, len(s.tools))
	for _, w := range s.wants[:min(len(s.wants), mostWants)] {
		clear(best)
		having := 0.0
		for term, share := range w.matches {
			for _, p := range s.postings[term] {
				strength := share * s.strengths[p.fields]
				having += max(0, strength-best[p.tool])
				best[p.tool] = max(best[p.tool], strength)
			}
		}
		weight := w.weight * s.rarity(having)
		for tool, strength := range best {
			if w.isPlainVerb && strength > 0 && !s.profiles[tool].computes {
				strength *= plainVerbWeight
			}
			total[tool] += weight * strength
		}
	}
	return total
}

// rarity is the inverse document frequency of a term that so many tools have.
func (x *Index) rarity(having float64) float64 {
	return math.Log(1 + float64(len(x.tools)+1)/(having+1))
}

// actionFit says how well what a tool does suits what is asked, from 0 to 1 or, for its very verb, a little more.
func (s *scorer) actionFit(p *profile) float64 {
	if p.computes {
		return 1
	}
	if share := bestMatch(s.verbTerms, p.verbs); share > 0 && (s.isHarmlessOrMeant(p) || s.hasItsVerb(p)) {
		return max(share*ownVerbFit, s.kindFit(p))
	}
	// A verb may name what it makes: to fork is to create a fork.
	if p.action.has(create) && !s.action.has(destroy|reads) {
		return max(s.headFit(s.verbTerms, p)*madeThingFit, s.kindFit(p))
	}
	return s.kindFit(p)
}

func (s *scorer) kindFit(p *profile) float64 {
	asksToRead, onlyReads := s.action.has(reads), p.action.has(reads)
	switch {
	case s.action.has(p.action):
		return 1
	case p.action.has(destroy):
		return unaskedDestroyFit
	case asksToRead && onlyReads:
		return otherReadFit
	case s.action|p.action == create|change && (s.isPlain || s.verb == "open"):
		// These verbs leave no doubt. To open a ticket is to make one, even if an update can set its state to open.
		return oppositeFit
	case !asksToRead && !onlyReads:
		return otherWriteFit
	case !s.isStated:
		return unstatedFit
	default:
		return oppositeFit
	}
}

// mayLead reports whether a tool may come first: it destroys nothing, or the request asks for that.
func (s *scorer) mayLead(p *profile) bool {
	// A tool's own verb asks for what it does, as "unlock" does of DELETE /lock. To stop
	// a server is not to stop a migration, though, so the thing must be the tool's too.
	return s.isHarmlessOrMeant(p) || s.hasItsVerb(p) && s.isAboutTheSameThing(p)
}

func (s *scorer) isHarmlessOrMeant(p *profile) bool { return !p.destroys || s.action.has(destroy) }

func (s *scorer) hasItsVerb(p *profile) bool { return !s.isPlain && slices.Contains(p.verbs, s.verb) }

// isAboutTheSameThing reports whether a tool mentions what the request is about, if that names anything.
func (s *scorer) isAboutTheSameThing(p *profile) bool {
	mentions := func(terms []string) bool { return bestMatch(s.head, terms) > 0 }
	return s.head == nil || mentions(p.path) || mentions(p.title) || slices.ContainsFunc(p.subjects, mentions)
}

// resourceFit says how nearly a tool's resource is the thing that is asked about, and no more.
func (s *scorer) resourceFit(p *profile) float64 {
	named := 0.0
	for _, subject := range p.subjects {
		sum := 0.0
		for _, term := range subject {
			sum += s.asked[term]
		}
		named = max(named, sum/float64(len(subject)))
	}
	head := max(s.headFit(s.head, p), ownerShare*s.headFit(s.ownerTerms, p))
	if p.action.has(create | destroy) {
		head = max(head, s.headFit(s.verbTerms, p))
	}
	narrowness := pathPenalty*s.unasked(p.path) + titlePenalty*s.unasked(p.title)
	if p.isSpecial && bestMatch(s.asked, p.verbs) == 0 {
		narrowness += specialPenalty
	}
	return (1 + subjectBonus*named) * (1 + headBonus*head) / (1 + narrowness)
}

// headFit says how well the terms match the head noun of one of a tool's subjects.
func (s *scorer) headFit(matches map[string]float64, p *profile) float64 {
	fit := 0.0
	for _, subject := range p.subjects {
		fit = max(fit, matches[lastOf(subject)])
	}
	return fit
}

// unasked weighs the terms that the request does not have.
func (s *scorer) unasked(terms []string) float64 {
	sum := 0.0
	for _, term := range terms {
		sum += (1 - s.asked[term]) * s.rarity(float64(len(s.postings[term])))
	}
	return sum
}

// unaskedIDs counts the things that a tool needs the id of and the request does not mention.
func (s *scorer) unaskedIDs(tool int) float64 {
	count := 0.0
	for _, n := range s.needs[tool] {
		count += 1 - s.asked[n.resource]
	}
	return count
}

func bestMatch(matches map[string]float64, terms []string) float64 {
	best := 0.0
	for _, term := range terms {
		best = max(best, matches[term])
	}
	return best
}
