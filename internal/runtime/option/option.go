// Package option has the options of a toolc.Set that only toolc's own packages use.
package option

import (
	"maps"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
)

type set = settings.Set[toolc.Middleware]

// Load is toolc.Load for a catalog that is already in memory.
func Load(contents *model.Contents, options ...toolc.Option) (*toolc.Set, error) {
	inMemory := func(s *set) { s.Contents = contents }
	return toolc.Load(nil, append([]toolc.Option{inMemory}, options...)...)
}

// Handlers runs tools that are written in Go, by name. It adds to any that an earlier option gave.
func Handlers(handlers map[string]execute.Handler) toolc.Option {
	return func(s *set) {
		if s.Execute.Handlers == nil {
			s.Execute.Handlers = make(map[string]execute.Handler, len(handlers))
		}
		maps.Copy(s.Execute.Handlers, handlers)
	}
}

// JobHandlers is [Handlers] for the tools that are jobs or take files.
func JobHandlers(handlers map[string]execute.JobHandler) toolc.Option {
	return func(s *set) {
		if s.Execute.JobHandlers == nil {
			s.Execute.JobHandlers = make(map[string]execute.JobHandler, len(handlers))
		}
		maps.Copy(s.Execute.JobHandlers, handlers)
	}
}

// OnUnsentCredential tells notify of each credential that a request goes without. It may be called concurrently.
func OnUnsentCredential(notify func(tool *model.Tool, scheme string)) toolc.Option {
	return func(s *set) { s.Upstream.OnUnsent = notify }
}

// Preview makes every call describe itself in place of running.
func Preview() toolc.Option {
	return func(s *set) { s.Execute.Preview = true }
}
