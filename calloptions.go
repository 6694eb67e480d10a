package toolc

import (
	"net/http"
	"time"

	"github.com/toolc/toolc/internal/runtime/settings"
)

// CallHeader adds a header to the request of one call, in place of any of that
// name from [WithHeader], and is guarded as one of those is. A tool that
// is written in Go sends no request, and is not told of it.
func CallHeader(name, value string) CallOption {
	return func(c *settings.Call) {
		if c.Header == nil {
			c.Header = http.Header{}
		}
		c.Header.Add(name, value)
	}
}

// CallTimeout limits one call, in place of the tool's own limit and of
// [WithTimeout]. Unlike a context's deadline, it can give a call more time.
func CallTimeout(limit time.Duration) CallOption {
	return func(c *settings.Call) { c.Timeout = limit }
}
