// Package model describes a catalog of tools. It is what the compiler makes
// and what the runtime runs, and it holds nothing that only one of them needs.
//
// Package manifest stores a Catalog. The smaller types here that have JSON
// tags, such as HTTP and Listing, are stored as they are, so a tag that has
// been released must never change.
package model

import (
	"cmp"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// TimeLayout is the form of [Catalog.UpdatedAt] and of the times in the lock.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// Kind says who runs a catalog's tools.
type Kind string

// The kinds of catalog.
const (
	// Upstream tools are requests to an HTTP API.
	Upstream Kind = "upstream"
	// Handled tools are written in Go.
	Handled Kind = "handlers"
)

// Catalog is a set of tools from one source.
type Catalog struct {
	Name      string
	Kind      Kind
	Title     string
	UpdatedAt string
	// Tools is empty for a catalog whose manifest was only opened, not decoded.
	Tools []*Tool

	// Defs holds the definitions that the tools' schemas refer to.
	Defs *schema.Defs
	// Relaxed says that the schemas are a vendor's, so that arguments are held to them as [schema.Relax] reads them.
	Relaxed bool
	// MaxSchemaBytes bounds the definitions in one shown schema. Zero stands for the default.
	MaxSchemaBytes int
	// Doubles says that every number is a float64 in Go, integers too.
	Doubles bool

	// Server is the URL that the tools' paths are relative to, unless a tool names another.
	Server string
	// Schemes holds the ways to authenticate to the upstream, by name.
	Schemes map[string]Scheme

	// PublicURL is where the registry is reached from outside, if that is known.
	PublicURL string
	// Families maps the id of each family to its name.
	Families map[string]string
	// Planned lists the ids that are reserved for tools which do not exist yet.
	Planned []string
	// Mirrors maps an id that only redirects to the id of the real tool.
	Mirrors map[string]string
}

func (c *Catalog) maxSchemaBytes() int {
	return cmp.Or(c.MaxSchemaBytes, schema.DefaultMaxBytes)
}

// ForArguments returns a schema of the catalog as arguments are held to it, with the definitions to read it by.
func (c *Catalog) ForArguments(s *tree.Node) (*schema.Defs, *tree.Node) {
	if c.Relaxed {
		return c.Defs.Relaxed(), schema.Relax(s)
	}
	return c.Defs, s
}

// bundle returns the schema of a result in a form that stands alone.
func (c *Catalog) bundle(s *tree.Node) *tree.Node {
	if c.Relaxed {
		return c.Defs.WithoutHints().Bundle(schema.WithoutHints(s), c.maxSchemaBytes())
	}
	return c.Defs.Bundle(s, c.maxSchemaBytes())
}
