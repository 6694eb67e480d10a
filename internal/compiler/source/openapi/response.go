package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/lazyregexp"
	"github.com/toolc/toolc/internal/text/prose"
)

const (
	// longestSample is the size up to which an example answer is kept for mocks.
	longestSample = 32 << 10
	// longestReturns bounds the sentence that describes an answer.
	longestReturns = 200
	// stockWords are those of descriptions that say nothing, such as "Successful operation".
	stockWords = "ok success successful successfully response operation request done " +
		"default result no content created 200 201 204"
)

// success is one 2xx response of an operation. It is zero for an operation that has none.
type success struct {
	status string
	// shared is the name of the component that it is, or "".
	shared string
	source *tree.Node
	// media is the type to ask for, and content has its schema and examples.
	media   string
	content *tree.Node
}

// response reads the success answer. A fault in it never costs the tool, since a call works without it.
func (r *reader) response(op *operation) {
	t := op.tool
	answer := r.success(op)
	r.answered = append(r.answered, answered{op: op, status: answer.status})
	if httpsyntax.Essence(answer.media) != "" && isSendable(answer.media) {
		t.HTTP.Accept = answer.media
	}
	output := r.outputSchema(answer)
	t.Answer = r.answerForm(op, answer, output)
	if t.Answer == model.AnswerJSON && output.Is(tree.Object) && !schema.OnlyAnnotates(output) {
		t.Output = output
	}
	sample := r.sample(answer)
	canBeMocked := t.Answer == model.AnswerJSON || t.Answer == model.AnswerText
	if sample != nil && canBeMocked {
		t.Sample = func() *tree.Node { return sample }
	}
	t.Returns = r.returns(t.Tool, answer)
	t.HTTP.AnswerHeaders = r.answerHeaders(op)
	if !model.IsSafe(op.method) {
		t.HTTP.Redirects = r.outcomeRedirects(op)
	}
}

// unshownHeaders are for browsers and proxies, or are a credential, or have a note of their own.
var unshownHeaders = lazyregexp.New(`^(Access-Control-.*|Cache-Control|Connection|Content-Security-Policy|Date|` +
	`Expires|Keep-Alive|Location|Pragma|Retry-After|Server|Set-Cookie|Strict-Transport-Security|Transfer-Encoding|` +
	`Vary|X-Content-Type-Options|X-Frame-Options|X-Xss-Protection)$`)

// answerHeaders returns the declared headers of an operation's successes that are worth showing a caller.
func (r *reader) answerHeaders(op *operation) []string {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	var names []string
	for _, response := range responses.Entries() {
		if strings.HasPrefix(response.Key, "4") || strings.HasPrefix(response.Key, "5") {
			continue
		}
		declared, _ := r.doc.Deref(response.Value)
		headers, _ := r.doc.Deref(declared.Get("headers"))
		for _, name := range headers.Keys() {
			name = http.CanonicalHeaderKey(name)
			if httpsyntax.ValidHeaderName(name) && !unshownHeaders.MatchString(name) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// signInWords finds a redirect that a spec declares for callers who are not signed in.
var signInWords = lazyregexp.New(`(?i)\b(log|sign)[ -]?in\b|unauthenticated|not authenticated|unauthori[sz]ed`)

// outcomeRedirects returns the statuses with which a write says that it is done, and where its outcome is.
func (r *reader) outcomeRedirects(op *operation) []int {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	var statuses []int
	for _, status := range []int{http.StatusFound, http.StatusSeeOther} {
		declared, _ := r.doc.Deref(responses.Get(strconv.Itoa(status)))
		if declared != nil && !signInWords.MatchString(declared.Get("description").Str()) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// outputSchema returns the answer's schema, or nil if the spec gives none.
func (r *reader) outputSchema(answer success) *tree.Node {
	source := answer.content.Get("schema")
	if source == nil {
		return nil
	}
	output, err := r.schemas.Shared(answer.shared, "response", source)
	if err != nil {
		r.warn(err, "that part of the answer is left untyped")
	}
	return output
}

func (r *reader) answerForm(op *operation, answer success, output *tree.Node) model.Answer {
	media := httpsyntax.Essence(answer.media)
	hasNoContent := op.method == http.MethodHead || answer.status == "204" && output == nil
	// Specs give objects all manner of media types, and the upstream then answers in JSON.
	mayBeObject := output != nil && r.defs.Types(output).Has(schema.Object)
	mayBeJSON := media == "" || rankOf(media) <= rankRange || mayBeObject
	switch {
	case hasNoContent:
		return model.AnswerEmpty
	case httpsyntax.IsText(media):
		return model.AnswerText
	case !mayBeJSON || isFile(r.defs.Flatten(output)):
		return model.AnswerBinary
	}
	return model.AnswerJSON
}

// success returns the lowest 2xx response that has content, or else the lowest.
func (r *reader) success(op *operation) success {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	var lowest success
	for _, m := range successes(responses) {
		source, err := r.doc.Deref(m.Value)
		if err != nil {
			r.warn(err, "the answer is left untyped")
			continue
		}
		answer := success{status: m.Key, shared: sharedName(m.Value), source: source}
		if offers := r.offers(op, source); len(offers) > 0 {
			offer := bestOffer(offers)
			answer.media = offer.Key
			answer.content, _ = r.doc.Deref(offer.Value)
			return answer
		}
		if lowest.source == nil {
			lowest = answer
		}
	}
	return lowest
}

// successes returns the 2xx responses in order. If there are none, the default
// response stands for them, unless it is beside a redirect and so describes failures.
func successes(responses *tree.Node) []tree.Member {
	var found []tree.Member
	redirects := false
	for _, m := range responses.Entries() {
		switch {
		case strings.HasPrefix(m.Key, "2"):
			found = append(found, m)
		case strings.HasPrefix(m.Key, "3"):
			redirects = true
		}
	}
	if len(found) == 0 && !redirects && responses.Has("default") {
		return []tree.Member{{Key: "default", Value: responses.Get("default")}}
	}
	slices.SortFunc(found, func(a, b tree.Member) int { return strings.Compare(a.Key, b.Key) })
	return found
}

// offers returns a response's media types with their content, in the form that OpenAPI 3 has.
func (r *reader) offers(op *operation, response *tree.Node) []tree.Member {
	isSwaggerForm := response.Has("schema", "examples") && !response.Has("content")
	if !isSwaggerForm {
		return response.Get("content").Entries()
	}
	produces := r.swaggerMedia(op, "produces")
	if len(produces) == 0 {
		produces = []string{mediaAny}
	}
	var offers []tree.Member
	for _, media := range produces {
		example := cmp.Or(response.At("examples", media), response.At("examples", mediaJSON))
		content := tree.NewObject().Add("schema", response.Get("schema")).Add("example", example)
		offers = append(offers, tree.Member{Key: media, Value: content})
	}
	return offers
}

// sample returns the answer's first example, or nil if it has none that is worth keeping.
func (r *reader) sample(answer success) *tree.Node {
	sample := r.firstExample(answer.content)
	// Specs often quote their example of JSON as one string.
	if sample.Is(tree.String) && isJSON(answer.media) {
		parsed, err := tree.Parse(sample.Text, tree.ParseOptions{})
		if err == nil && !parsed.IsScalar() {
			sample = parsed
		}
	}
	if sample == nil || sample.Is(tree.Null) || sample.SizeUpTo(longestSample) > longestSample {
		return nil
	}
	return sample
}

func (r *reader) firstExample(content *tree.Node) *tree.Node {
	if example := content.Get("example"); example != nil {
		return example
	}
	examples := content.Get("examples").Entries()
	if len(examples) == 0 {
		return nil
	}
	example, _ := r.doc.Deref(examples[0].Value)
	return cmp.Or(example.Get("value"), example.Get("dataValue"))
}

// returns describes the success answer: in the spec's words if they say
// something, and by its shape otherwise.
func (r *reader) returns(t *model.Tool, answer success) string {
	stated := prose.Sentence(answer.source.Get("description").Str(), longestReturns)
	switch {
	case !prose.Repeats(stated, stockWords):
		return stated
	case t.Answer == model.AnswerEmpty:
		return "No content, only the status."
	case t.Answer == model.AnswerText:
		return "Text (" + httpsyntax.Essence(answer.media) + ")."
	case t.Answer == model.AnswerBinary:
		return "A file, as {mime, size, base64}."
	case t.Output == nil:
		return "The API's answer; the spec does not describe it."
	}
	return prose.Capital(r.defs.Summary(t.Output)) + "."
}
