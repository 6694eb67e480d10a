package handle

// Set holds what toolc's own packages may do with a *toolc.Set, which embeds it as a Tool is embedded.
// S is *toolc.Set, and E is search.Extension.
type Set[S, E any] struct {
	searchMode func(E) S
}

// NewSet returns the handle of a set.
func NewSet[S, E any](searchMode func(E) S) Set[S, E] { return Set[S, E]{searchMode: searchMode} }

func (s Set[S, E]) extended(extension E) S { return s.searchMode(extension) }

// SearchMode returns the search mode of a set, as an extension changes it.
func SearchMode[S interface{ extended(E) S }, E any](set S, extension E) S {
	return set.extended(extension)
}
