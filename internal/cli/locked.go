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

// pathFrom returns a path as a lock in folder records it.
func pathFrom(folder, path string) string {
	if document.IsURL(path) || path == config.Builtin {
		return compile.SourceName(path)
	}
	folder, _ = filepath.Abs(folder)
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(folder, absolute); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// sectionFor returns a catalog's section of the lock in folder. A catalog in a
// new directory takes its names from the section that had its source, or whose directory has gone.
func sectionFor(locked lock.Lock, folder string, spec *config.Catalog, all []*config.Catalog) *lock.Section {
	key, source := pathFrom(folder, spec.Out), pathFrom(folder, spec.Source)
	if key == "." {
		return locked.Section(key)
	}
	for _, old := range slices.Sorted(maps.Keys(locked)) {
		inUse := slices.ContainsFunc(all, func(c *config.Catalog) bool { return pathFrom(folder, c.Out) == old })
		_, missing := os.Stat(filepath.Join(folder, old, manifest.FileName))
		if locked[key] != nil || inUse || locked[old].Source != source && (missing == nil || len(all) > 1) {
			continue
		}
		if locked[key] = locked[old].Moved(); missing != nil {
			delete(locked, old)
		}
	}
	locked.Section(key).Source = source
	return locked[key]
}

// origin finds how a generated directory was made: its section of the nearest
// lock that has one, and its entry in the config beside that lock. Either may be nil.
func origin(ctx context.Context, directory string) (*lock.Section, *config.Catalog, error) {
	for folder, _ := filepath.Abs(directory); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		locked, err := lock.Read(filepath.Join(folder, lock.FileName))
		if err != nil {
			return nil, nil, err
		}
		key := pathFrom(folder, directory)
		if locked[key] == nil {
			continue
		}
		catalogs, _ := config.Load(ctx, filepath.Join(folder, config.FileName)) // it may have another name, or there may be none
		if i := slices.IndexFunc(catalogs, func(c *config.Catalog) bool { return pathFrom(folder, c.Out) == key }); i >= 0 {
			return locked[key], catalogs[i], nil
		}
		return locked[key], nil, nil
	}
	return nil, nil, nil
}
