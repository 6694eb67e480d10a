package serve

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/origin"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// metadataPath is where a client learns how to sign in (RFC 9728). Clients add
// the resource's own path to it, which behind a proxy may be any, so all that lies under it is the same document.
const metadataPath = "/.well-known/oauth-protected-resource"

// metadata serves the protected-resource metadata. Any website may read it, as a client in a browser must.
func (s *server) metadata(w http.ResponseWriter, r *http.Request) *toolc.Error {
	header := w.Header()
	header["Access-Control-Allow-Origin"] = anyOrigin
	if r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Headers", "MCP-Protocol-Version")
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	d, refused := s.documentFor(w, r, s.renderMetadata)
	if refused != nil {
		return refused
	}
	header["Cache-Control"] = revalidate
	d.write(w, r)
	return nil
}

func (s *server) renderMetadata(r *http.Request) (*document, *toolc.Error) {
	resource := s.Resource
	if resource == "" {
		resource = s.base(r) + "/mcp"
	}
	metadata := tree.NewObject().
		AddText("resource", resource).
		AddText("resource_name", s.title()).
		Add("authorization_servers", tree.NewStrings([]string{s.Issuer})).
		Add("scopes_supported", tree.NewStrings(s.scopes)).
		Add("bearer_methods_supported", tree.NewStrings([]string{"header"}))
	return newDocument(jsonType, metadata.JSON()), nil
}

// challenge says, in the header of a refusal, what kind of token would lift it (RFC 6750).
func (s *server) challenge(header http.Header, r *http.Request, refused *toolc.Error) {
	denial, isDenial := errors.AsType[origin.Denial](refused)
	var parameters []string
	switch {
	case refused.Code == problem.TokenMissing:
	case refused.Code == problem.TokenInvalid:
		parameters = []string{`error="invalid_token"`}
	case isDenial:
		parameters = []string{`error="insufficient_scope"`, "scope=" + strconv.Quote(denial.Scope)}
	default:
		return
	}
	if s.Issuer == "" {
		// Without an issuer, there is nowhere for a client to ask for a better token.
		if refused.Code != problem.CapabilityDenied {
			header.Set("WWW-Authenticate", "Bearer")
		}
		return
	}
	parameters = append(parameters, "resource_metadata="+strconv.Quote(s.base(r)+metadataPath+"/mcp"))
	header.Set("WWW-Authenticate", "Bearer "+strings.Join(parameters, ", "))
}

// A deniable is the answer to an MCP request. JSON-RPC sends a refusal with 200,
// but only a 401 or a 403 makes a client sign in, so a denial changes the status.
type deniable struct {
	http.ResponseWriter
	challenge func(*toolc.Error)

	mu      sync.Mutex
	denied  *toolc.Error
	started bool
}

// deny is called by the goroutine that runs the call.
func (d *deniable) deny(err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.denied, _ = errors.AsType[*toolc.Error](err)
}

func (d *deniable) WriteHeader(status int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.started {
		return
	}
	d.started = true
	if d.denied != nil && status == http.StatusOK {
		status, _ = problem.Describe(d.denied.Code)
		d.challenge(d.denied)
	}
	d.ResponseWriter.WriteHeader(status)
}

func (d *deniable) Write(p []byte) (int, error) {
	d.WriteHeader(http.StatusOK)
	return d.ResponseWriter.Write(p)
}

// Flush is for MCP's streams.
func (d *deniable) Flush() {
	d.WriteHeader(http.StatusOK)
	// A client that has gone cannot be told.
	_ = http.NewResponseController(d.ResponseWriter).Flush()
}

// Unwrap lets an http.ResponseController set deadlines.
func (d *deniable) Unwrap() http.ResponseWriter { return d.ResponseWriter }
