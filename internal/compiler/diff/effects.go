package diff

import (
	"net/http"

	"github.com/toolc/toolc/internal/catalog/model"
)

// compareEffects compares what a call does. People approve tools, and programs retry them, by that.
func (c *comparer) compareEffects(old, now *model.Tool) {
	if old.ReadOnly() && !now.ReadOnly() {
		c.add(Breaking, "", "a read turned into a write: %s", now.SideEffects)
		return
	}
	was, _ := old.Route()
	is, _ := now.Route()
	if was != is && !isPlainRead(now) {
		c.add(Breaking, "", "the method changed from %s to %s, so the same call does something else", was, is)
		return
	}
	if !old.ReadOnly() && now.ReadOnly() {
		c.add(Safe, "", "it no longer has side effects")
		return
	}
	if routeOf(old) == routeOf(now) {
		c.compareText(Reworded, "", "what it says of its side effects", old.SideEffects, now.SideEffects)
	}
	c.compareHints(old, now)
}

// isPlainRead reports whether a tool only fetches content. Such a tool may
// change its method, as a search does when its query outgrows a URL.
//
// Every other method has a meaning of its own: PUT clears what PATCH would keep,
// and HEAD returns nothing. That holds even for a tool that is declared to have no
// side effects, since a config's word for it may date from the old method.
func isPlainRead(t *model.Tool) bool {
	method, _ := t.Route()
	return t.ReadOnly() && (method == http.MethodGet || method == http.MethodPost || method == "QUERY")
}

func (c *comparer) compareHints(old, now *model.Tool) {
	switch {
	case !old.Destructive() && now.Destructive():
		c.add(Breaking, "", "it may now overwrite or remove something")
	case old.Destructive() && !now.Destructive():
		c.add(Safe, "", "it no longer overwrites or removes anything")
	}
	switch {
	case old.Idempotent() && !now.Idempotent():
		c.add(Breaking, "", "a call is no longer safe to repeat")
	case !old.Idempotent() && now.Idempotent():
		c.add(Safe, "", "a call is now safe to repeat")
	}
}
