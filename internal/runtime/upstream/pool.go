package upstream

import (
	"context"
	"crypto/sha256"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/runtime/lru"
)

// mostPools bounds the callers whose connections are kept. Those of a pool that is dropped close when they fall idle.
const mostPools = 256

// callerPools has a pool of connections for each set of credentials that callers have brought.
type callerPools = lru.Cache[[sha256.Size]byte, *http.Transport]

func newCallerPools() *callerPools { return lru.New[[sha256.Size]byte, *http.Transport](mostPools) }

// onCallersConnections returns a client whose connections no caller with other credentials has used. Some
// servers and gateways sign in the connection and not the request, as Negotiate does, and would take one
// caller for the last. A client of the program's own keeps its connections as it sees fit.
func (c *Client) onCallersConnections(ctx context.Context) *Client {
	shared, isOurs := c.http.Transport.(*http.Transport)
	if !isOurs || c.config.HTTPClient != nil {
		return c
	}
	var brought []string
	for scheme := range c.catalog.Schemes {
		if secret, _ := ctx.Value(credentialKey{catalog: c.catalog.Name, scheme: scheme}).(callerSecret); secret != "" {
			brought = append(brought, string(secret))
		}
	}
	if len(brought) == 0 {
		return c
	}
	slices.Sort(brought)
	// No secret holds a line break.
	key := sha256.Sum256([]byte(strings.Join(brought, "\n")))
	pool, kept := c.pools.Get(key)
	if !kept {
		pool = c.pools.Add(key, shared.Clone(), 1)
	}
	own := *c
	own.http.Transport = pool
	return &own
}
