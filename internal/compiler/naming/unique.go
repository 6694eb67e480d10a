package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/words"
)

// Convention is a way to join words into a name of bounded length.
type Convention struct {
	separator string
	longest   int
}

// The conventions of a tool's name and of its id in the registry.
var (
	SnakeCase = Convention{separator: "_", longest: 64}
	Kebab     = Convention{separator: "-", longest: 40}
)

// Request is one operation's wish for a name.
type Request struct {
	// Wanted is in snake_case, or whatever case its author chose.
	Wanted       string
	Method, Path string
}

// Assign gives each request a name that is not yet taken, and takes it. Names
// that fit as they are go first, so that none is lost to another's shortening.
func (c Convention) Assign(requests []Request, taken map[string]bool) []string {
	names := make([]string, len(requests))
	for i, r := range requests {
		name := strings.Join(c.wordsOf(r.Wanted), c.separator)
		if len(name) <= c.longest && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	for i, r := range requests {
		if names[i] == "" {
			names[i] = c.firstFree(r, taken)
			taken[names[i]] = true
		}
	}
	return names
}

// wordsOf leaves a tool's name as its author wrote it, and makes an id of plain lower-case words.
func (c Convention) wordsOf(wanted string) []string {
	if c == SnakeCase {
		return strings.Split(wanted, "_")
	}
	return asciiWords(wanted)
}

// firstFree tries ever less readable names: shortened, then told apart by
// words of the name and the path, by the method, and at last by a hash.
func (c Convention) firstFree(r Request, taken map[string]bool) string {
	wanted := c.wordsOf(r.Wanted)
	short := c.fit(wanted)
	if !taken[short] {
		return short
	}
	tried := strings.Split(short, c.separator)
	for _, word := range slices.Backward(slices.Concat(asciiWords(r.Method), literalWords(r.Path), wanted)) {
		crowdsOutName := len(word) >= c.longest/2
		if crowdsOutName || slices.Contains(tried, word) {
			continue
		}
		if name := c.fit(wanted, word); !taken[name] {
			return name
		}
		tried = append(tried, word)
	}
	for salt := r.Wanted + r.Method + r.Path; ; salt += "+" {
		if name := c.fit(wanted, hash(salt)); !taken[name] {
			return name
		}
	}
}

var fillers = words.Set("a an the of for to in by with and api using")

// fit joins the parts and the suffix within the limit. It gives up repeated words first,
// then filler, then words from the middle, and at last the end of the first word.
func (c Convention) fit(parts []string, suffix ...string) string {
	// excess is the number of bytes by which the name is still too long.
	excess := len(strings.Join(slices.Concat(parts, suffix), c.separator)) - c.longest
	parts = slices.Clone(parts)
	drop := func(i int) {
		excess -= len(parts[i]) + len(c.separator)
		parts = slices.Delete(parts, i, i+1)
	}
	for i := len(parts) - 1; i > 0 && excess > 0; i-- {
		if slices.Contains(parts[:i], parts[i]) {
			drop(i)
		}
	}
	for i := len(parts) - 1; i > 0 && excess > 0; i-- {
		if fillers[parts[i]] {
			drop(i)
		}
	}
	for len(parts) > 1 && excess > 0 {
		drop(max(1, (len(parts)-1)/2))
	}
	if excess > 0 {
		parts[0] = parts[0][:len(parts[0])-excess]
	}
	return strings.Join(append(parts, suffix...), c.separator)
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:3])
}

// ID returns the registry id that a name has if no other tool is in the way.
func ID(name string) string { return Kebab.fit(asciiWords(name)) }
