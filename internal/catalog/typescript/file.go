package typescript

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
	"github.com/toolc/toolc/internal/text/words"
)

// A file collects declarations, and the named types that they refer to.
type file struct {
	members, types strings.Builder
	names          map[definition]string
	taken          map[string]bool
	// pending lists the definitions that have a name and are not yet written, nearest first.
	pending []pendingType
}

// A definition is one of a catalog's, which arguments read in another way than answers do.
type definition struct {
	defs         *schema.Defs
	name         string
	forArguments bool
}

type pendingType struct {
	name    string
	schema  *tree.Node
	reading reading
}

func newFile() *file {
	// A definition must not hide a type that the declarations use.
	return &file{names: map[definition]string{}, taken: words.Set("Promise Record")}
}

// nameOf returns the name of a definition's type, which will be written as deep as where it was first met.
func (f *file) nameOf(r reading, name string) string {
	d := definition{defs: r.defs, name: name, forArguments: r.forArguments}
	if f.names[d] == "" {
		wanted := name
		if r.forArguments {
			wanted += "_input"
		}
		f.names[d] = f.claim(wanted)
		r.whole = nil
		f.pending = append(f.pending, pendingType{name: f.names[d], schema: r.defs.Get(name), reading: r})
	}
	return f.names[d]
}

// alias returns a new name for a type that is used twice.
func (f *file) alias(wanted, text string) string {
	name := f.claim(wanted)
	f.types.WriteString("type " + name + " = " + text + ";\n")
	return name
}

// claim returns a name for a type that no other has.
func (f *file) claim(wanted string) string {
	var base string
	for _, word := range words.Split(wanted) {
		base += prose.Capital(word)
	}
	if !isIdentifier(base) {
		base = "T" + strings.Map(keepASCII, base)
	}
	name := base
	for i := 2; f.taken[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	f.taken[name] = true
	return name
}

func keepASCII(r rune) rune {
	if r > unicode.MaxASCII {
		return -1
	}
	return r
}

// namedTypes writes the pending types, and those that they lead to, and returns all so far.
func (f *file) namedTypes() string {
	for len(f.pending) > 0 {
		next := f.pending[0]
		f.pending = f.pending[1:]
		text := f.typeOf(next.reading, next.schema).text
		f.types.WriteString("type " + next.name + " = " + text + ";\n")
	}
	return f.types.String()
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_$][\w$]*$`) })

func isIdentifier(name string) bool { return identifier().MatchString(name) }

// key returns the name of a property as it is written in a type.
func key(name string) string {
	if isIdentifier(name) {
		return name
	}
	return quote(name)
}

// quote prefers single quotes, which need no escape when the declarations travel in JSON.
func quote(text string) string {
	quoted := string(tree.AppendString(nil, text))
	if strings.ContainsAny(quoted, `'\`) {
		return quoted
	}
	return "'" + text + "'"
}
