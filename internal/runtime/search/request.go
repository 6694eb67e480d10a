package search

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/words"
)

// A request is a query read as two halves: what to do, and what to do it to.
type request struct {
	action action
	// isStated is false if the action is only a guess, as for "container logs".
	isStated bool
	// verb is the stem of the request's verb, or "". isPlain is set if it says no more than the action.
	verb    string
	isPlain bool
	// object holds the words of the thing, with its head noun last: "open issues" in "see open issues in a repo".
	object []string
	// owner is the word before a possessive: "customer" in "change a customer's email".
	owner string
	// rest holds the words that follow the object.
	rest []string
}

// parseRequest reads a query. isOwnVerb tells the verbs that the API has itself.
func parseRequest(query string, isOwnVerb func(term string) bool) request {
	all := withoutCourtesies(withoutIdioms(split(query)))
	all = slices.DeleteFunc(all, func(word string) bool { return word == "someone" || word == "somebody" })
	var r request
	at := verbPosition(all, isOwnVerb)
	switch {
	case at >= 0:
		r.readVerb(all[at])
		all = slices.Delete(all, at, at+1)
	case len(all) > 0 && all[0] == "who":
		return request{action: list, isStated: true, object: all[:1], rest: all[1:]}
	case len(all) > 0 && questionWords[all[0]]:
		r.action = readOne | list
		r.isStated = true
		// The thing that a question is about is followed by a verb: "which labels exist".
		if i := slices.IndexFunc(all, isPluralNoun); i >= 0 {
			all = slices.Insert(all, i+1, "that")
		}
	default:
		r.action = readOne | list
	}
	if len(all) > 0 && prepositions[all[0]] && !r.isPlain && r.verb != "" {
		// The verb itself names the thing: "comment on an issue".
		r.rest = all
		return r
	}
	r.readObject(all)
	if r.action == readOne|list && len(r.object) > 0 {
		r.action = numberOf(lastOf(r.object))
	}
	return r
}

func withoutIdioms(all []string) []string {
	text := " " + strings.Join(all, " ") + " "
	for _, idiom := range idioms {
		text = strings.Replace(text, " "+idiom[0]+" ", " "+idiom[1]+" ", 1)
	}
	return strings.Fields(text)
}

// withoutCourtesies returns the words from the first that says something, with a split verb put together.
func withoutCourtesies(all []string) []string {
	if len(all) > 1 && all[0] == "how" && courtesies[all[1]] {
		all = all[1:]
	}
	for len(all) > 1 && courtesies[all[0]] {
		all = all[1:]
	}
	for i := 1; i < len(all); i++ {
		if verb := particles[[2]string{all[0], all[i]}]; verb != "" {
			all[0] = verb
			all[i] = "from"
			return skipLeadingParticle(all)
		}
	}
	return all
}

// skipLeadingParticle keeps "turn on alerts" from reading as a verb with no object.
func skipLeadingParticle(all []string) []string {
	if all[1] == "from" {
		return slices.Delete(all, 1, 2)
	}
	return all
}

// verbPosition returns the place of the word that says what to do, or -1.
func verbPosition(all []string, isOwnVerb func(string) bool) int {
	if len(all) == 0 || questionWords[all[0]] {
		return -1
	}
	if startsWithVerb(all, isOwnVerb) {
		return 0
	}
	// A model also writes keywords in any order: "invoice delete".
	for i := 1; i < len(all); i++ {
		if plainVerbs[all[i]] != 0 && !negations[all[i-1]] && !determiners[all[i-1]] && all[i] != "new" {
			return i
		}
	}
	return -1
}

func startsWithVerb(all []string, isOwnVerb func(string) bool) bool {
	first := all[0]
	switch {
	case plainVerbs[first] != 0:
		return true
	case plainVerbs[baseVerb(first)] == destroy:
		// Unlike "updates" and "listing", the forms of these verbs are no nouns.
		return true
	case stopWords[first] || determiners[first] || negations[first]:
		return false
	case len(all) == 1:
		return isOwnVerb(stem(first))
	case determiners[all[1]] || all[1] == "me":
		return true
	case isInflected(first):
		return false
	case tellingVerbs[first] == create:
		// Most of these are nouns or adjectives as well: "open issues", "file versions".
		return !isPlural(all[1]) || isOwnVerb(stem(first))
	}
	isCompleted := adverbs[all[1]] && all[1] != "in" || all[1] == "with"
	return tellingVerbs[first] != 0 || isOwnVerb(stem(first)) || isCompleted
}

func (r *request) readVerb(word string) {
	word = baseVerb(word)
	r.verb = stem(word)
	r.isStated = true
	switch {
	case word == "set" || word == "put":
		r.action = change | create
		r.isPlain = true
	case plainVerbs[word] != 0:
		r.action = plainVerbs[word]
		r.isPlain = true
	case tellingVerbs[word] != 0:
		r.action = tellingVerbs[word]
	default:
		r.action = change
	}
}

// baseVerb returns "delete" for "deletes" and "deleting". It leaves a word that is no known verb as it is.
func baseVerb(word string) string {
	root := strings.TrimSuffix(word, "ing")
	for _, base := range []string{word, words.Singular(word), root, root + "e", stem(word)} {
		if (plainVerbs[base] != 0 || tellingVerbs[base] != 0) && !strings.HasSuffix(word, "ed") {
			return base
		}
	}
	return word
}

// readObject takes the first noun phrase as the object.
func (r *request) readObject(all []string) {
	for i, word := range all {
		switch {
		case word == "s" && len(r.object) > 0:
			r.owner = lastOf(r.object)
			r.rest = append(r.rest, r.object...)
			r.object = nil
		case word == "or":
			continue
		case len(r.object) > 0 && (prepositions[word] || stopWords[word] || isParticiple(word)):
			r.rest = append(r.rest, all[i:]...)
			return
		case word == "my":
			r.rest = append(r.rest, word)
		case !stopWords[word] && !fillers[word] && !prepositions[word]:
			r.object = append(r.object, word)
		}
	}
}

// numberOf tells a request for one thing from a request for many.
func numberOf(noun string) action {
	if isPlural(noun) {
		return list
	}
	return readOne
}

func isPlural(word string) bool { return words.Singular(word) != word }

func isPluralNoun(word string) bool { return isPlural(word) && !stopWords[word] }

func isParticiple(word string) bool { return len(word) > len("feed") && strings.HasSuffix(word, "ed") }

func isInflected(word string) bool {
	return isPlural(word) || isParticiple(word) || len(word) > len("bring") && strings.HasSuffix(word, "ing")
}
