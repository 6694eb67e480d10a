// Package manifest stores a catalog as manifest.json, and reads it back a tool at a time.
//
// The file is one JSON object with these sections:
//
//	toolcManifest   the number of the format
//	catalog         what the tools share
//	tools           each tool, by name, in its source's order
//	schemas         the definitions that the tools' schemas refer to, by name
//	samples         example answers for mocks, by a digest of their content
//	mcp             each tool of a large catalog as MCP lists it, so that a server need not read the tools to start
//
// Users commit manifests, so every later toolc must read what this one writes.
// A new key needs no new format if a reader that ignores it still does no harm.
package manifest

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

const (
	// FileName is the manifest's name in a generated directory.
	FileName = "manifest.json"
	// FormatKey is the first key of a manifest. Its value is the number of the format.
	FormatKey = "toolcManifest"
	// Format is the format that Encode writes. Open reads it and every older one.
	//
	// Format 2 has the same sections as format 1. Its plans have keys that a
	// reader of format 1 would ignore, and then send the wrong request.
	Format = 2
)

// catalogRecord is the catalog section.
type catalogRecord struct {
	Name  string     `json:"name"`
	Kind  model.Kind `json:"kind"`
	Title string     `json:"title,omitempty"`
	// Files lists what toolc wrote to the generated directory.
	Files          []string                `json:"files,omitempty"`
	UpdatedAt      string                  `json:"updatedAt"`
	PublicURL      string                  `json:"publicUrl,omitempty"`
	MaxSchemaBytes int                     `json:"maxSchemaBytes,omitempty"`
	Relaxed        bool                    `json:"relaxed,omitempty"`
	Doubles        bool                    `json:"doubles,omitempty"`
	Server         string                  `json:"server,omitempty"`
	Schemes        map[string]model.Scheme `json:"schemes,omitempty"`
	Families       map[string]string       `json:"families,omitempty"`
	Planned        []string                `json:"planned,omitempty"`
	Mirrors        map[string]string       `json:"mirrors,omitempty"`
}

func recordOfCatalog(c *model.Catalog, files []string) catalogRecord {
	return catalogRecord{
		Name:           c.Name,
		Kind:           c.Kind,
		Title:          c.Title,
		Files:          files,
		UpdatedAt:      c.UpdatedAt,
		PublicURL:      c.PublicURL,
		MaxSchemaBytes: c.MaxSchemaBytes,
		Relaxed:        c.Relaxed,
		Doubles:        c.Doubles,
		Server:         c.Server,
		Schemes:        c.Schemes,
		Families:       c.Families,
		Planned:        c.Planned,
		Mirrors:        c.Mirrors,
	}
}

func (r *catalogRecord) catalog() *model.Catalog {
	return &model.Catalog{
		Name:           r.Name,
		Kind:           r.Kind,
		Title:          r.Title,
		UpdatedAt:      r.UpdatedAt,
		PublicURL:      r.PublicURL,
		MaxSchemaBytes: r.MaxSchemaBytes,
		Relaxed:        r.Relaxed,
		Doubles:        r.Doubles,
		Server:         r.Server,
		Schemes:        r.Schemes,
		Families:       r.Families,
		Planned:        r.Planned,
		Mirrors:        r.Mirrors,
	}
}

// toolRecord is a member of the tools section. That member also has the keys
// input and output, which are too large to pass through encoding/json.
type toolRecord struct {
	ID          string           `json:"id"`
	OperationID string           `json:"operationId,omitempty"`
	Title       string           `json:"title"`
	Description string           `json:"description"`
	Returns     string           `json:"returns"`
	SideEffects string           `json:"sideEffects,omitempty"`
	Hints       model.Hints      `json:"hints,omitzero"`
	Family      string           `json:"family"`
	Tags        []string         `json:"tags,omitempty"`
	Deprecated  bool             `json:"deprecated,omitempty"`
	Listing     model.Listing    `json:"listing,omitzero"`
	HTTP        *model.HTTP      `json:"http,omitempty"`
	Fixed       *tree.Node       `json:"fixed,omitempty"`
	Bound       *tree.Node       `json:"bound,omitempty"`
	Nested      []model.Nested   `json:"nested,omitempty"`
	Brief       model.Brief      `json:"brief,omitzero"`
	Select      []string         `json:"select,omitempty"`
	Examples    []model.Example  `json:"examples,omitempty"`
	Usages      []*tree.Node     `json:"usages,omitempty"`
	Answer      model.Answer     `json:"answer,omitempty"`
	Responses   []model.Response `json:"responses,omitempty"`
	// Sample is a key of the samples section.
	Sample string `json:"sample,omitempty"`
}

func recordOfTool(t *model.Tool) toolRecord {
	return toolRecord{
		ID:          t.ID,
		OperationID: t.OperationID,
		Title:       t.Title,
		Description: t.Description,
		Returns:     t.Returns,
		SideEffects: t.SideEffects,
		Hints:       t.Hints,
		Family:      t.Family,
		Tags:        t.Tags,
		Deprecated:  t.Deprecated,
		Listing:     t.Listing,
		HTTP:        t.HTTP,
		Fixed:       t.Fixed,
		Bound:       t.Bound,
		Nested:      t.Nested,
		Brief:       t.Brief,
		Select:      t.Select,
		Examples:    t.Examples,
		Usages:      t.Usages,
		Answer:      t.Answer,
		Responses:   t.Responses,
	}
}

func (r *toolRecord) tool(name string, c *model.Catalog) *model.Tool {
	return &model.Tool{
		Catalog:     c,
		Name:        name,
		ID:          r.ID,
		OperationID: r.OperationID,
		Title:       r.Title,
		Description: r.Description,
		Returns:     r.Returns,
		SideEffects: r.SideEffects,
		Hints:       r.Hints,
		Family:      r.Family,
		Tags:        r.Tags,
		Deprecated:  r.Deprecated,
		Listing:     r.Listing,
		HTTP:        r.HTTP,
		Fixed:       r.Fixed,
		Bound:       r.Bound,
		Nested:      r.Nested,
		Brief:       r.Brief,
		Select:      r.Select,
		Examples:    r.Examples,
		Usages:      r.Usages,
		Answer:      r.Answer,
		Responses:   r.Responses,
	}
}
