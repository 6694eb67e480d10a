package remote

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// TLS names PEM files, as the options of curl that have the same names do.
type TLS struct {
	// CACert holds the authorities to trust in place of the system's.
	CACert string
	// Cert is the client's certificate. Key is its private key, unless that is in the same file.
	Cert, Key string
}

// Client returns a client for calls to an API. It shows the certificate to the server that
// a request is addressed to, and never to another origin that the request is redirected to.
func (t TLS) Client() (*http.Client, error) {
	pair, err := t.transports()
	if err != nil {
		return nil, err
	}
	return &http.Client{Transport: pair}, nil
}

// transports has two pools of connections, because a certificate is shown once for each connection.
type transports struct {
	anonymous, identified http.RoundTripper
}

func (t transports) RoundTrip(request *http.Request) (*http.Response, error) {
	if staysAt(request.URL, request) {
		return t.identified.RoundTrip(request)
	}
	return t.anonymous.RoundTrip(request)
}

// staysAt reports whether a request, and each one that was redirected to it, is for the origin of home.
func staysAt(home *url.URL, request *http.Request) bool {
	for httpsyntax.SameOrigin(home, request.URL) {
		if request.Response == nil {
			return true
		}
		request = request.Response.Request
	}
	return false
}

func (t TLS) transports() (transports, error) {
	authorities, err := t.authorities()
	if err != nil {
		return transports{}, err
	}
	certificates, err := t.certificates()
	if err != nil {
		return transports{}, err
	}
	return transports{
		anonymous:  newTransport(&tls.Config{RootCAs: authorities}),
		identified: newTransport(&tls.Config{RootCAs: authorities, Certificates: certificates}),
	}, nil
}

func newTransport(config *tls.Config) *http.Transport {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = config
	// With net/http's two, concurrent calls would keep opening new connections.
	transport.MaxIdleConnsPerHost = 64
	return transport
}

// authorities returns nil for those of the system.
func (t TLS) authorities() (*x509.CertPool, error) {
	if t.CACert == "" {
		return nil, nil
	}
	text, err := readPEM("cacert", t.CACert)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("cacert %s holds no certificate in PEM form; "+
			"openssl x509 -inform der converts a binary one", t.CACert)
	}
	return pool, nil
}

func (t TLS) certificates() ([]tls.Certificate, error) {
	if t.Cert == "" && t.Key != "" {
		return nil, errors.New("key is given without cert; give the certificate that it belongs to")
	}
	if t.Cert == "" {
		return nil, nil
	}
	certificate, err := readPEM("cert", t.Cert)
	if err != nil {
		return nil, err
	}
	key, err := t.privateKey()
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("cert %s and its key cannot be used (%w); give a matching pair in PEM form", t.Cert, err)
	}
	return []tls.Certificate{pair}, nil
}

func (t TLS) privateKey() ([]byte, error) {
	path := cmp.Or(t.Key, t.Cert)
	text, err := readPEM("key", path)
	if err != nil {
		return nil, err
	}
	has := func(mark string) bool { return bytes.Contains(text, []byte(mark)) }
	switch {
	case has("BEGIN ENCRYPTED PRIVATE KEY") || has("Proc-Type: 4,ENCRYPTED"):
		return nil, fmt.Errorf("the key in %s has a passphrase; openssl pkey writes a copy without one", path)
	case !has("PRIVATE KEY-----"):
		return nil, fmt.Errorf("%s holds no private key in PEM form; "+
			"name the key's file with --key (key in toolc.yaml)", path)
	}
	return text, nil
}

// readPEM reads the file that an option names.
func readPEM(option, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		text, _ := charset.Decode(data)
		return []byte(text), nil
	}
	// The error would repeat the path, which here may be a private key.
	if strings.Contains(path, "-----BEGIN") {
		return nil, fmt.Errorf("%s takes the name of a file, not its content", option)
	}
	return nil, fmt.Errorf("%s: %w", option, err)
}
