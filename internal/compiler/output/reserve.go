package output

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Reserve waits until no other run has any of the folders, and then keeps other
// runs out of them until release is called. The folders need not exist.
//
// A folder is reserved by the operating system's lock on an empty file, which
// ends with the process however that ends. The file is in the user's cache, so
// that even a killed run leaves nothing in the project.
func Reserve(folders ...string) (release func(), err error) {
	names := make([]string, len(folders))
	for i, folder := range folders {
		names[i] = mutexName(folder)
	}
	// Two runs that take their locks in the same order cannot each wait for the other.
	slices.Sort(names)
	names = slices.Compact(names)

	var failures []error
	for _, home := range mutexHomes() {
		release, err := lockAll(home, names)
		if err == nil {
			return release, nil
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// mutexHomes lists the folders that may hold the locked files, best first.
func mutexHomes() []string {
	var homes []string
	// A build's sandbox often names a home that does not exist, and it is not for toolc to make one.
	if cache, err := os.UserCacheDir(); err == nil && exists(filepath.Dir(cache)) {
		homes = append(homes, filepath.Join(cache, "toolc", "locks"))
	}
	return append(homes, filepath.Join(os.TempDir(), fmt.Sprint("toolc-locks-", os.Getuid())))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func lockAll(home string, names []string) (release func(), err error) {
	if err := os.MkdirAll(home, 0o700); err != nil {
		return nil, err
	}
	var unlocks []func()
	release = func() {
		for _, unlock := range unlocks {
			unlock()
		}
	}
	for _, name := range names {
		unlock, err := lockedfile.MutexAt(filepath.Join(home, name)).Lock()
		if err != nil {
			release()
			return nil, err
		}
		unlocks = append(unlocks, unlock)
	}
	return release, nil
}

// mutexName is the same for every path to one folder, in any letter case, since
// macOS and Windows ignore that. The files are never removed, so the name is
// short enough to bound their number. Two folders that share one only take turns.
func mutexName(folder string) string {
	const digits = 3
	sum := sha256.Sum256([]byte(strings.ToLower(realPath(folder))))
	return hex.EncodeToString(sum[:])[:digits]
}

// realPath returns an absolute path without links, of which the last parts need not exist.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(realPath(parent), filepath.Base(path))
}
