// Package lock reads and writes toolc.lock, which remembers the names that a
// catalog has given out and when each tool last changed.
package lock

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

// FileName is the lock's name, beside toolc.yaml or in the generated directory.
const FileName = "toolc.lock"

const (
	format = 1
	header = "# Written by toolc generate. Commit it: it keeps names and times steady.\n"
)

// Lock holds a section for each generated directory, by its path from the lock.
type Lock map[string]*Section

// Section is what is remembered about one catalog.
type Section struct {
	// Source is the config's source, by which a directory that has moved is recognised.
	Source string
	// Files lists what toolc wrote to the generated directory.
	Files []string
	Tools []*Entry
	// GoNames maps the places of types, and of members that lost a clash, to their Go names.
	GoNames map[string]string
}

// Entry is the names that one operation has, or had.
type Entry struct {
	Name, ID, GoName string
	// Gone is set once the tool has left the catalog or been renamed. Its names stay taken.
	Gone bool
	// Operation is the operationId, if there is one, and Route the method and path.
	Operation, Route string
	// Base is the name before the config's changes, and Asked the name after them
	// but before any shortening. Each is empty if it is Name.
	Base, Asked string
	Digest      string
	Changed     time.Time
}

// Section returns a catalog's section, which is empty the first time.
func (l Lock) Section(catalog string) *Section {
	if l[catalog] == nil {
		l[catalog] = &Section{}
	}
	return l[catalog]
}

// Read returns the lock at path; one that does not exist is empty.
func Read(path string) (Lock, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Lock{}, nil
	} else if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a lock's text.
func Parse(path string, data []byte) (Lock, error) {
	text, _ := charset.Decode(data)
	p := parser{lock: Lock{}}
	number := 0
	fail := func(err error) error {
		return diag.Errorf(diag.Place{File: path, Pos: tree.Pos{Line: int32(number), Column: 1}}, "%v", err)
	}
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			if err := p.line(line); err != nil {
				return nil, fail(err)
			}
		}
	}
	if !p.versioned {
		return nil, fail(unreadable("it has no version"))
	}
	return p.lock, nil
}

func unreadable(why string) error {
	return fmt.Errorf("the lock cannot be read: %s; restore it from version control, or delete it to choose every name afresh", why)
}

type parser struct {
	lock      Lock
	versioned bool
	section   *Section
	taken     map[string]bool
}

var (
	validName   = regexp.MustCompile(`^[A-Za-z][\w-]{0,63}$`)
	validID     = regexp.MustCompile(`^[a-z][a-z0-9-]{0,39}$`)
	validGoName = regexp.MustCompile(`^\p{Lu}[\pL\p{Nd}_]*$`)
)

func (p *parser) line(line string) error {
	if strings.HasPrefix(line, "<<<<<<<") {
		return errors.New("the lock holds a merge conflict; keep one line for each name, then run toolc generate")
	}
	fields, ok := split(line)
	switch kind := fields[0]; {
	case !ok || len(fields) < 2:
	case kind == "version" && !p.versioned:
		if version, _ := strconv.Atoi(fields[1]); version > format {
			return fmt.Errorf("the lock has format %d, but this toolc reads formats up to %d; upgrade toolc", version, format)
		}
		if p.versioned = fields[1] == "1"; p.versioned {
			return nil
		}
	case kind == "catalog" && p.versioned && p.lock[fields[1]] == nil:
		p.section, p.taken = p.lock.Section(fields[1]), map[string]bool{}
		p.section.GoNames = map[string]string{}
		return nil
	case p.section == nil:
	case kind == "source" && len(fields) == 2:
		p.section.Source = fields[1]
		return nil
	case kind == "files":
		p.section.Files = fields[1:]
		return nil
	case kind == "go" && len(fields) == 3 && validGoName.MatchString(fields[1]):
		p.section.GoNames[fields[2]] = fields[1]
		return nil
	case kind == "tool" || kind == "gone":
		return p.entry(&Entry{Name: fields[1], Gone: kind == "gone"}, fields[2:])
	}
	return unreadable("this line means nothing")
}

func (p *parser) entry(e *Entry, fields []string) error {
	var changed string
	targets := map[string]*string{
		"id": &e.ID, "go": &e.GoName, "operation": &e.Operation, "route": &e.Route, "base": &e.Base, "asked": &e.Asked, "digest": &e.Digest, "changed": &changed,
	}
	for _, field := range fields {
		key, value, _ := strings.Cut(field, "=")
		if targets[key] == nil {
			return unreadable(fmt.Sprintf("%q means nothing", key))
		}
		*targets[key] = value
	}
	var err error
	if e.Changed, err = time.Parse(time.RFC3339, changed); err != nil || !validName.MatchString(e.Name) || !validID.MatchString(e.ID) || !validGoName.MatchString(e.GoName) {
		return unreadable("this tool's names or time are not valid")
	}
	names := []string{"name " + e.Name}
	if !e.Gone {
		names = append(names, "id "+e.ID, "Go name "+e.GoName)
	}
	for _, name := range names {
		if p.taken[name] {
			return fmt.Errorf("the lock has the %s twice; keep one of the lines", name)
		}
		p.taken[name] = true
	}
	p.section.Tools = append(p.section.Tools, e)
	return nil
}

// split cuts a line at the spaces outside quotes, and takes the quotes off.
func split(line string) (fields []string, ok bool) {
	for line != "" {
		end := strings.IndexAny(line+" ", " \t\"")
		field := line[:end]
		if line = line[end:]; strings.HasPrefix(line, `"`) {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return []string{""}, false
			}
			text, _ := strconv.Unquote(quoted)
			field, line = field+text, line[len(quoted):]
		}
		fields, line = append(fields, field), strings.TrimLeft(line, " \t")
	}
	return fields, true
}

func quote(text string) string {
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r == '"' || r > '~' }) {
		return strconv.Quote(text)
	}
	return text
}

// Encode returns the lock's text, sorted so that a change is a small diff.
func (l Lock) Encode() []byte {
	out := fmt.Appendf(nil, "%sversion %d\n", header, format)
	for _, name := range slices.Sorted(maps.Keys(l)) {
		s := l[name]
		if out = fmt.Appendf(out, "\ncatalog %s\n", quote(name)); s.Source != "" {
			out = fmt.Appendf(out, "source %s\n", quote(s.Source))
		}
		if len(s.Files) > 0 {
			out = fmt.Appendf(out, "files %s\n", strings.Join(s.Files, " "))
		}
		for _, e := range slices.SortedFunc(slices.Values(s.Tools), func(a, b *Entry) int { return cmp.Compare(a.Name, b.Name) }) {
			out = append(out, map[bool]string{false: "tool ", true: "gone "}[e.Gone]+e.Name...)
			for _, field := range [][2]string{
				{"id", e.ID}, {"go", e.GoName}, {"operation", e.Operation}, {"route", e.Route}, {"base", e.Base}, {"asked", e.Asked},
				{"digest", e.Digest}, {"changed", e.Changed.UTC().Format(model.TimeLayout)},
			} {
				if field[1] != "" {
					out = append(out, " "+field[0]+"="+quote(field[1])...)
				}
			}
			out = append(out, '\n')
		}
		for _, key := range slices.Sorted(maps.Keys(s.GoNames)) {
			out = append(out, "go "+s.GoNames[key]+" "+quote(key)+"\n"...)
		}
	}
	return out
}

// Latest returns when any tool last changed or went.
func (s *Section) Latest() time.Time {
	latest := time.Unix(0, 0)
	for _, e := range s.Tools {
		if e.Changed.After(latest) {
			latest = e.Changed
		}
	}
	return latest.UTC()
}

// Moved returns a copy of the section for another directory, in which toolc has written nothing yet.
func (s *Section) Moved() *Section {
	moved := &Section{GoNames: maps.Clone(s.GoNames)}
	for _, e := range s.Tools {
		moved.Tools = append(moved.Tools, new(*e))
	}
	return moved
}
