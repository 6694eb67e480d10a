package naming

import (
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
)

// Convention is a way to join words into a name of bounded length.
type Convention struct {
	separator string
	longest   int
}

// The conventions of a tool's name and of its id in the registry.
var (
	SnakeCase = Convention{"_", 64}
	Kebab     = Convention{"-", 40}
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
		if name := strings.Join(c.words(r.Wanted), c.separator); len(name) <= c.longest && !taken[name] {
			names[i], taken[name] = name, true
		}
	}
	for i, r := range requests {
		if names[i] != "" {
			continue
		}
		for name := range c.candidates(r) {
			if !taken[name] {
				names[i], taken[name] = name, true
				break
			}
		}
	}
	return names
}

func (c Convention) words(wanted string) []string {
	if c == SnakeCase {
		return strings.Split(wanted, "_")
	}
	return asciiWords(wanted)
}

// candidates yields ever less readable names: shortened, then told apart by
// words of the name and the path, by the method, and at last by a hash.
func (c Convention) candidates(r Request) iter.Seq[string] {
	return func(yield func(string) bool) {
		wanted := c.words(r.Wanted)
		short := c.fit(wanted, nil)
		if !yield(short) {
			return
		}
		var spare []string
		for _, word := range slices.Backward(slices.Concat(asciiWords(r.Method), asciiWords(variable.ReplaceAllString(r.Path, " ")), wanted)) {
			if !slices.Contains(strings.Split(short, c.separator), word) && !slices.Contains(spare, word) && len(word) < c.longest/2 {
				spare = append(spare, word)
			}
		}
		for _, word := range spare {
			if !yield(c.fit(wanted, []string{word})) {
				return
			}
		}
		for salt := r.Wanted + r.Method + r.Path; yield(c.fit(wanted, []string{hash(salt)})); {
			salt += "+"
		}
	}
}

// fit joins the words and the suffix within the limit. It gives up repeated
// words first, then filler, then words from the middle.
func (c Convention) fit(parts, suffix []string) string {
	parts = slices.Clone(parts)
	joined := func() string { return strings.Join(slices.Concat(parts, suffix), c.separator) }
	fillers := []string{"a", "an", "the", "of", "for", "to", "in", "by", "with", "and", "api", "using"}
	for _, expendable := range []func(i int) bool{
		func(i int) bool { return slices.Contains(parts[:i], parts[i]) },
		func(i int) bool { return slices.Contains(fillers, parts[i]) },
	} {
		for i := len(parts) - 1; i > 0 && len(joined()) > c.longest; i-- {
			if expendable(i) {
				parts = slices.Delete(parts, i, i+1)
			}
		}
	}
	for len(parts) > 1 && len(joined()) > c.longest {
		middle := max(1, (len(parts)-1)/2)
		parts = slices.Delete(parts, middle, middle+1)
	}
	if over := len(joined()) - c.longest; over > 0 {
		parts[0] = parts[0][:len(parts[0])-over]
	}
	return joined()
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:3])
}

// ID returns the registry id that a name has if no other tool is in the way.
func ID(name string) string { return Kebab.fit(asciiWords(name), nil) }
