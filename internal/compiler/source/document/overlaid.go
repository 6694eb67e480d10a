package document

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
)

// LoadBeside reads a path or a URL that the user named, such as an overlay, with this document's options.
func (d *Document) LoadBeside(ctx context.Context, source string) (*Document, error) {
	if source == "-" {
		return nil, unreadablef("only the source can be stdin; give the overlay as a file")
	}
	return newFetchingDocument(ctx, d.options, d.fetcher).load(source, nil)
}

// LoadExtended reads the document that an overlay's extends names, given as the string
// node. It may reach as far as a $ref may, since the overlay can be a stranger's too.
func (d *Document) LoadExtended(ctx context.Context, extends *tree.Node) (*Document, error) {
	f, err := locate(d.files[0], extends.Text)
	if err != nil {
		return nil, diag.Errorf(d.Place(extends), "extends %v", err)
	}
	if !d.allows(f) {
		return nil, diag.Errorf(d.Place(extends), "extends names %s, which is outside the overlay's own folder; "+
			"give that as the source and this file as its overlay, or allow it with --allow-ref "+
			"(allowRefs in toolc.yaml)", f.name)
	}
	// For a local overlay, this is the spec that the user's headers were meant for.
	d.fetcher.Home = cmp.Or(d.fetcher.Home, f.url)
	extended := newFetchingDocument(ctx, d.options, d.fetcher)
	data, err := extended.readReferenced(f)
	if err != nil {
		return nil, unreadablef("%s: extends cannot be read: %w", d.Place(extends), err)
	}
	return extended.startWith(f, data)
}

// MaxDepth returns how deeply the document may nest.
func (d *Document) MaxDepth() int { return d.options.maxDepth() }

// Adopt lets the values of an overlay stand in this document. They keep their places in the overlay,
// but a $ref among them is read as if it stood in the first file. Only this document knows their places afterwards.
func (d *Document) Adopt(overlay *Document) error {
	if len(d.files) > math.MaxUint16 {
		return errors.New("there are too many overlays; join them into fewer")
	}
	index := uint16(len(d.files))
	d.files = append(d.files, d.files[0])
	if d.overlays == nil {
		d.overlays = map[uint16]string{}
	}
	d.overlays[index] = overlay.Name()
	overlay.Root.Walk(func(_ []string, n *tree.Node) { n.File = index })
	d.Diagnostics = append(d.Diagnostics, overlay.Diagnostics...)
	return nil
}

// Replace gives the first file another tree. It must come before any $ref is followed.
func (d *Document) Replace(root *tree.Node) {
	first := d.files[0]
	d.Root = root
	first.root = root
	d.loaded[first.key()] = loadResult{root: root}
}

// SameFile reports whether two nodes are parts of one file, once overlays are applied.
func (d *Document) SameFile(a, b *tree.Node) bool { return d.files[a.File] == d.files[b.File] }
