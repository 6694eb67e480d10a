package compile

import (
	"context"
	"os"
	"slices"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/compiler/source/overlay"
)

// OverlaysInSource returns the overlays that a source stands for, in order, if
// it is a local overlay that extends a spec. It fetches nothing, and reports no fault.
func OverlaysInSource(ctx context.Context, spec *config.Catalog) []string {
	// Reading a pipe would use it up.
	info, err := os.Stat(spec.Source)
	if err != nil || !info.Mode().IsRegular() || spec.Source == "-" {
		return nil
	}
	var paths []string
	doc, err := document.Load(ctx, spec.Source, nil, spec.Document)
	for err == nil && overlay.Detect(doc.Root) && !slices.Contains(paths, doc.Name()) {
		paths = append(paths, doc.Name())
		extends := doc.Root.Get("extends")
		if extends == nil || document.IsURL(extends.Text) {
			break
		}
		doc, err = doc.LoadExtended(ctx, extends)
	}
	slices.Reverse(paths)
	return paths
}
