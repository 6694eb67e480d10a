package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"

	"github.com/rogpeppe/go-internal/robustio"
)

// Apply carries out the changes in order. Every file is first written under
// another name, so a failure up to then leaves the old output whole.
func Apply(changes []Change) error {
	for _, change := range changes {
		if change.obstacle != nil {
			return change.obstacle
		}
	}
	staged := stage{}
	defer staged.discard()
	for _, change := range changes {
		if err := staged.prepare(change); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if err := change.checkUntouched(); err != nil {
			return err
		}
	}
	for _, change := range changes {
		if err := staged.commit(change); err != nil {
			return err
		}
	}
	return nil
}

// checkUntouched fails if the path no longer holds what it did when the change
// was planned. [Reserve] keeps other runs out, but not an editor, nor a run in another container.
func (c Change) checkUntouched() error {
	now, err := look(c.Path)
	if err != nil {
		return err
	}
	isGoneAnyway := now == nil && c.State == Leftover
	if isGoneAnyway || isSameVersion(c.found, now) {
		return nil
	}
	return fmt.Errorf("%s changed while toolc was running, so nothing was written; run toolc generate again", c.Path)
}

func isSameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// stage maps the path of each file that is still to be put in place to the file that holds its new content.
type stage map[string]string

// stagingPattern matches the name of such a file, as in ".toolc-tools.json.0123456789abcdef".
// The dot makes Go ignore it. The first release put no digits at the end.
var stagingPattern = regexp.MustCompile(`^\.toolc-(.+?)(\.[0-9a-f]{16})?$`)

func stagingPath(path string) string {
	folder, name := filepath.Split(path)
	return filepath.Join(folder, fmt.Sprintf(".toolc-%s.%016x", name, rand.Uint64()))
}

// stagedFor returns the name of the file that a staging name stands for, or "" for any other name.
func stagedFor(name string) string {
	match := stagingPattern.FindStringSubmatch(name)
	if match == nil {
		return ""
	}
	return match[1]
}

// prepare writes a change's content under a staging name.
func (s stage) prepare(change Change) error {
	if change.State == Leftover {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(change.Path), 0o777); err != nil {
		return err
	}
	// O_EXCL makes a new file or fails, so nothing is ever written through a link.
	f, err := os.OpenFile(stagingPath(change.Path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	s[change.Path] = f.Name()
	_, err = f.Write(change.content)
	return errors.Join(err, f.Close())
}

func (s stage) commit(change Change) error {
	if change.State == Leftover {
		if err := os.Remove(change.Path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	// On Windows a rename fails while any program has the old file open, so this one retries for a moment.
	if err := robustio.Rename(s[change.Path], change.Path); err != nil {
		return err
	}
	delete(s, change.Path)
	return nil
}

// discard removes the files that were not put in place.
func (s stage) discard() {
	for _, path := range s {
		_ = os.Remove(path) // The next run clears up what this one cannot.
	}
}
