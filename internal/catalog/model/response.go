package model

import (
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// Response is a body that a spec declares besides the one that a tool's Output
// describes. Only the bindings use it, to give that body a Go type.
type Response struct {
	// Statuses are as the spec has them, such as "404", "5XX" or "default". Either all are successes or none is.
	Statuses []string   `json:"statuses"`
	Schema   *tree.Node `json:"schema"`
}

// IsSuccess reports whether the response is for 2xx statuses.
func (r Response) IsSuccess() bool {
	return len(r.Statuses) > 0 && strings.HasPrefix(r.Statuses[0], "2")
}
