package httpsyntax

import (
	"cmp"
	"net/url"
	"strings"
)

// SameOrigin reports whether two URLs have the same scheme, host and port, so that one may get the other's secrets.
func SameOrigin(a, b *url.URL) bool {
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && portOf(a) == portOf(b)
}

func portOf(u *url.URL) string {
	if u.Scheme == "https" {
		return cmp.Or(u.Port(), "443")
	}
	return cmp.Or(u.Port(), "80")
}
