package serve

import (
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/handle"
)

// mostViews bounds the views that are kept. Each may come to hold a search index and a rendered list of its own.
const mostViews = 32

// showsTools reports whether the answer to a request may tell which tools there are.
func showsTools(r *http.Request) bool {
	path := r.URL.Path
	isCommon := path == "/healthz" || isFrameOrAsset(path) || strings.HasPrefix(path, metadataPath)
	return !isCommon
}

// viewFor returns a server that has only the tools which a caller may run. Every
// list, search, script and hint is made from those, so no route has to remember to filter.
// Callers with the same capabilities get the same view, which holds nothing else about them.
func (s *server) viewFor(who caller) *server {
	key := "anonymous"
	if who.authenticated {
		held := slices.DeleteFunc(slices.Clone(s.scopes), func(scope string) bool { return !who.has(scope) })
		key = "holds " + strings.Join(held, " ")
	}
	if view, kept := s.views.Get(key); kept {
		return view
	}

	permits := func(tool *model.Tool) bool { return s.rules.permits(who, tool) }
	view := *s
	view.viewKey = key
	view.directory = s.only(permits)
	view.gated = s.gated.Filter(func(tool *toolc.Tool) bool { return permits(handle.Model(tool)) })
	view.routes = view.newRoutes()
	return s.views.Add(key, &view, 1)
}

// only returns the directory of the tools that keep accepts.
func (d *directory) only(keep func(*model.Tool) bool) *directory {
	kept := &directory{byID: map[string]*model.Tool{}, updatedAt: d.updatedAt}
	for _, tool := range d.tools {
		if keep(tool) {
			kept.add(tool)
		}
	}
	return kept
}
