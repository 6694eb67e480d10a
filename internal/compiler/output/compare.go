package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/text/charset"
)

// State says how a file on disk differs from what it should be.
type State string

// The ways to differ.
const (
	Stale    State = "stale"
	Missing  State = "missing"
	Leftover State = "leftover"
)

// Change is one file that generating would write or remove.
type Change struct {
	Path  string
	State State

	content []byte
	// found is what was at the path when the change was planned, or nil.
	found fs.FileInfo
	// obstacle says why toolc must not replace what is there, and is nil if it may.
	obstacle error
}

// Changes compares the directory with the disk. Leftovers come first and the
// manifest next, so that whatever part of them a killed run carries out, the
// manifest on disk lists every file that is toolc's.
func (d *Directory) Changes() ([]Change, error) {
	owned := ownedFiles(d.Path, d.lockedFiles)
	changes, err := leftovers(d.Path, func(name string) bool {
		isNoLongerWanted := owned[name] && d.Files[name] == nil
		return isNoLongerWanted || isGeneratedName(stagedFor(name))
	})
	if err != nil {
		return nil, err
	}
	for _, name := range d.namesInWritingOrder() {
		path := filepath.Join(d.Path, name)
		found, err := look(path)
		if err != nil {
			return nil, err
		}
		change, err := compare(path, found, d.Files[name], owned[name])
		if err != nil {
			return nil, err
		}
		if change != nil {
			changes = append(changes, *change)
		}
	}
	return changes, nil
}

func (d *Directory) namesInWritingOrder() []string {
	names := []string{manifest.FileName}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		if name != manifest.FileName {
			names = append(names, name)
		}
	}
	return names
}

// LockFile is a lock that was read from disk in order to be brought up to date.
type LockFile struct {
	lock.Lock
	path string
	// found is what was at the path when the lock was read, or nil.
	found fs.FileInfo
}

// ReadLock reads the lock at path; one that does not exist is empty.
func ReadLock(path string) (*LockFile, error) {
	found, err := look(path)
	if err != nil {
		return nil, err
	}
	locked, err := lock.Read(path)
	if err != nil {
		return nil, err
	}
	return &LockFile{Lock: locked, path: path, found: found}, nil
}

// Changes compares the lock with the disk. [Apply] refuses them if the file has been written since it was read.
func (f *LockFile) Changes() ([]Change, error) {
	isStaged := func(name string) bool { return stagedFor(name) == filepath.Base(f.path) }
	changes, err := leftovers(filepath.Dir(f.path), isStaged)
	if err != nil {
		return nil, err
	}
	const isOwned = true // It could not have been read otherwise.
	change, err := compare(f.path, f.found, f.Encode(), isOwned)
	if change != nil {
		changes = append(changes, *change)
	}
	return changes, err
}

// look returns what is at a path without following a link, or nil if nothing is.
func look(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return info, err
}

// leftovers returns the removal of each regular file of a folder whose name passes the test.
func leftovers(folder string, isLeftover func(name string) bool) ([]Change, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var changes []Change
	for _, entry := range entries {
		if !isLeftover(entry.Name()) {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		found, err := look(path)
		if err != nil {
			return nil, err
		}
		if isRegular(found) {
			changes = append(changes, Change{Path: path, State: Leftover, found: found})
		}
	}
	return changes, nil
}

// compare returns the change that gives a path this content, or nil if it has it.
func compare(path string, found fs.FileInfo, content []byte, isOwned bool) (*Change, error) {
	change := &Change{Path: path, State: Missing, content: content, found: found}
	if found == nil {
		return change, nil
	}
	isCurrent, err := hasContent(path, content)
	if isCurrent || err != nil {
		return nil, err
	}
	change.State = Stale
	switch {
	case found.Mode()&fs.ModeSymlink != 0:
		change.obstacle = fmt.Errorf("%s is a link, which toolc would have to replace; "+
			"remove it, or put the file itself there", path)
	case !isRegular(found) || !isOwned:
		change.obstacle = fmt.Errorf("%s is in the way and toolc did not write it; "+
			"move it, or generate into another directory", path)
	}
	return change, nil
}

// hasContent follows a link, since some build systems check a tree that is all
// links. Line ends do not count, since git may have changed them on checkout.
func hasContent(path string, content []byte) (bool, error) {
	// To read a named pipe would hang.
	if target, _ := os.Stat(path); !isRegular(target) {
		return false, nil
	}
	old, err := os.ReadFile(path)
	if err != nil {
		return false, err
	}
	if filepath.Base(path) == lock.FileName {
		// People edit the lock, and toolc reads it however their editors save it.
		text, _ := charset.Decode(old)
		old = []byte(text)
	}
	return bytes.Equal(old, content) || bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), content), nil
}

func isRegular(info fs.FileInfo) bool { return info != nil && info.Mode().IsRegular() }
