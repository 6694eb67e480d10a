package output

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/emit"
)

// A generated directory is a Go package, and users keep files of their own in
// it. So a file is toolc's only if it is a regular file, has one of the few
// names that toolc gives, and shows in some other way that toolc wrote it.

// namesWithHeader lists the generated files that start with a header.
func namesWithHeader() []string { return append(emit.FileNames(), markdownFile) }

// isGeneratedName reports whether a generated directory can have a file of this name.
func isGeneratedName(name string) bool {
	isItsExport := func(format string) bool { return exportFile(format) == name }
	return name == manifest.FileName || slices.Contains(namesWithHeader(), name) ||
		slices.ContainsFunc(Formats(), isItsExport)
}

// ownedFiles returns the names under which toolc wrote to a folder. There are
// three witnesses, because any one can be lost to a merge or a killed run: the
// lock, the manifest, and a file's own header.
func ownedFiles(folder string, locked []string) map[string]bool {
	owned := map[string]bool{}
	for _, name := range slices.Concat(locked, manifestFiles(folder)) {
		owned[name] = isGeneratedName(name)
	}
	for _, name := range namesWithHeader() {
		if !owned[name] {
			owned[name] = headerPattern.Match(startOf(filepath.Join(folder, name)))
		}
	}
	return owned
}

var (
	// headerPattern allows for a byte order mark and for the first line of a merge conflict.
	headerPattern = regexp.MustCompile(`^\x{feff}?(<<<<<<< .*\n)?(//|<!--) ` + headerStart)
	// These read a manifest as text, so that they work through a merge conflict too.
	formatKeyPattern = regexp.MustCompile(`"` + manifest.FormatKey + `"\s*:`)
	fileListPattern  = regexp.MustCompile(`"files":\s*\[[^\]]*\]`)
	fileNamePattern  = regexp.MustCompile(`[\w-]+\.[\w.]+`)
)

// manifestFiles returns the files that a folder's manifest lists, or none if toolc wrote no manifest there.
func manifestFiles(folder string) []string {
	start := startOf(filepath.Join(folder, manifest.FileName))
	if !formatKeyPattern.Match(start) {
		return nil
	}
	names := []string{manifest.FileName}
	// In a merge conflict, each side may have a list.
	for _, list := range fileListPattern.FindAll(start, -1) {
		names = append(names, fileNamePattern.FindAllString(string(list), -1)...)
	}
	return names
}

// startOf returns the first bytes of a regular file, and nothing for whatever else is at the path.
func startOf(path string) []byte {
	const size = 4096
	if found, _ := look(path); !isRegular(found) {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, size))
	return start
}
