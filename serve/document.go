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
)

// A document is an answer to a GET, which is rendered once and then kept.
type document struct {
	// The values of headers are slices, so that each request can use them as they are.
	contentType []string
	plain       *representation
	zipped      func() *representation
}

// A representation is a document in one content coding.
type representation struct {
	body         []byte
	etag, length []string
}

// gzipTag ends the ETag of a zipped representation, since a strong ETag stands for exact bytes.
const gzipTag = "-gzip"

func newDocument(contentType string, body []byte) *document {
	digest := sha256.Sum256(body)
	tag := hex.EncodeToString(digest[:12])
	return &document{
		contentType: []string{contentType},
		plain:       newRepresentation(body, tag),
		zipped:      sync.OnceValue(func() *representation { return newRepresentation(zip(body), tag+gzipTag) }),
	}
}

func newRepresentation(body []byte, tag string) *representation {
	return &representation{body: body, etag: []string{`"` + tag + `"`}, length: []string{strconv.Itoa(len(body))}}
}

func zip(body []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	// A buffer takes every write.
	_, _ = w.Write(body)
	_ = w.Close()
	return out.Bytes()
}

// size estimates the memory that a document takes once it has been zipped too.
func (d *document) size() int { return len(d.plain.body) * 3 / 2 }

// write answers a GET or a HEAD.
func (d *document) write(w http.ResponseWriter, r *http.Request) {
	chosen := d.plain
	if acceptsGzip(r.Header["Accept-Encoding"]) {
		chosen = d.zipped()
	}
	header := w.Header()
	header["Etag"] = chosen.etag
	header["Vary"] = varyEncoding
	if matches(r.Header["If-None-Match"], d.plain.etag[0]) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header["Content-Type"] = d.contentType
	header["Content-Length"] = chosen.length
	header["X-Content-Type-Options"] = noSniff
	if chosen != d.plain {
		header["Content-Encoding"] = gzipEncoding
	}
	if r.Method == http.MethodGet {
		// A client that has gone cannot be told.
		_, _ = w.Write(chosen.body)
	}
}

func acceptsGzip(accepted []string) bool {
	for _, line := range accepted {
		for entry := range strings.SplitSeq(line, ",") {
			coding, weight, _ := strings.Cut(entry, ";")
			if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
				isRefused := weight != "" && strings.Trim(weight, " qQ=0.") == ""
				return !isRefused
			}
		}
	}
	return false
}

// matches compares If-None-Match weakly, so that either coding of a document stands for it.
func matches(conditions []string, plainTag string) bool {
	for _, line := range conditions {
		for candidate := range strings.SplitSeq(line, ",") {
			candidate = strings.TrimPrefix(strings.TrimSpace(candidate), "W/")
			if candidate == "*" || strings.Replace(candidate, gzipTag, "", 1) == plainTag {
				return true
			}
		}
	}
	return false
}
