// Package lock reads and writes toolc.lock, which remembers the names that a
// catalog has given out and when each tool last changed.
//
// The file is lines of fields, so that a change or a merge conflict is small:
//
//	version 1
//
//	catalog generated/shop
//	source specs/shop.yaml
//	files TOOLS.md client.gen.go manifest.json
//	tool get_order id=get-order go=GetOrder route="GET /orders/{id}" digest=0a1b2c3d4e5f changed=2030-…
//	gone list_carts id=list-carts go=ListCarts route="GET /carts" changed=2030-…
//	go Order #Order
package lock

import (
	"cmp"
	"maps"
	"time"
)

// FileName is the lock's name, beside toolc.yaml or in the generated directory.
const FileName = "toolc.lock"

// format is the number on the version line.
const format = 1

// Lock holds a section for each generated directory, by its path from the lock.
type Lock map[string]*Section

// Section returns a catalog's section, which is empty the first time.
func (l Lock) Section(catalog string) *Section {
	if l[catalog] == nil {
		l[catalog] = &Section{}
	}
	return l[catalog]
}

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
	// Digest sums what the registry shows of the tool, and Changed is when that last differed.
	Digest  string
	Changed time.Time
}

// BaseName returns the name that the tool had before the config's changes.
func (e *Entry) BaseName() string { return cmp.Or(e.Base, e.Name) }

// AskedName returns the name that the config asked for, which may have been too long or taken.
func (e *Entry) AskedName() string { return cmp.Or(e.Asked, e.Name) }

// attribute is one KEY=VALUE field of an entry's line.
type attribute struct {
	key   string
	value *string
}

// attributes lists an entry's fields in the order of its line. changed holds the time as text.
func (e *Entry) attributes(changed *string) []attribute {
	return []attribute{
		{key: "id", value: &e.ID},
		{key: "go", value: &e.GoName},
		{key: "operation", value: &e.Operation},
		{key: "route", value: &e.Route},
		{key: "base", value: &e.Base},
		{key: "asked", value: &e.Asked},
		{key: "digest", value: &e.Digest},
		{key: "changed", value: changed},
	}
}
