package toolc

import (
	"math"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/admit"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// A member is a tool as one set has it.
type member struct {
	*runner
	// layers are the guards and middleware that its calls pass, outermost first.
	layers []*layer
	// ranker is nil unless Set.RankedBy gave one. The members that it ranks together have one address.
	ranker *Ranker
}

// A runner is what calls to one tool need. Every set that has the tool shares it.
type runner struct {
	tool     *Tool
	settings *settings.Catalog
	// stages compiles the tool's schemas on first use. Its error says why no call to the tool can run.
	stages func() (stages, error)
	// forwards is set for a tool that only passes its calls on to another set.
	forwards bool
	// unknown is set for the stand-in for a name that is no tool.
	unknown bool
}

// stages holds the parts of the call path that are made for each tool.
type stages struct {
	admitter *admit.Admitter
	executor execute.Executor
}

// A catalog is what the tools of one [Load] share.
type catalog struct {
	contents *model.Contents
	settings *settings.Catalog
	client   *upstream.Client
}

func loadCatalog(stored []byte, configured *settings.Catalog) (*catalog, error) {
	c := &catalog{contents: configured.Contents, settings: configured}
	var err error
	if c.contents == nil {
		c.contents, err = manifest.Open(stored)
		if err != nil {
			return nil, err
		}
	}
	c.client, err = upstream.New(c.contents.Catalog, configured.Upstream)
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *catalog) members(layers []*layer) []member {
	members := make([]member, len(c.contents.Entries))
	for i, entry := range c.contents.Entries {
		if c.settings.Timeout > 0 {
			entry = withTimeout(entry, c.settings.Timeout)
		}
		stages := sync.OnceValues(func() (stages, error) { return c.stagesOf(entry) })
		r := &runner{settings: c.settings, stages: stages}
		r.tool = &Tool{toolHandle: handle.NewDescribed(entry, r.describeFinal)}
		members[i] = member{runner: r, layers: layers}
	}
	return members
}

// withTimeout puts a limit into the tool itself, so that its descriptor promises what is enforced.
func withTimeout(entry *model.Entry, limit time.Duration) *model.Entry {
	return model.NewEntry(entry.Name(), func() (*model.Tool, error) {
		stored, err := entry.Decode()
		limited := *stored
		limited.Listing.Limits.TimeoutMs = int(min(max(1, limit.Milliseconds()), math.MaxInt32))
		return &limited, err
	})
}

func (c *catalog) stagesOf(entry *model.Entry) (stages, error) {
	tool, err := entry.Decode()
	if err != nil {
		return stages{}, problem.Errorf(problem.Unavailable, "%v", err)
	}
	executor, err := execute.For(tool, c.client, &c.settings.Execute)
	if err != nil {
		return stages{}, err
	}
	admitter, err := admit.New(tool, &c.settings.Admit)
	return stages{admitter: admitter, executor: executor}, err
}

func (r *runner) model() *model.Tool { return handle.Model(r.tool) }
