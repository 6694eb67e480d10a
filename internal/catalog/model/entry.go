package model

import "sync"

// Entry is a tool that is read when it is first used, so that a program pays
// only for the tools that it calls.
type Entry struct {
	name   string
	decode func() (*Tool, error)
	// listed is nil unless the entry is from a manifest.
	listed func(name string) []byte
}

// NewEntry returns an entry whose tool decode gives. It calls decode at most
// once, and decode must give a tool even with an error.
func NewEntry(name string, decode func() (*Tool, error)) *Entry {
	return &Entry{name: name, decode: sync.OnceValues(decode)}
}

// EntryOf returns the entry of a tool that is already in memory.
func EntryOf(t *Tool) *Entry {
	return &Entry{name: t.Name, decode: func() (*Tool, error) { return t, nil }}
}

// WithListing tells a new entry where [Entry.Listed] is to look, and returns the entry.
func (e *Entry) WithListing(lookup func(name string) []byte) *Entry {
	e.listed = lookup
	return e
}

// Listed returns the tool as MCP lists it, on one line, or nil if that was not stored.
func (e *Entry) Listed() []byte {
	if e.listed == nil {
		return nil
	}
	return e.listed(e.name)
}

// Name returns the tool's name without reading the rest.
func (e *Entry) Name() string { return e.name }

// Decode returns the tool. If the manifest is damaged there, it also says how.
func (e *Entry) Decode() (*Tool, error) { return e.decode() }

// Tool returns the tool. One that could not be decoded has no more than a name.
func (e *Entry) Tool() *Tool {
	t, _ := e.decode()
	return t
}

// Contents is a catalog whose tools may not have been read yet.
type Contents struct {
	Catalog *Catalog
	Entries []*Entry
}

// Contents returns the catalog in the form that the runtime takes.
func (c *Catalog) Contents() *Contents {
	entries := make([]*Entry, len(c.Tools))
	for i, t := range c.Tools {
		entries[i] = EntryOf(t)
	}
	return &Contents{Catalog: c, Entries: entries}
}
