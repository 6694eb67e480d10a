package serve

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

// A directory is the tools of a set as the registry knows them, which is by id.
type directory struct {
	tools    []*model.Tool
	byID     map[string]*model.Tool
	catalogs []*model.Catalog
	// updatedAt is the latest of the catalogs' times.
	updatedAt string
}

func newDirectory(set *toolc.Set) (*directory, error) {
	d := &directory{byID: map[string]*model.Tool{}, updatedAt: time.Unix(0, 0).UTC().Format(model.TimeLayout)}
	for _, listed := range set.List() {
		tool, err := handle.Entry(listed).Decode()
		if err != nil {
			return nil, err
		}
		if other := d.byID[tool.ID]; other != nil {
			const format = "%s and %s both have the id %s; give one of their catalogs a prefix"
			return nil, fmt.Errorf(format, other.Name, tool.Name, tool.ID)
		}
		d.add(tool)
	}
	return d, nil
}

func (d *directory) add(tool *model.Tool) {
	d.tools = append(d.tools, tool)
	d.byID[tool.ID] = tool
	if !slices.Contains(d.catalogs, tool.Catalog) {
		d.catalogs = append(d.catalogs, tool.Catalog)
		d.updatedAt = max(d.updatedAt, tool.Catalog.UpdatedAt)
	}
}

// restate makes each tool's descriptor say what the rules enforce.
func (d *directory) restate(rules *rules) {
	for i, tool := range d.tools {
		d.tools[i] = rules.stated(tool)
		d.byID[tool.ID] = d.tools[i]
	}
}

// sharedPublicURL returns the public URL that every catalog has, or "". That
// of one catalog must not open the others to the web.
func (d *directory) sharedPublicURL() string {
	shared := ""
	for i, catalog := range d.catalogs {
		if i > 0 && catalog.PublicURL != shared {
			return ""
		}
		shared = catalog.PublicURL
	}
	return shared
}

// find returns the tool with an id, or says why there is none.
func (d *directory) find(id string) (*model.Tool, *toolc.Error) {
	if tool := d.byID[id]; tool != nil {
		return tool, nil
	}
	for _, catalog := range d.catalogs {
		if slices.Contains(catalog.Planned, id) {
			return nil, refusal(toolc.CodeNotFound, "%s is planned, and is not a tool yet", id)
		}
		if original := catalog.Mirrors[id]; d.byID[original] != nil {
			return nil, refusal(toolc.CodeNotFound, "%s is a mirror of %s; use that id", id, original)
		}
	}
	perhaps := suggest.Perhaps(id, slices.Collect(maps.Keys(d.byID)))
	return nil, refusal(toolc.CodeNotFound, "there is no tool with the id %q%s", phrase.Clip(id, 60), perhaps)
}
