// Package pgtest gives tests a PostgreSQL database of their own, on the server that make servers starts.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// URL returns the address of an empty database, which is dropped when the test ends.
// It skips the test unless TOOLC_TEST_POSTGRES names a server.
func URL(t testing.TB) string {
	t.Helper()
	server := os.Getenv("TOOLC_TEST_POSTGRES")
	if server == "" {
		t.Skip("no PostgreSQL is running; make servers starts one")
	}
	address, err := url.Parse(server)
	if err != nil {
		t.Fatalf("TOOLC_TEST_POSTGRES is not a URL: %v", err)
	}
	name := "test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Exec runs a statement on a connection of its own.
func Exec(t testing.TB, address, statement string, args ...any) {
	t.Helper()
	// The test's context has ended by the time of its cleanup.
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(ctx) }()
	if _, err := conn.Exec(ctx, statement, args...); err != nil {
		t.Fatalf("%s: %v", statement, err)
	}
}

// Lose cuts a database off, as if its server had gone: it ends every
// connection and takes no new one, until the returned function is called.
func Lose(t testing.TB, address string) (restore func()) {
	t.Helper()
	server := os.Getenv("TOOLC_TEST_POSTGRES")
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	name := strings.TrimPrefix(parsed.Path, "/")
	alter := "ALTER DATABASE " + pgx.Identifier{name}.Sanitize() + " ALLOW_CONNECTIONS "
	Exec(t, server, alter+"false")
	Exec(t, server, "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = $1", name)
	return func() { Exec(t, server, alter+"true") }
}
