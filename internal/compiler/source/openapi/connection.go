package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// markConnection gives side effects to an operation that would pass for reading,
// but opens a connection: to a shell in a pod, say, or through a proxy.
func (r *reader) markConnection(op *operation) {
	if op.tool.ReadOnly() && r.opensConnection(op) {
		op.tool.SideEffects = "Opens a connection, which may change data, through " + op.route() + "."
	}
}

func (r *reader) opensConnection(op *operation) bool {
	action := op.node.Get(kubernetesAction).Str()
	switchesProtocols := r.nearby(op.node.Get("responses")).Has("101")
	if action == "connect" || action == "proxy" || switchesProtocols || speaksOnlyWebSocket(op.node) {
		return true
	}
	return slices.ContainsFunc(r.nearby(op.node.Get("parameters")).List(), r.isHandshakeHeader) ||
		slices.ContainsFunc(r.nearby(op.item.Get("parameters")).List(), r.isHandshakeHeader)
}

// speaksOnlyWebSocket reads the schemes that Swagger 2.0 lets an operation list.
func speaksOnlyWebSocket(operation *tree.Node) bool {
	schemes := stringList(operation.Get("schemes"))
	isOther := func(scheme string) bool { return scheme != "ws" && scheme != "wss" }
	return len(schemes) > 0 && !slices.ContainsFunc(schemes, isOther)
}

func (r *reader) isHandshakeHeader(reference *tree.Node) bool {
	source := r.nearby(reference)
	if source.Get("in").Str() != string(model.InHeader) {
		return false
	}
	name := strings.ToLower(source.Get("name").Str())
	return name == "upgrade" || strings.HasPrefix(name, "sec-websocket-")
}

// nearby follows a $ref within its own file. No other file is loaded for an operation that may not be selected.
func (r *reader) nearby(n *tree.Node) *tree.Node {
	if !strings.HasPrefix(n.Get("$ref").Str(), "#") {
		return n
	}
	target, _ := r.doc.Deref(n)
	return target
}
