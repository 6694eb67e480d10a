package compile

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/source/document"
)

// Frozen returns the manifest of a source that is a generated directory, and nil for any other source.
func Frozen(source string) ([]byte, error) {
	if source == config.Builtin || !isDirectory(source) {
		return nil, nil
	}
	stored, err := os.ReadFile(filepath.Join(source, manifest.FileName))
	if err != nil {
		const message = "%s is a directory that toolc did not generate; name a spec or a generated directory (%w)"
		return nil, &document.UnreadableError{Err: fmt.Errorf(message, source, err)}
	}
	return stored, nil
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// SourceName returns how output refers to a source: without its folder, and without a URL's secrets.
func SourceName(source string) string {
	if u, err := url.Parse(source); err == nil && document.IsURL(source) {
		return document.PublicURL(u)
	}
	if source == "-" {
		return "stdin"
	}
	return filepath.Base(source)
}

// Stem returns a source's name without the endings that only tell its kind: "shop" for "specs/shop.openapi.yaml".
func Stem(source string) string {
	name := path.Base(SourceName(source))
	for _, ending := range []string{".json", ".yaml", ".yml", ".openapi", ".swagger", ".catalog", ".schema"} {
		start := len(name) - len(ending)
		if start > 0 && strings.EqualFold(name[start:], ending) {
			name = name[:start]
		}
	}
	return name
}
