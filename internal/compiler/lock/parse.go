package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// The names in a lock go into generated code and URLs as they are, so each is checked.
var (
	validName   = lazyregexp.New(`^[A-Za-z][\w-]{0,63}$`)
	validID     = lazyregexp.New(`^[a-z][a-z0-9-]{0,39}$`)
	validGoName = lazyregexp.New(`^\p{Lu}[\pL\p{Nd}_]*$`)
)

var (
	errConflict    = errors.New("the lock holds a merge conflict; keep one line for each name, then run toolc generate")
	errMeaningless = unreadable("this line means nothing")
)

func unreadable(why string) error {
	return fmt.Errorf("the lock cannot be read: %s; "+
		"restore it from version control, or delete it to choose every name afresh", why)
}

// Read returns the lock at path; one that does not exist is empty.
func Read(path string) (Lock, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Lock{}, nil
	}
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a lock's text. The path is only for messages.
func Parse(path string, data []byte) (Lock, error) {
	text, _ := charset.Decode(data)
	p := parser{lock: Lock{}}
	place := diag.Place{File: path, Pos: tree.Pos{Column: 1}}
	for line := range strings.Lines(text) {
		place.Line++
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return nil, diag.Errorf(place, "%v", err)
		}
	}
	if !p.versioned {
		return nil, diag.Errorf(place, "%v", unreadable("it has no version"))
	}
	return p.lock, nil
}

type parser struct {
	lock Lock
	// versioned is set once the version line, which must come first, has been read.
	versioned bool
	// section is that of the last catalog line, and taken holds the names of its tools so far.
	section *Section
	taken   map[claim]bool
}

// claim is a name that only one tool of a catalog may have.
type claim struct{ noun, name string }

func (p *parser) line(line string) error {
	if line == "" || strings.HasPrefix(line, "#") {
		return nil
	}
	if strings.HasPrefix(line, "<<<<<<<") {
		return errConflict
	}
	fields, ok := split(line)
	if !ok || len(fields) < 2 {
		return errMeaningless
	}
	kind, values := fields[0], fields[1:]
	switch {
	case kind == "version" && !p.versioned:
		return p.version(values[0])
	case kind == "catalog" && p.versioned:
		return p.catalog(values[0])
	case p.section != nil:
		return p.sectionLine(kind, values)
	default:
		return errMeaningless
	}
}

func (p *parser) version(text string) error {
	version, _ := strconv.Atoi(text)
	if version > format {
		return fmt.Errorf("the lock has format %d, but this toolc reads formats up to %d; upgrade toolc",
			version, format)
	}
	if text != strconv.Itoa(format) {
		return errMeaningless
	}
	p.versioned = true
	return nil
}

func (p *parser) catalog(directory string) error {
	if p.lock[directory] != nil {
		return errMeaningless
	}
	p.section = &Section{GoNames: map[string]string{}}
	p.lock[directory] = p.section
	p.taken = map[claim]bool{}
	return nil
}

func (p *parser) sectionLine(kind string, values []string) error {
	switch {
	case kind == "source" && len(values) == 1:
		p.section.Source = values[0]
	case kind == "files":
		p.section.Files = values
	case kind == "go" && len(values) == 2 && validGoName.MatchString(values[0]):
		name, place := values[0], values[1]
		p.section.GoNames[place] = name
	case kind == "tool" || kind == "gone":
		e := &Entry{Name: values[0], Gone: kind == "gone"}
		if err := e.parseAttributes(values[1:]); err != nil {
			return err
		}
		return p.add(e)
	default:
		return errMeaningless
	}
	return nil
}

func (e *Entry) parseAttributes(fields []string) error {
	var changed string
	attributes := e.attributes(&changed)
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		i := slices.IndexFunc(attributes, func(a attribute) bool { return a.key == key })
		if i < 0 {
			return unreadable(fmt.Sprintf("%q means nothing", key))
		}
		*attributes[i].value = value
	}
	var err error
	e.Changed, err = time.Parse(time.RFC3339, changed)
	namesAreValid := validName.MatchString(e.Name) && validID.MatchString(e.ID) && validGoName.MatchString(e.GoName)
	if err != nil || !namesAreValid {
		return unreadable("this tool's names or time are not valid")
	}
	return nil
}

func (p *parser) add(e *Entry) error {
	claims := []claim{{noun: "name", name: e.Name}}
	// A renamed tool can share its id and Go name with the line of its old name.
	if !e.Gone {
		claims = append(claims, claim{noun: "id", name: e.ID}, claim{noun: "Go name", name: e.GoName})
	}
	for _, c := range claims {
		if p.taken[c] {
			return fmt.Errorf("the lock has the %s %s twice; keep one of the lines", c.noun, c.name)
		}
		p.taken[c] = true
	}
	p.section.Tools = append(p.section.Tools, e)
	return nil
}

// split cuts a line at the spaces outside quotes, and takes the quotes off:
// `a route="GET /b"` gives `a` and `route=GET /b`. It fails at a quote that is not closed.
func split(line string) (fields []string, ok bool) {
	for line != "" {
		end := strings.IndexAny(line, " \t\"")
		if end < 0 {
			end = len(line)
		}
		field, rest := line[:end], line[end:]
		if strings.HasPrefix(rest, `"`) {
			quoted, err := strconv.QuotedPrefix(rest)
			if err != nil {
				return nil, false
			}
			text, _ := strconv.Unquote(quoted) // QuotedPrefix has checked it.
			field += text
			rest = rest[len(quoted):]
		}
		fields = append(fields, field)
		line = strings.TrimLeft(rest, " \t")
	}
	return fields, true
}
