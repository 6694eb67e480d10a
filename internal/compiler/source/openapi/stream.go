package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

const mediaServerSent = "text/event-stream"

// stream returns the plan for an operation whose answer can come as events, or nil.
// The operation's arguments and its ordinary answer must have been read.
func (r *reader) stream(op *operation) *model.Stream {
	if op.method == http.MethodHead {
		return nil
	}
	offer, isOnlyOffer := r.streamOffer(op)
	if watch := r.watch(op, offer); watch != nil || offer.framing == model.Watch {
		return watch
	}
	fern := op.node.Get("x-fern-streaming")
	plan := &model.Stream{
		Framing:  cmp.Or(offer.framing, fernFraming(fern)),
		Sentinel: cmp.Or(offer.content.Get("x-speakeasy-sse-sentinel").Str(), fern.Get("terminator").Str()),
	}
	path, flag := r.streamSwitch(op, fern)
	if plan.Framing == "" && !saysServerSent.MatchString(flag.Get("description").Str()) {
		return nil
	}
	plan.Framing = cmp.Or(plan.Framing, model.ServerSent)
	plan.Switch = path

	switch {
	case flag.Get("default").Is(tree.Bool):
		plan.ByDefault = flag.Get("default").IsTrue()
	case flag == nil:
		plan.ByDefault = offer.framing == "" || offer.media == op.tool.HTTP.Accept
	default:
		plan.ByDefault = isOnlyOffer
	}
	if offer.framing != "" && isSendable(offer.media) && offer.media != op.tool.HTTP.Accept {
		plan.Accept = offer.media
	}
	if offer.framing == "" && plan.Framing == model.ServerSent {
		// The spec does not list this type, so a strict server may know only the one that it does list.
		plan.Accept = mediaServerSent + ", " + cmp.Or(op.tool.HTTP.Accept, mediaAny)
	}
	r.describeEvents(plan, r.eventSource(op, offer, fern))
	return plan
}

// saysServerSent finds the only sign of a stream that some specs give, in the description of its switch.
var saysServerSent = lazyregexp.New(`(?i)server[- ]sent[- ]event|text/event-stream|\bSSE\b`)

// A streamOffer is a media type of a successful answer that comes as events. It is zero if there is none.
type streamOffer struct {
	media   string
	framing model.Framing
	content *tree.Node
}

// streamOffer returns the first stream that an operation offers, and whether it offers nothing else.
func (r *reader) streamOffer(op *operation) (found streamOffer, isOnly bool) {
	responses, _ := r.doc.Deref(op.node.Get("responses"))
	hasOthers, isInherited := false, false
	for _, m := range successes(responses) {
		response, _ := r.doc.Deref(m.Value)
		for _, offer := range r.streamableOffers(op, response) {
			content, _ := r.doc.Deref(offer.Value)
			framing := model.FramingOf(offer.Key)
			if framing == "" && content.Has("itemSchema") && isJSON(offer.Key) {
				framing = model.JSONValues
			}
			hasOthers = hasOthers || framing == ""
			if framing != "" && found.framing == "" {
				found = streamOffer{media: offer.Key, framing: framing, content: content}
				isInherited = !response.Has("content") && !op.node.Has("produces")
			}
		}
	}
	if isInherited && hasOthers {
		// Swagger's list for the whole API says that some operation streams, not that this one does.
		return streamOffer{}, false
	}
	return found, found.framing != "" && !hasOthers
}

// streamableOffers is offers, and also reads what Swagger's operation produces if its response has no schema.
func (r *reader) streamableOffers(op *operation, response *tree.Node) []tree.Member {
	offers := r.offers(op, response)
	if len(offers) > 0 {
		return offers
	}
	for _, media := range stringList(op.node.Get("produces")) {
		offers = append(offers, tree.Member{Key: media, Value: tree.NewObject()})
	}
	return offers
}

// fernFraming reads an x-fern-streaming, which is true or an object.
func fernFraming(fern *tree.Node) model.Framing {
	switch {
	case fern.Get("format").Str() == "sse":
		return model.ServerSent
	case fern.IsTrue() || fern.Is(tree.Object):
		return model.JSONValues
	}
	return ""
}

// streamSwitch returns the way to the argument that asks for a stream, and its flat schema.
func (r *reader) streamSwitch(op *operation, fern *tree.Node) (path []string, flag *tree.Node) {
	names := []string{"stream", "streaming"}
	if stated, ok := strings.CutPrefix(fern.Get("stream-condition").Str(), "$request."); ok {
		names = []string{stated}
	}
	for _, name := range names {
		if path, flag := r.booleanArgument(op, name); flag != nil {
			return path, flag
		}
	}
	return nil, nil
}

// booleanArgument finds a boolean among the arguments, or in a body that is one of them.
func (r *reader) booleanArgument(op *operation, name string) (path []string, flat *tree.Node) {
	paths := [][]string{{name}}
	if body := op.tool.HTTP.Body; body != nil && body.Arg != "" {
		paths = append(paths, []string{body.Arg, name})
	}
	for _, path := range paths {
		s := model.PropertyAt(r.defs, op.tool.Input, path)
		if s != nil && r.typesBesidesNull(s) == schema.Boolean && mayBeTrue(r.defs.Flatten(s)) {
			return path, r.defs.Flatten(s)
		}
	}
	return nil, nil
}

func mayBeTrue(flat *tree.Node) bool {
	values := schema.Values(flat)
	return values == nil || slices.ContainsFunc(values, (*tree.Node).IsTrue)
}

// watch returns the plan for a Kubernetes watch, or nil. The lists of custom resources have no media type for it.
func (r *reader) watch(op *operation, offer streamOffer) *model.Stream {
	action := op.node.Get(kubernetesAction).Str()
	isOffered := offer.framing == model.Watch
	if strings.HasPrefix(action, "watch") || isOffered && action == "" && strings.Contains(op.path, "/watch/") {
		return &model.Stream{Framing: model.Watch, ByDefault: true, Event: op.tool.Output}
	}
	path, flag := r.booleanArgument(op, "watch")
	if flag == nil || !isOffered && action != "list" {
		return nil
	}
	items := model.PropertyAt(r.defs, op.tool.Output, []string{"items"})
	kind := schema.OfType("string").AddText("description", "ADDED, MODIFIED, DELETED or BOOKMARK.")
	object := cmp.Or(r.defs.Flatten(items).Get("items"), schema.OfType("object"))
	event := schema.OfType("object").
		Add("properties", tree.NewObject().Add("type", kind).Add("object", object)).
		Add("required", tree.NewStrings([]string{"type", "object"}))
	return &model.Stream{Framing: model.Watch, Switch: path, Event: event}
}

// eventSource returns the object whose itemSchema or schema describes the events, or nil.
func (r *reader) eventSource(op *operation, offer streamOffer, fern *tree.Node) *tree.Node {
	switch {
	case fern.Has("response-stream"):
		return tree.NewObject().Add("schema", fern.Get("response-stream"))
	case offer.framing != "":
		return offer.content
	case fernFraming(fern) != "" && !fern.Has("stream-condition"):
		// The operation always streams, and its answer's schema is that of one event.
		if answer := r.success(op); !httpsyntax.IsBinary(httpsyntax.Essence(answer.media)) {
			return answer.content
		}
	}
	return nil
}
