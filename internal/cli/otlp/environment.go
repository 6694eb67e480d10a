package otlp

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/compiler/source/remote"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// A signal is "TRACES" or "METRICS".
type signal string

// setting returns the variable that holds a setting, and its value. The signal's own wins over the common one.
func (s signal) setting(name string) (variable, value string) {
	variable = "OTEL_EXPORTER_OTLP_" + string(s) + "_" + name
	if os.Getenv(variable) == "" {
		variable = "OTEL_EXPORTER_OTLP_" + name
	}
	return variable, strings.TrimSpace(os.Getenv(variable))
}

// endpointOf returns where a signal goes, or nil if it is not to be exported.
// No error repeats a value, which may be a secret.
func endpointOf(s signal) (*endpoint, error) {
	wanted, err := s.isWanted()
	if !wanted {
		return nil, err
	}
	e := &endpoint{header: http.Header{}, timeout: 10 * time.Second}
	for _, read := range []func(*endpoint) error{s.readURL, s.readEncoding, s.readHeaders, s.readTimeout, s.readTLS} {
		if err := read(e); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// isWanted departs from the standard in that nothing is exported while no variable asks for it.
func (s signal) isWanted() (bool, error) {
	if strings.EqualFold(os.Getenv("OTEL_SDK_DISABLED"), "true") {
		return false, nil
	}
	variable := "OTEL_" + string(s) + "_EXPORTER"
	switch strings.ToLower(os.Getenv(variable)) {
	case "":
		_, address := s.setting("ENDPOINT")
		return address != "", nil
	case "otlp":
		return true, nil
	case "none":
		return false, nil
	}
	return false, fmt.Errorf("%s must be otlp or none", variable)
}

func (s signal) readURL(e *endpoint) error {
	variable, address := s.setting("ENDPOINT")
	if address == "" {
		address = "http://localhost:4318"
	}
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%s must be a URL, such as http://localhost:4318", variable)
	}
	if !strings.Contains(variable, string(s)) {
		u = u.JoinPath("v1", strings.ToLower(string(s)))
	}
	e.url = u.String()
	return nil
}

func (s signal) readEncoding(e *endpoint) error {
	// Whatever takes http/json takes http/protobuf at the same address.
	if variable, protocol := s.setting("PROTOCOL"); protocol != "" && !strings.HasPrefix(protocol, "http/") {
		const format = "%s must be http/protobuf, since toolc has no gRPC; a collector takes that at port 4318"
		return fmt.Errorf(format, variable)
	}
	variable, compression := s.setting("COMPRESSION")
	e.zips = compression == "gzip"
	if !e.zips && compression != "" && compression != "none" {
		return fmt.Errorf("%s must be gzip or none", variable)
	}
	return nil
}

func (s signal) readHeaders(e *endpoint) error {
	variable, list := s.setting("HEADERS")
	for pair := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		name, escaped, hasValue := strings.Cut(pair, "=")
		name = strings.TrimSpace(name)
		value, err := url.PathUnescape(strings.TrimSpace(escaped))
		if !hasValue || err != nil || !httpsyntax.ValidHeaderName(name) || !httpsyntax.ValidHeaderValue(value) {
			return fmt.Errorf("%s must be NAME=VALUE,NAME=VALUE, with each value percent-encoded", variable)
		}
		e.header.Add(name, value)
	}
	return nil
}

func (s signal) readTimeout(e *endpoint) error {
	variable, text := s.setting("TIMEOUT")
	if text == "" {
		return nil
	}
	milliseconds, err := strconv.ParseInt(text, 10, 32)
	if err != nil || milliseconds <= 0 {
		return fmt.Errorf("%s must be a number of milliseconds", variable)
	}
	e.timeout = time.Duration(milliseconds) * time.Millisecond
	return nil
}

func (s signal) readTLS(e *endpoint) error {
	var files remote.TLS
	_, files.CACert = s.setting("CERTIFICATE")
	_, files.Cert = s.setting("CLIENT_CERTIFICATE")
	_, files.Key = s.setting("CLIENT_KEY")
	var err error
	e.client, err = files.Client()
	if err != nil {
		return fmt.Errorf("the certificates in OTEL_EXPORTER_OTLP_*: %w", err)
	}
	// A redirect would take the headers, which hold a key, wherever it points.
	e.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return nil
}
