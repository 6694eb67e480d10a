package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/manifest"
)

// stagingPrefix starts the name of a file that is being written. Go ignores such files.
const stagingPrefix = ".toolc-"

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
	data  []byte
	// foreign is set if the file in the way is not toolc's to replace.
	foreign bool
}

// Compare returns the change, if any, that gives the file this content. Line
// ends do not count, since git may have changed them on checkout.
func Compare(path string, data []byte) ([]Change, error) {
	old, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return []Change{{Path: path, State: Missing, data: data}}, nil
	case err != nil:
		return nil, err
	case bytes.Equal(old, data) || bytes.Equal(bytes.ReplaceAll(old, []byte("\r\n"), []byte("\n")), data):
		return nil, nil
	}
	return []Change{{Path: path, State: Stale, data: data}}, nil
}

// Changes compares the directory with the disk. Leftovers come first and the
// manifest next, so that whatever part of them a killed run carries out, the
// manifest on disk lists every file that is toolc's.
func (d *Directory) Changes() ([]Change, error) {
	entries, err := os.ReadDir(d.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	listed := slices.Concat(d.earlier, manifestFiles(filepath.Join(d.Path, manifest.FileName)))
	ours := func(name string) bool { return slices.Contains(listed, name) || hasMarker(filepath.Join(d.Path, name)) }
	var changes []Change
	for _, entry := range entries {
		if name := entry.Name(); d.Files[name] == nil && entry.Type().IsRegular() && (strings.HasPrefix(name, stagingPrefix) || ours(name)) {
			changes = append(changes, Change{Path: filepath.Join(d.Path, name), State: Leftover})
		}
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(d.Files)), func(name string) bool { return name == manifest.FileName })
	for _, name := range append([]string{manifest.FileName}, others...) {
		found, err := Compare(filepath.Join(d.Path, name), d.Files[name])
		if err != nil {
			return nil, err
		}
		for _, change := range found {
			change.foreign = change.State == Stale && !ours(name)
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func head(path string, size int) []byte {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	data := make([]byte, size)
	n, _ := f.Read(data)
	return data[:n]
}

// hasMarker recognises generated Go and Markdown by their header, with or without a lock.
func hasMarker(path string) bool {
	return (strings.HasSuffix(path, ".gen.go") || filepath.Base(path) == "TOOLS.md") && bytes.Contains(head(path, 200), []byte(marker))
}

var (
	fileList = regexp.MustCompile(`"files":\s*\[[^\]]*\]`)
	fileName = regexp.MustCompile(`[\w-]+\.[\w.]+`)
)

// manifestFiles reads a manifest's list of files as text, so that it works through a merge conflict too.
func manifestFiles(path string) []string {
	start := head(path, 4096)
	if !bytes.Contains(start, []byte(manifest.FormatKey)) {
		return nil
	}
	return append(fileName.FindAllString(string(fileList.Find(start)), -1), manifest.FileName)
}

// Apply carries out the changes in order. Every file is first written under
// another name, so a failure up to then leaves the old output whole.
func Apply(changes []Change) error {
	staged := make([]string, len(changes))
	defer func() {
		for _, path := range staged {
			_ = os.Remove(path) // most have been renamed by now
		}
	}()
	for _, change := range changes {
		if change.foreign {
			return fmt.Errorf("%s is in the way and toolc did not write it; move it, or generate into another directory", change.Path)
		}
	}
	for i, change := range changes {
		folder, name := filepath.Split(change.Path)
		if change.State == Leftover {
			if strings.HasPrefix(name, stagingPrefix) {
				_ = os.Remove(change.Path) // before its name is used again
			}
			continue
		}
		staged[i] = filepath.Join(folder, stagingPrefix+name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(change.Path), 0o777), os.WriteFile(staged[i], change.data, 0o666)); err != nil {
			return err
		}
	}
	for i, change := range changes {
		var err error
		if change.State != Leftover {
			err = os.Rename(staged[i], change.Path)
		} else if !strings.HasPrefix(filepath.Base(change.Path), stagingPrefix) {
			err = os.Remove(change.Path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
