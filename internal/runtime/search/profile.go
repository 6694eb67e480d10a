package search

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/text/words"
)

// A profile is a tool read as a request is: what it does, and what it does it to.
type profile struct {
	action action
	// destroys is set if that is its action, or if its source says that it is destructive.
	destroys bool
	// computes is set for a function without side effects. It may "remove" or "replace" and yet be no write.
	computes bool
	// verbs holds the stems of the verbs that the tool describes itself with.
	verbs []string
	// isSpecial is set if none of them is a plain one, as for a tool that exports or locks.
	isSpecial bool
	// subjects holds the names of its resource as its path, its title and its keywords give them, head noun last.
	subjects [][]string
	// path and title hold the terms by which it is narrower than its subject, or may be.
	path, title []string
}

func profileOf(t *model.Tool) profile {
	segments := literalSegments(t.Plan().Path)
	heading := headingOf(t)
	p := profile{action: actionOf(t, heading, segments)}
	p.destroys = p.action.has(destroy) || t.Hints.Destructive != nil && t.Destructive()
	if p.action == find && len(t.Input.Get("required").List()) == 0 {
		// A search that needs nothing to search for is a list too.
		p.action |= list
	}
	p.computes = t.ReadOnly() && !t.IsUpstream() && !plainVerbs[verbInName(t)].has(readOne|find) && !isListing(t)
	p.verbs = verbsOf(t, heading, segments, p.action)
	p.isSpecial = p.action == perform || len(p.verbs) > 0 && leadingVerb(heading) == 0 && verbInName(t) == ""
	p.findResource(t, heading, segments)
	p.addKeywords(t.Listing.Keywords)
	return p
}

// findResource fills in what the tool acts on. Its verbs must be known, to be left out.
func (p *profile) findResource(t *model.Tool, heading []string, segments [][]string) {
	p.path = distinct(p.nouns(slices.Concat(segments...)))
	p.addSubject(objectOf(heading))
	if hasOwnTitle(t) {
		p.title = distinct(p.nouns(heading))
	}
	for _, segment := range slices.Backward(segments) {
		if p.addSubject(segment) {
			break
		}
	}
	if len(p.path) == 0 {
		name := nameWords(t)
		p.path = distinct(p.nouns(name))
		p.addSubject(name)
	}
}

// addKeywords takes each for both halves, since it may be either: "offboard", "leaver".
func (p *profile) addKeywords(keywords []string) {
	for _, keyword := range keywords {
		phrase := terms(keyword)
		if len(phrase) > 0 {
			p.subjects = append(p.subjects, phrase)
			p.verbs = append(p.verbs, phrase[0])
		}
	}
}

// isListing tells list_notes from list_sort.
func isListing(t *model.Tool) bool {
	return verbInName(t) == "list" && slices.ContainsFunc(nameWords(t), isPlural)
}

// addSubject reports whether the words name a thing.
func (p *profile) addSubject(phrase []string) bool {
	subject := p.nouns(phrase)
	if len(subject) > 0 {
		p.subjects = append(p.subjects, subject)
	}
	return len(subject) > 0
}

// nouns returns the terms of a phrase without the tool's verbs.
func (p *profile) nouns(phrase []string) []string {
	var nouns []string
	for _, word := range phrase {
		isVerb := !isPlural(word) && slices.Contains(p.verbs, stem(word))
		if !isVerb && !stopWords[word] && !fillers[word] {
			nouns = append(nouns, stem(word))
		}
	}
	return nouns
}

var (
	pathVariable = regexp.MustCompile(`\{[^}]*\}`)
	// pathNoise matches the words of a path that say nothing about a resource.
	pathNoise = regexp.MustCompile(`^(api|rest|json|xml|v?\d.*)$`)
)

// literalSegments returns the words of each part of a path that is no variable. Dots and colons
// divide parts as slashes do, for /chat.postMessage and /keys/{id}:disable.
func literalSegments(path string) [][]string {
	path = strings.ReplaceAll(pathVariable.ReplaceAllString(path, "/"), "#Action=", "/")
	var segments [][]string
	for segment := range strings.FieldsFuncSeq(path, func(r rune) bool { return strings.ContainsRune("/.:#?", r) }) {
		telling := slices.DeleteFunc(words.Split(segment), pathNoise.MatchString)
		if len(telling) > 0 {
			segments = append(segments, telling)
		}
	}
	return segments
}

// hasOwnTitle reports whether the title is more than the name respelt, as it is for a spec without summaries.
func hasOwnTitle(t *model.Tool) bool {
	title := words.Split(t.Title)
	if !slices.Equal(title, words.Split(t.Name)) {
		return len(title) > 0
	}
	return strings.HasPrefix(t.Description, t.Title)
}

// headingOf returns the words in which a tool says what it does: its title, or else its first sentence.
func headingOf(t *model.Tool) []string {
	if hasOwnTitle(t) {
		return withVerbFirst(split(t.Title))
	}
	description := strings.TrimPrefix(t.Description, "Deprecated: ")
	if strings.HasPrefix(description, "Calls "+t.Plan().Method+" /") {
		return words.Split(t.Name)
	}
	sentence, _, _ := strings.Cut(description, ". ")
	return split(sentence)
}

// withVerbFirst turns "Domain Delete" and "Bulk create issues" round, whose first words are no verbs.
func withVerbFirst(title []string) []string {
	if len(title) < 2 || leadingVerb(title) != 0 {
		return title
	}
	for _, at := range []int{len(title) - 1, 1} {
		if plainVerbs[title[at]] != 0 && title[at] != "new" && !slices.ContainsFunc(title[:at], isGrammar) {
			return slices.Concat(title[at:at+1], title[:at], title[at+1:])
		}
	}
	return title
}

func isGrammar(word string) bool { return stopWords[word] }

// objectOf returns the noun phrase of a heading: "customers" in "Returns a list of your customers".
func objectOf(heading []string) []string {
	if len(heading) == 0 {
		return nil
	}
	var r request
	if i := slices.Index(heading, "of"); i > 1 && heading[i-1] == "list" {
		heading = heading[i:]
	}
	r.readObject(heading[1:])
	return r.object
}

// actionOf goes by the method where that is telling, and otherwise by the tool's words and the shape of its path.
func actionOf(t *model.Tool, heading []string, segments [][]string) action {
	plan := t.Plan()
	inHeading, inName := leadingVerb(heading), plainVerbs[verbInName(t)]
	stated := inHeading
	if stated == 0 {
		stated = inName
	}
	endsInID := strings.Contains(plan.Path, "}") && len(literalSegments(subjectOf(plan.Path))) == 0
	isCollection := !endsInID && len(segments) > 0 && isPlural(lastOf(segments[len(segments)-1]))
	switch {
	case plan.Method == http.MethodDelete:
		return destroy
	case t.ReadOnly() && t.IsUpstream() && inHeading == inName && inName != 0 && !inName.has(reads):
		// Some APIs write by GET.
		return inName
	case t.ReadOnly() || stated.has(reads):
		return kindOfRead(stated|inName, endsInID, isCollection || isPlural(lastOf(objectOf(heading))))
	case (stated | inName).has(destroy):
		return destroy
	case stated != 0:
		return stated | inName&^reads
	case plan.Method == http.MethodPatch:
		return change
	case isCollection && plan.Method == http.MethodPost && len(segments[len(segments)-1]) <= 2:
		return create
	case endsInID && len(heading) > 0 && stopWords[heading[0]]:
		return change
	}
	return perform
}

func kindOfRead(stated action, endsInID, namesMany bool) action {
	switch {
	case stated.has(find):
		return find
	case stated == list, namesMany && !endsInID:
		return list
	default:
		return readOne
	}
}

// leadingVerb returns the action of the plain verb that a heading starts with, if it does.
func leadingVerb(heading []string) action {
	if len(heading) == 0 {
		return 0
	}
	return plainVerbs[baseVerb(heading[0])]
}

// nameWords returns the words of a tool's name, less a first one that only repeats the method.
func nameWords(t *model.Tool) []string {
	name := words.Split(t.Name)
	if len(name) > 0 && strings.EqualFold(name[0], t.Plan().Method) {
		return name[1:]
	}
	return name
}

// verbInName returns the first plain verb of a tool's name, or "".
func verbInName(t *model.Tool) string {
	name := nameWords(t)
	i := slices.IndexFunc(name, func(word string) bool { return plainVerbs[word] != 0 })
	if i < 0 {
		return ""
	}
	return name[i]
}

func verbsOf(t *model.Tool, heading []string, segments [][]string, does action) []string {
	var verbs []string
	if verb := verbInName(t); verb != "" {
		verbs = append(verbs, verb)
	}
	// A heading may start with its resource, as "Container logs" does.
	isResource := func(word string) bool {
		return slices.ContainsFunc(segments, func(s []string) bool { return lastOf(s) == word+"s" })
	}
	if len(heading) > 0 && !stopWords[heading[0]] && (!isResource(heading[0]) || !does.has(reads|destroy)) {
		verbs = append(verbs, baseVerb(heading[0]))
	}
	if name := words.Split(t.Name); !t.IsUpstream() && len(name) > 0 {
		verbs = append(verbs, name[0])
	}
	// What follows the resource in a path may be a verb: POST /invoices/{id}/send.
	if len(segments) > 1 && !strings.HasSuffix(t.Plan().Path, "}") {
		last := segments[len(segments)-1]
		isVerb := does == perform && !isPlural(last[0]) || plainVerbs[last[0]] != 0
		if isVerb {
			verbs = append(verbs, last[0])
		}
	}
	return distinct(stems(verbs))
}
