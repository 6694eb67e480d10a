package upstream

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// mostCodings bounds how often an answer may have been compressed, since each time multiplies its size.
const mostCodings = 3

// codingsOf returns how an answer was compressed, in the order in which to undo
// it. net/http undoes only the gzip that it asked for itself, and then removes the header.
func codingsOf(header http.Header) []string {
	var codings []string
	for _, line := range header.Values("Content-Encoding") {
		for coding := range strings.SplitSeq(strings.ToLower(line), ",") {
			// Other words stand in this header too, such as "identity" and, wrongly, "utf-8".
			coding = strings.TrimPrefix(strings.TrimSpace(coding), "x-")
			if slices.Contains([]string{"gzip", "deflate", "br", "zstd", "compress"}, coding) {
				codings = append(codings, coding)
			}
		}
	}
	slices.Reverse(codings)
	return codings
}

// decompress returns a reader of what a compressed body holds.
func decompress(body io.Reader, codings []string) (io.Reader, error) {
	if len(codings) > mostCodings {
		return nil, fmt.Errorf("it was compressed more than %d times", mostCodings)
	}
	for _, coding := range codings {
		var err error
		body, err = undo(bufio.NewReader(body), coding)
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}

func undo(body *bufio.Reader, coding string) (io.Reader, error) {
	start, err := body.Peek(2)
	switch {
	case len(start) == 0 && err == io.EOF:
		// An answer without content, such as that to a HEAD, still names its coding.
		return body, nil
	case coding == "gzip":
		return gzip.NewReader(body)
	case coding == "deflate" && isZlibHeader(start):
		return zlib.NewReader(body)
	case coding == "deflate":
		// HTTP's deflate has zlib's wrapper, but many servers leave that out.
		return flate.NewReader(body), nil
	}
	return nil, fmt.Errorf("it is compressed with %s, and toolc reads only gzip and deflate", coding)
}

// isZlibHeader applies RFC 1950: the method is 8, and the two bytes are a multiple of 31.
func isZlibHeader(start []byte) bool {
	return len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0
}
