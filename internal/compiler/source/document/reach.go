package document

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// open returns the tree of the file that location names, seen from another file.
func (d *Document) open(from *file, location string) (*tree.Node, error) {
	f, err := locate(from, location)
	if err != nil {
		return nil, err
	}
	key := f.key()
	result, tried := d.loaded[key]
	if !tried {
		result.root, result.err = d.openIfAllowed(f)
		d.loaded[key] = result
	}
	return result.root, result.err
}

// locate returns the file that location names. A fetched file can only name other URLs.
func locate(from *file, location string) (*file, error) {
	if from.url != nil || IsURL(location) {
		return locateURL(from.url, location)
	}
	if decoded, err := url.PathUnescape(location); err == nil {
		location = decoded
	}
	location = strings.TrimPrefix(location, "file://")
	// A spec that was written on Windows may part its folders with backslashes.
	name := filepath.FromSlash(strings.ReplaceAll(location, `\`, "/"))
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(from.path), name)
	}
	return &file{name: name, path: name}, nil
}

func locateURL(base *url.URL, location string) (*file, error) {
	u, err := url.Parse(location)
	if err == nil && base != nil {
		u = base.ResolveReference(u)
	}
	if err != nil || !IsURL(u.String()) {
		return nil, errors.New("is not an http(s) URL")
	}
	return &file{name: PublicURL(u), url: u}, nil
}

func (d *Document) openIfAllowed(f *file) (*tree.Node, error) {
	// A node holds the number of its file in 16 bits.
	if len(d.files) > math.MaxUint16 {
		return nil, errors.New("is in one file too many; bundle the spec into fewer")
	}
	if !d.allows(f) {
		return nil, errors.New("leaves the spec's own folder; " +
			"if you trust it, allow its folder or URL with --allow-ref (allowRefs in toolc.yaml)")
	}
	data, err := d.readReferenced(f)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	root, err := d.parse(f, data)
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return root, nil
}

func (d *Document) readReferenced(f *file) ([]byte, error) {
	if f.url != nil {
		return d.fetch(f.url)
	}
	// Opening a pipe or a device could wait for ever.
	info, err := os.Stat(f.path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return d.readFile(f.path)
}

// allows keeps a vendor's spec from pulling a private file into committed
// output, and from reaching a URL that the user did not type.
func (d *Document) allows(f *file) bool {
	if f.url != nil {
		covers := func(prefix string) bool { return isUnderURL(prefix, f.url) }
		return d.fetch != nil && slices.ContainsFunc(d.options.AllowRefs, covers)
	}
	if first := d.files[0]; first.path != "" && isInFolder(filepath.Dir(first.path), f.path) {
		return true
	}
	covers := func(folder string) bool { return !IsURL(folder) && isInFolder(folder, f.path) }
	return slices.ContainsFunc(d.options.AllowRefs, covers)
}

// isUnderURL compares whole segments, so https://a.example/v1 does not cover /v10 or /v1/../admin.
func isUnderURL(prefix string, u *url.URL) bool {
	allowed, err := url.Parse(prefix)
	if err != nil || allowed.Scheme != u.Scheme || !strings.EqualFold(allowed.Host, u.Host) {
		return false
	}
	folder := strings.TrimSuffix(allowed.Path, "/") + "/"
	return strings.HasPrefix(path.Clean("/"+u.Path)+"/", folder)
}

// isInFolder reports whether name lies in the folder once symbolic links are followed.
func isInFolder(folder, name string) bool {
	relative, err := filepath.Rel(realPath(folder), realPath(name))
	return err == nil && filepath.IsLocal(relative)
}

// realPath follows the symbolic links in as much of a path as exists.
func realPath(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}
