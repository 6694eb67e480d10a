package provider

import (
	"fmt"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
)

// mostDeferred is how many deferred tools Anthropic takes in a request.
const mostDeferred = 10_000

// Export returns the array of tool definitions, and where they pass the provider's limits.
func (f Format) Export(tools []*model.Tool) (definitions *tree.Node, warnings []string) {
	definitions = tree.NewArray()
	request := strictRequest{mode: f.strict, looseTools: map[obstacle][]string{}}
	deferred := 0
	for _, t := range tools {
		d := definition{name: t.Name, description: t.Description, parameters: f.plainSchema(t)}
		if f.strict != nil {
			request.makeStrict(t, &d)
		}
		if f.api.takesExamples && !f.withoutExamples {
			d.examples = inputExamples(t, d.parameters)
		}
		if f.isDeferred != nil && f.isDeferred(t.Name) {
			d.deferred = true
			deferred++
		}
		definitions.Items = append(definitions.Items, f.api.define(d))
	}
	warnings = request.warnings()
	if deferred > 0 {
		definitions.Items = append(definitions.Items, tree.MustParse(f.api.searchTool))
	}
	if deferred > mostDeferred {
		const tooMany = "%d deferred tools are more than the %d that %s takes; filter the catalog or use search mode"
		warnings = append(warnings, fmt.Sprintf(tooMany, deferred, mostDeferred, f.api.name))
	}
	if most := f.api.mostTools; most > 0 && len(tools) > most {
		const tooMany = "%d tools are more than the %d that %s is known to take in one request; " +
			"filter the catalog or use search mode"
		warnings = append(warnings, fmt.Sprintf(tooMany, len(tools), most, f.api.name))
	}
	return definitions, warnings
}

// strictRequest makes the tools of one request strict, in their order, for as long as the provider's limits allow.
type strictRequest struct {
	mode  *strictMode
	spent usage
	// looseTools holds the names of the tools that stay as they are, and obstacles its keys in order of appearance.
	looseTools map[obstacle][]string
	obstacles  []obstacle
}

func (r *strictRequest) makeStrict(t *model.Tool, d *definition) {
	strict, used, refused := r.mode.convert(t, d.parameters)
	if refused == noObstacle {
		refused = r.spend(used)
	}
	d.strict = tree.NewBool(refused == noObstacle)
	if refused == noObstacle {
		d.parameters = strict
		return
	}
	if r.looseTools[refused] == nil {
		r.obstacles = append(r.obstacles, refused)
	}
	r.looseTools[refused] = append(r.looseTools[refused], t.Name)
}

// spend counts a tool against the request's limit, unless it would pass it.
func (r *strictRequest) spend(used usage) obstacle {
	total := r.spent.plus(used)
	if limit := r.mode.requestLimit; limit != nil && !total.isWithin(*limit) {
		const overLimit = "a request may have %d strict tools, " +
			"with %d optional and %d union-typed parameters among them"
		return obstacle(fmt.Sprintf(overLimit, limit.tools, limit.optional, limit.unions))
	}
	r.spent = total
	return noObstacle
}

func (r *strictRequest) warnings() []string {
	var warnings []string
	for _, reason := range r.obstacles {
		names := strings.Join(r.looseTools[reason], ", ")
		warnings = append(warnings, fmt.Sprintf("not strict, because %s: %s", reason, names))
	}
	return warnings
}

// usage counts what a provider limits across the strict tools of a request.
type usage struct {
	tools, optional, unions int
}

func (u usage) plus(other usage) usage {
	return usage{tools: u.tools + other.tools, optional: u.optional + other.optional, unions: u.unions + other.unions}
}

func (u usage) isWithin(limit usage) bool {
	return u.tools <= limit.tools && u.optional <= limit.optional && u.unions <= limit.unions
}
