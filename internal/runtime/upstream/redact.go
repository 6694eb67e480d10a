package upstream

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Mask stands where a secret was.
const Mask = "***"

const (
	// Blanking every occurrence of anything shorter would garble the text around it.
	shortestSecret = 4
	// A user name, or the value of a header with an innocent name, counts as a secret from this length.
	shortestKey = 16
)

var secretHeader = regexp.MustCompile(`(?i)auth|key|token|secret|cookie|pass|sign|session|credential|pin`)

// keep records secrets, and the token, key or password inside each.
func (c *call) keep(secrets ...string) {
	for _, secret := range secrets {
		forms := []string{secret}
		if at := strings.IndexAny(secret, " :="); at >= 0 {
			// Many APIs take their key as the user name, with an empty or token password.
			if forms = append(forms, secret[at+1:]); secret[at] == ':' && (at >= shortestKey || len(secret)-at <= shortestSecret) {
				forms = append(forms, secret[:at])
			}
		}
		for _, form := range forms {
			if len(form) >= shortestSecret {
				c.secrets = append(c.secrets, form)
			}
		}
	}
}

// redact masks the call's secrets, however URLs, JSON or HTML have escaped them.
func (c *call) redact(text string) string {
	if c == nil || c.secrets == nil {
		return text
	}
	if c.spellings == nil {
		var patterns []string
		for _, secret := range slices.SortedFunc(slices.Values(c.secrets), func(a, b string) int { return len(b) - len(a) }) {
			patterns = append(patterns, anySpelling(secret), anySpelling(base64.StdEncoding.EncodeToString([]byte(secret))))
		}
		c.spellings = regexp.MustCompile(strings.Join(patterns, "|"))
	}
	return c.spellings.ReplaceAllLiteralString(text, Mask)
}

func anySpelling(secret string) string {
	var pattern strings.Builder
	for _, r := range secret {
		if r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			pattern.WriteRune(r)
		} else {
			pattern.WriteString(`(?:(?:%(?:25)*[[:xdigit:]]{2}){1,4}?|\\+u[[:xdigit:]]{4}|&#?\w{2,6};|\+|\\*` + regexp.QuoteMeta(string(r)) + `)`)
		}
	}
	return pattern.String()
}

func (c *call) reveals(text string) bool { return c.redact(text) != text }

// withhold takes every credential out of a request that a redirect sends to another origin.
func (c *call) withhold(next *http.Request) {
	for _, name := range c.private {
		next.Header.Del(name)
	}
	next.URL.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(next.URL.RawQuery, "&"), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.QueryUnescape(name)
		decoded, _ := url.QueryUnescape(value)
		return slices.Contains(c.privateQuery[name], decoded) || c.reveals(value)
	}), "&")
}
