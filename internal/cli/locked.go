package cli

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/compiler/source/document"
)

// project is the catalogs that one run generates, which share a lock.
type project struct {
	catalogs   []*config.Catalog
	lockFolder string
}

// lockedPath returns a source or a directory as the project's lock records it.
func (p *project) lockedPath(path string) string {
	if document.IsURL(path) || path == config.Builtin {
		return compile.SourceName(path)
	}
	folder, _ := filepath.Abs(p.lockFolder)
	absolute, _ := filepath.Abs(path)
	// On Windows there is no relative path to another drive.
	if relative, err := filepath.Rel(folder, absolute); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// catalogsByKey maps the key that each catalog's directory has in the lock to that catalog.
func (p *project) catalogsByKey() map[string]*config.Catalog {
	byKey := map[string]*config.Catalog{}
	for _, spec := range p.catalogs {
		byKey[p.lockedPath(spec.Out)] = spec
	}
	return byKey
}

// section returns a catalog's section of the lock.
func (p *project) section(locked lock.Lock, spec *config.Catalog) *lock.Section {
	key := p.lockedPath(spec.Out)
	// A lock inside the generated directory moves with it, and need not know the source.
	if key == "." {
		return locked.Section(key)
	}
	source := p.lockedPath(spec.Source)
	if locked[key] == nil {
		p.inheritNames(locked, key, source)
	}
	section := locked.Section(key)
	section.Source = source
	return section
}

// inheritNames gives a catalog in a new directory the names that it had in its
// old one. The old section is one that no catalog of the project uses, and that
// has the same source. For a project's only catalog, it is enough that the old directory has gone.
func (p *project) inheritNames(locked lock.Lock, key, source string) {
	inUse := p.catalogsByKey()
	for _, oldKey := range slices.Sorted(maps.Keys(locked)) {
		if inUse[oldKey] != nil {
			continue
		}
		_, err := os.Stat(filepath.Join(p.lockFolder, oldKey, manifest.FileName))
		hasGone := err != nil
		isSameCatalog := locked[oldKey].Source == source || hasGone && len(p.catalogs) == 1
		if !isSameCatalog {
			continue
		}
		locked[key] = locked[oldKey].Moved()
		// A directory that is still there may belong to another config that shares the lock.
		if hasGone {
			delete(locked, oldKey)
		}
		return
	}
}

// origin is how a generated directory was made. Either field may be nil.
type origin struct {
	// section is its section of the nearest lock that has one.
	section *lock.Section
	// spec is its entry in the config beside that lock.
	spec *config.Catalog
}

// originOf looks in a generated directory and in each folder above it.
func originOf(ctx context.Context, directory string) (origin, error) {
	folder, err := filepath.Abs(directory)
	if err != nil {
		return origin{}, err
	}
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		locked, err := lock.Read(filepath.Join(folder, lock.FileName))
		if err != nil {
			return origin{}, err
		}
		p := &project{lockFolder: folder}
		key := p.lockedPath(directory)
		if locked[key] == nil {
			continue
		}
		// The config may have another name, or there may be none.
		p.catalogs, _ = config.Load(ctx, filepath.Join(folder, config.FileName))
		return origin{section: locked[key], spec: p.catalogsByKey()[key]}, nil
	}
	return origin{}, nil
}
