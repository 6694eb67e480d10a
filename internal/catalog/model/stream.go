package model

import (
	"cmp"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Framing is how the events of a stream are told apart.
type Framing string

// The framings.
const (
	// ServerSent is text/event-stream.
	ServerSent Framing = "sse"
	// JSONLines has a value on each line.
	JSONLines Framing = "jsonl"
	// JSONValues has one value after another, with or without the separators of RFC 7464.
	JSONValues Framing = "json"
	// Watch is JSONValues in which, as in Kubernetes, an event of the type ERROR is a failure.
	Watch Framing = "watch"
	// TextLines has an event of text on each line, as a log has.
	TextLines Framing = "text"
)

// FramingOf returns the framing that a media type names, or "" if it is not that of a stream.
func FramingOf(media string) Framing {
	essence := httpsyntax.Essence(media)
	_, subtype, _ := strings.Cut(essence, "/")
	// In a type such as application/geo+json-seq, the suffix names the syntax.
	syntax := subtype[strings.LastIndexByte(subtype, '+')+1:]
	switch strings.TrimPrefix(syntax, "x-") {
	case "event-stream":
		return ServerSent
	case "ndjson", "jsonl", "jsonlines", "json-lines", "ldjson":
		return JSONLines
	case "json-seq", "json-stream":
		return JSONValues
	}
	switch {
	case subtype == "stream+json":
		return JSONValues
	case subtype == "json" && strings.Contains(media, "stream=watch"):
		return Watch
	}
	return ""
}

// Stream is the plan for an answer that comes as events.
type Stream struct {
	// Framing is what the spec leads one to expect. An answer that is labelled as another stream is read as that.
	Framing Framing `json:"framing"`
	// Accept asks for the stream. It is empty if the tool's usual Accept does.
	Accept string `json:"accept,omitempty"`
	// Switch leads to the argument that asks for the stream by being true, such as ["body", "stream"].
	Switch []string `json:"switch,omitempty"`
	// ByDefault is set if a call that does not ask gets the stream too.
	ByDefault bool `json:"byDefault,omitempty"`
	// Sentinel is the data of the event that ends the stream, if the spec promises one.
	Sentinel string `json:"sentinel,omitempty"`
	// IsText is set if the data of a server-sent event is text even where it looks like JSON.
	IsText bool `json:"isText,omitempty"`
	// Event is the schema of an event's payload, or nil if the spec gives none.
	Event *tree.Node `json:"event,omitempty"`
}

// IsAskedFor reports whether an ordinary call with these arguments gets the stream. A nil plan has none to get.
func (s *Stream) IsAskedFor(args *tree.Node) bool {
	if s == nil {
		return false
	}
	if len(s.Switch) > 0 {
		if given := args.At(s.Switch...); given.Is(tree.Bool) {
			return given.IsTrue()
		}
	}
	return s.ByDefault
}

// EventSchema returns the schema of the payload of the tool's events, or nil.
func (t *Tool) EventSchema() *tree.Node {
	stream := t.Plan().Stream
	if stream == nil {
		return nil
	}
	return stream.Event
}

// PropertyAt returns the schema that an object's schema declares at the end of a path of properties, or nil.
func PropertyAt(defs *schema.Defs, s *tree.Node, path []string) *tree.Node {
	for _, name := range path {
		var found *tree.Node
		for _, flat := range defs.Alternatives(s) {
			found = cmp.Or(found, flat.At("properties", name))
		}
		s = found
	}
	return s
}
