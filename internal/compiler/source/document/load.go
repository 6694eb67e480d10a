package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
)

const fetchTimeout = 2 * time.Minute

// Document is a file and those that its $refs have led to.
type Document struct {
	Root *tree.Node
	// Diagnostics holds what reading has found so far; readers add theirs.
	Diagnostics diag.List
	// Duplicates lists repeated keys, for the reader to judge.
	Duplicates []Duplicate

	options Options
	fetch   func(*url.URL) ([]byte, error)
	files   []*file
	loaded  map[string]loadResult
	indexes map[*tree.Node]map[string]*tree.Node
}

// Duplicate is the second appearance of a key in one object.
type Duplicate struct {
	Key   string
	Place diag.Place
}

type file struct {
	// name is how diagnostics call the file. Of path and url, at most one is set.
	name string
	path string
	url  *url.URL
	root *tree.Node
	// anchors maps "#name" for each $anchor, and each $id, to its schema.
	anchors map[string]*tree.Node
}

type loadResult struct {
	root *tree.Node
	err  error
}

// UnreadableError means that a source could not be opened or fetched, as
// opposed to being read and found wrong.
type UnreadableError struct{ Err error }

func (e *UnreadableError) Error() string { return e.Err.Error() }
func (e *UnreadableError) Unwrap() error { return e.Err }

// IsURL reports whether a source is fetched rather than opened.
func IsURL(source string) bool {
	lower := strings.ToLower(source)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// Load reads a source: a path, an http(s) URL, or "-" for stdin.
func Load(ctx context.Context, source string, stdin io.Reader, options Options) (*Document, error) {
	d := &Document{options: options}
	d.fetch = func(u *url.URL) ([]byte, error) { return d.download(ctx, u) }
	f := &file{name: source}
	var data []byte
	var err error
	switch {
	case source == "-":
		f.name = "stdin"
		data, err = d.readAll(f.name, stdin, 0)
	case IsURL(source):
		if f.url, err = url.Parse(source); err != nil {
			return nil, &UnreadableError{errors.New("the source is not a valid URL")}
		}
		f.name = PublicURL(f.url)
		data, err = d.fetch(f.url)
	default:
		f.path = source
		data, err = d.readFile(source)
	}
	if err != nil {
		return nil, err
	}
	if d.Root, err = d.parse(f, data); err != nil {
		return nil, err
	}
	d.loaded = map[string]loadResult{f.key(): {root: d.Root}}
	return d, nil
}

// PublicURL returns the URL without its user and query, which may hold credentials.
func PublicURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// Name returns what diagnostics call the document's first file.
func (d *Document) Name() string { return d.files[0].name }

// URL returns where the document was fetched from, or nil.
func (d *Document) URL() *url.URL { return d.files[0].url }

// Place returns where a node of the document stands.
func (d *Document) Place(n *tree.Node) diag.Place {
	if n == nil {
		return diag.Place{File: d.Name()}
	}
	return diag.Place{File: d.files[n.File].name, Pos: n.Pos}
}

// KeyPlace returns where an object's key stands, or the object if it has no such key.
func (d *Document) KeyPlace(object *tree.Node, key string) diag.Place {
	place := d.Place(object)
	for _, m := range object.Entries() {
		if m.Key == key && m.Pos.Line > 0 {
			place.Pos = m.Pos
		}
	}
	return place
}

// Warn records that something at a node was repaired or dropped.
func (d *Document) Warn(at *tree.Node, format string, args ...any) {
	d.Diagnostics.Add(diag.Warning, d.Place(at), format, args...)
}

// Fail records an error at a node.
func (d *Document) Fail(at *tree.Node, format string, args ...any) {
	d.Diagnostics.Add(diag.Error, d.Place(at), format, args...)
}

func (f *file) key() string {
	if f.url != nil {
		return f.url.String()
	}
	if abs, err := filepath.Abs(f.path); err == nil {
		return abs
	}
	return f.path
}

func (d *Document) readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, &UnreadableError{err}
	}
	defer f.Close()
	var size int64
	if info, err := f.Stat(); err == nil {
		size = info.Size()
	}
	return d.readAll(path, f, size)
}

func (d *Document) download(ctx context.Context, u *url.URL) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	name := PublicURL(u)
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, &UnreadableError{fmt.Errorf("fetch %s: not a valid URL", name)}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, &UnreadableError{fmt.Errorf("fetch %s: %w", name, errors.Unwrap(err))}
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, &UnreadableError{fmt.Errorf("fetch %s: the server answered %s", name, response.Status)}
	}
	return d.readAll(name, response.Body, response.ContentLength)
}

// readAll reads within the size limit; size is what r is expected to hold, if known.
func (d *Document) readAll(name string, r io.Reader, size int64) ([]byte, error) {
	limit := d.options.maxBytes()
	if size <= limit {
		data, err := io.ReadAll(io.LimitReader(r, limit+1))
		if err != nil {
			return nil, &UnreadableError{fmt.Errorf("read %s: %w", name, err)}
		}
		if int64(len(data)) <= limit {
			return data, nil
		}
	}
	return nil, diag.Errorf(diag.Place{File: name},
		"the file is larger than the limit of %d bytes; if that is intended, raise --max-spec-bytes (maxSpecBytes in toolc.yaml)", limit)
}
