package serve

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// cachedBytes bounds the rendered answers that are kept.
const cachedBytes = 64 << 20

// Header values that are the same in every answer are made once.
var (
	noSniff       = []string{"nosniff"}
	anyOrigin     = []string{"*"}
	exposeETag    = []string{"ETag"}
	varyEncoding  = []string{"Accept-Encoding"}
	gzipEncoding  = []string{"gzip"}
	cacheable     = []string{"public, max-age=300"}
	revalidate    = []string{"no-cache"}
	ownAssetsOnly = []string{"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"}
)

// documentKey is everything that a readable answer depends on.
type documentKey struct{ base, path, query string }

// document is a readable answer, rendered once.
type document struct {
	contentType []string
	plain       *representation
	zipped      func() *representation
}

type representation struct {
	body         []byte
	etag, length []string
}

func newDocument(contentType string, body []byte) *document {
	sum := sha256.Sum256(body)
	tag := hex.EncodeToString(sum[:12])
	represent := func(body []byte, tag string) *representation {
		return &representation{body, []string{`"` + tag + `"`}, []string{strconv.Itoa(len(body))}}
	}
	return &document{[]string{contentType}, represent(body, tag), sync.OnceValue(func() *representation {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write(body) // a buffer takes every write
		_ = w.Close()
		// A strong ETag stands for exact bytes.
		return represent(out.Bytes(), tag+gzipTag)
	})}
}

const gzipTag = "-gzip"

// read answers a GET or HEAD from the cache, rendering it the first time. api
// is set for the contract's three routes, as opposed to the web page.
func (s *server) read(w http.ResponseWriter, r *http.Request, api bool, render func(documentKey) (*document, *toolc.Error)) *toolc.Error {
	header := w.Header()
	if api && s.public != nil {
		header["Access-Control-Allow-Origin"], header["Access-Control-Expose-Headers"] = anyOrigin, exposeETag
		if r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", "If-None-Match")
			w.WriteHeader(http.StatusNoContent)
			return nil
		}
	}
	key := documentKey{s.base(r), r.URL.Path, r.URL.RawQuery}
	d, cached := s.documents.Get(key)
	if !cached {
		var err *toolc.Error
		if d, err = render(key); err != nil {
			return err
		}
		const overhead = 1024
		s.documents.Add(key, d, overhead+len(key.base)+len(key.path)+len(key.query)+len(d.plain.body)*3/2)
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		return refusal(problem.MethodNotAllowed, "this route takes GET")
	}

	chosen := d.plain
	if acceptsGzip(r.Header["Accept-Encoding"]) {
		chosen = d.zipped()
	}
	header["Etag"], header["Vary"], header["Cache-Control"] = chosen.etag, varyEncoding, cacheable
	if !api {
		header["Cache-Control"], header["Content-Security-Policy"] = revalidate, ownAssetsOnly
	}
	if matches(r.Header["If-None-Match"], d.plain.etag[0]) {
		w.WriteHeader(http.StatusNotModified)
		return nil
	}
	header["Content-Type"], header["Content-Length"], header["X-Content-Type-Options"] = d.contentType, chosen.length, noSniff
	if chosen != d.plain {
		header["Content-Encoding"] = gzipEncoding
	}
	if r.Method == http.MethodGet {
		_, _ = w.Write(chosen.body) // a client that has gone cannot be told
	}
	return nil
}

// base returns the registry's URL: the public one, or else the one that this request used.
func (s *server) base(r *http.Request) string {
	if s.public != nil {
		return s.PublicURL
	}
	requested, _, _ := strings.Cut(r.RequestURI, "?")
	prefix, mounted := strings.CutSuffix(requested, r.URL.Path)
	if !mounted || !strings.HasPrefix(prefix, "/") {
		prefix = ""
	}
	if r.TLS != nil {
		return "https://" + r.Host + prefix
	}
	return "http://" + r.Host + prefix
}

func acceptsGzip(accepted []string) bool {
	for _, line := range accepted {
		for entry := range strings.SplitSeq(line, ",") {
			if coding, weight, _ := strings.Cut(entry, ";"); strings.EqualFold(strings.TrimSpace(coding), "gzip") {
				return weight == "" || strings.Trim(weight, " qQ=0.") != ""
			}
		}
	}
	return false
}

// matches compares If-None-Match weakly, so that either encoding of a document stands for it.
func matches(conditions []string, etag string) bool {
	for _, line := range conditions {
		for candidate := range strings.SplitSeq(line, ",") {
			candidate = strings.Replace(strings.TrimPrefix(strings.TrimSpace(candidate), "W/"), gzipTag, "", 1)
			if candidate == "*" || candidate == etag {
				return true
			}
		}
	}
	return false
}
