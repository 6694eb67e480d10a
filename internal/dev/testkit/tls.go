package testkit

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Identity is a client certificate in PEM files, with the authority of the servers that [Identity.Server] starts.
type Identity struct {
	CACert, Cert, Key string
	trusted           *x509.CertPool
}

// NewIdentity makes a certificate that signs itself.
func NewIdentity(t testing.TB) *Identity {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "agent"}, NotAfter: time.Now().Add(time.Hour)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	must(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	parsed, err := x509.ParseCertificate(certificate)
	must(t, err)

	folder := t.TempDir()
	id := &Identity{
		CACert:  filepath.Join(folder, "ca.pem"),
		Cert:    filepath.Join(folder, "cert.pem"),
		Key:     filepath.Join(folder, "key.pem"),
		trusted: x509.NewCertPool(),
	}
	id.trusted.AddCert(parsed)
	writePEM(t, id.Cert, "CERTIFICATE", certificate)
	writePEM(t, id.Key, "PRIVATE KEY", key)
	return id
}

// Server serves TLS on loopback until the test ends, and returns its URL. It asks for
// the identity's certificate as policy says. Every such server has the same authority.
func (id *Identity) Server(t testing.TB, policy tls.ClientAuthType, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.TLS = &tls.Config{ClientAuth: policy, ClientCAs: id.trusted}
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.StartTLS()
	t.Cleanup(server.Close)
	writePEM(t, id.CACert, "CERTIFICATE", server.Certificate().Raw)
	return server.URL
}

// Shown words what a request showed of its sender: the name in its certificate, and its X-Token header.
func Shown(r *http.Request) string {
	name := "nobody"
	if r.TLS != nil && len(r.TLS.PeerCertificates) > 0 {
		name = r.TLS.PeerCertificates[0].Subject.CommonName
	}
	if token := r.Header.Get("X-Token"); token != "" {
		return name + " with " + token
	}
	return name
}

func writePEM(t testing.TB, path, kind string, content []byte) {
	t.Helper()
	must(t, os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: content}), 0o600))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
