package document

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/source/remote"
)

const fetchTimeout = 2 * time.Minute

// UnreadableError means that a source could not be opened or fetched, as
// opposed to being read and found wrong.
type UnreadableError struct{ Err error }

func (e *UnreadableError) Error() string { return e.Err.Error() }
func (e *UnreadableError) Unwrap() error { return e.Err }

func unreadablef(format string, args ...any) error {
	return &UnreadableError{Err: fmt.Errorf(format, args...)}
}

// IsURL reports whether a source is fetched rather than opened.
func IsURL(source string) bool {
	lower := strings.ToLower(source)
	return strings.HasPrefix(lower, "http://") || strings.HasPrefix(lower, "https://")
}

// PublicURL returns the URL without its user and query, which may hold credentials.
func PublicURL(u *url.URL) string {
	public := url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}
	return public.String()
}

// Load reads a source: a path, an http(s) URL, or "-" for stdin.
func Load(ctx context.Context, source string, stdin io.Reader, options Options) (*Document, error) {
	fetcher := &remote.Fetcher{Access: options.Access}
	if u, err := url.Parse(source); err == nil && IsURL(source) {
		fetcher.Home = cmp.Or(fetcher.Home, u)
	}
	return newFetchingDocument(ctx, options, fetcher).load(source, stdin)
}

func newFetchingDocument(ctx context.Context, options Options, fetcher *remote.Fetcher) *Document {
	d := newDocument(options)
	d.fetcher = fetcher
	d.fetch = func(u *url.URL) ([]byte, error) { return d.download(ctx, u) }
	return d
}

func (d *Document) load(source string, stdin io.Reader) (*Document, error) {
	f, data, err := d.readSource(source, stdin)
	if err != nil {
		return nil, err
	}
	return d.startWith(f, data)
}

// startWith gives an empty document its first file.
func (d *Document) startWith(f *file, data []byte) (*Document, error) {
	root, err := d.parse(f, data)
	if err != nil {
		return nil, err
	}
	d.Root = root
	d.loaded[f.key()] = loadResult{root: root}
	return d, nil
}

// HasHome reports whether there is an origin that gets the headers and the certificate of the options.
func (d *Document) HasHome() bool { return d.fetcher.Home != nil }

func (d *Document) readSource(source string, stdin io.Reader) (*file, []byte, error) {
	switch {
	case source == "-":
		f := &file{name: "stdin"}
		data, err := d.readAll(f.name, stdin, 0)
		return f, data, err
	case IsURL(source):
		u, err := url.Parse(source)
		if err != nil {
			// The parser's error would repeat the URL, credentials included.
			return nil, nil, unreadablef("the source is not a valid URL")
		}
		data, err := d.fetch(u)
		return &file{name: PublicURL(u), url: u}, data, err
	default:
		data, err := d.readFile(source)
		return &file{name: source, path: source}, data, err
	}
}

func (d *Document) readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, &UnreadableError{Err: err}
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
	response, err := d.fetcher.Get(ctx, u)
	if err != nil {
		return nil, unreadablef("fetch %s: %w", name, err)
	}
	defer response.Body.Close()
	return d.readAll(name, response.Body, response.ContentLength)
}

// readAll reads within the size limit. expected is what r is said to hold, if that is known.
func (d *Document) readAll(name string, r io.Reader, expected int64) ([]byte, error) {
	limit := d.options.maxBytes()
	if expected > limit {
		return nil, tooLarge(name, limit)
	}
	var data bytes.Buffer
	// With room for all of it, a large file is not copied as it grows. A server
	// may claim any size, so it is believed only up to that of a large spec.
	const mostBelieved = 64 << 20
	data.Grow(int(min(max(expected, 0), mostBelieved)) + bytes.MinRead)
	size, err := data.ReadFrom(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, unreadablef("read %s: %w", name, err)
	}
	if size > limit {
		return nil, tooLarge(name, limit)
	}
	return data.Bytes(), nil
}

func tooLarge(name string, limit int64) error {
	return diag.Errorf(diag.Place{File: name}, "the file is larger than the limit of %d bytes; "+
		"if that is intended, raise --max-spec-bytes (maxSpecBytes in toolc.yaml)", limit)
}
