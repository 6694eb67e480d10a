package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/compiler/diag"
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
	d := newDocument(options)
	d.fetch = func(u *url.URL) ([]byte, error) { return d.download(ctx, u) }
	f, data, err := d.readSource(source, stdin)
	if err != nil {
		return nil, err
	}
	d.Root, err = d.parse(f, data)
	if err != nil {
		return nil, err
	}
	d.loaded[f.key()] = loadResult{root: d.Root}
	return d, nil
}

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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, unreadablef("fetch %s: not a valid URL", name)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		// The outer error repeats the URL with its query.
		return nil, unreadablef("fetch %s: %w", name, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, unreadablef("fetch %s: the server answered %s", name, response.Status)
	}
	return d.readAll(name, response.Body, response.ContentLength)
}

// readAll reads within the size limit. expected is what r is said to hold, if that is known.
func (d *Document) readAll(name string, r io.Reader, expected int64) ([]byte, error) {
	limit := d.options.maxBytes()
	if expected > limit {
		return nil, tooLarge(name, limit)
	}
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, unreadablef("read %s: %w", name, err)
	}
	if int64(len(data)) > limit {
		return nil, tooLarge(name, limit)
	}
	return data, nil
}

func tooLarge(name string, limit int64) error {
	return diag.Errorf(diag.Place{File: name}, "the file is larger than the limit of %d bytes; "+
		"if that is intended, raise --max-spec-bytes (maxSpecBytes in toolc.yaml)", limit)
}
