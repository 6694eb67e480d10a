package emit_test

import (
	"errors"
	"flag"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/dev/testkit"
)

var update = flag.Bool("update", false, "rewrite the wanted files in testdata")

// wantedLock is the file of a case that holds the names for the next run.
const wantedLock = "names.lock"

// TestGolden runs each folder of testdata. A folder holds source.yaml, perhaps
// a toolc.lock to start from and a toolc.yaml for its go block, and the files that must come of them.
func TestGolden(t *testing.T) {
	cases, err := os.ReadDir("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			folder := filepath.Join("testdata", c.Name())
			bindings, lockedNames := compileCase(t, folder)
			code := emitChecked(t, bindings, lockedNames)

			got := maps.Clone(code.Files)
			got[wantedLock] = lock.Lock{"test": {GoNames: code.GoNames}}.Encode()
			for _, name := range append(emit.FileNames(), wantedLock) {
				compareFile(t, filepath.Join(folder, name), got[name])
			}

			again := emitChecked(t, bindings, code.GoNames)
			if source(again) != source(code) || !maps.Equal(again.GoNames, code.GoNames) {
				t.Error("a second run, with the names of the first, changed something")
			}
		})
	}
}

func compileCase(t *testing.T, folder string) (bindings *emit.Catalog, lockedNames map[string]string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(folder, "source.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	locked, err := lock.Read(filepath.Join(folder, lock.FileName))
	if err != nil {
		t.Fatal(err)
	}
	section := locked.Section("test")
	result, err := testkit.Compile(string(text), config.Catalog{Go: goBlockIn(t, folder)}, section)
	if err != nil {
		t.Fatal(err)
	}
	if leftOut := result.Diagnostics.Of(diag.LeftOut); len(leftOut) > 0 {
		t.Fatal(leftOut)
	}
	return result.Bindings, section.GoNames
}

func goBlockIn(t *testing.T, folder string) config.Go {
	t.Helper()
	catalogs, err := config.Load(t.Context(), filepath.Join(folder, config.FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return config.Go{}
	}
	if err != nil {
		t.Fatal(err)
	}
	return catalogs[0].Go
}

// compareFile holds a file to its content, which is nil if the file must not exist.
func compareFile(t *testing.T, path string, got []byte) {
	t.Helper()
	if *update {
		if err := replaceFile(path, got); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	// Git may have changed the line ends on checkout.
	if string(got) != strings.ReplaceAll(string(want), "\r\n", "\n") {
		t.Errorf("%s differs; to see how, run the test with -update and then git diff", path)
	}
}

func replaceFile(path string, content []byte) error {
	if content == nil {
		return os.RemoveAll(path)
	}
	return os.WriteFile(path, content, 0o666)
}
