package egress_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/egress"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

const catalog = `catalog: 1
tools:
  - {name: fetch, description: Fetches., input: &url {properties: {url: {}}}, egress: true, auth: {anonymous: false}}
  - {name: offline, description: Stays here., input: *url}
`

var firstLoopback = netip.MustParsePrefix("127.0.0.1/32")

func fetch(ctx context.Context, args *tree.Node) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, args.Get("url").Str(), nil)
	if err != nil {
		return nil, err
	}
	response, err := egress.Client(ctx).Do(request)
	if err != nil {
		return nil, err
	}
	return []byte("true"), response.Body.Close()
}

func call(t *testing.T, tool, url string, options ...toolc.Option) error {
	t.Helper()
	options = append(options, testkit.Handle("fetch", fetch), testkit.Handle("offline", fetch))
	_, err := testkit.Set(t, catalog, options...).Call(t.Context(), tool, fmt.Appendf(nil, `{"url": %q}`, url))
	return err
}

func TestClient(t *testing.T) {
	var requests atomic.Int32
	url := testkit.Server(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	byName := strings.Replace(url, "127.0.0.1", "localhost", 1)
	allow := []toolc.Option{egress.Allow(firstLoopback)}
	tests := []struct {
		name, tool, url string
		options         []toolc.Option
		// refusal is empty for a request that must arrive.
		refusal string
	}{
		{name: "an allowed address", tool: "fetch", url: url, options: allow},
		{name: "loopback", tool: "fetch", url: url, refusal: "not public"},
		{name: "a name for it", tool: "fetch", url: byName, refusal: "not public"},
		{name: "a tool without egress", tool: "offline", url: url, options: allow, refusal: "egress: true"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			err := call(t, test.tool, test.url, test.options...)
			arrived := requests.Swap(0) > 0
			if test.refusal == "" {
				if err != nil || !arrived {
					t.Errorf("got %v; arrived: %t", err, arrived)
				}
				return
			}
			if arrived || !errors.Is(err, egress.ErrRefused) || !strings.Contains(err.Error(), test.refusal) {
				t.Errorf("got %v; arrived: %t", err, arrived)
			}
		})
	}
}

func TestARedirectIsCheckedToo(t *testing.T) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.2:0")
	if err != nil {
		t.Skipf("this system has no second loopback address: %v", err)
	}
	reached := func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }
	hidden := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(reached)}}
	hidden.Start()
	defer hidden.Close()
	url := testkit.Server(t, http.RedirectHandler(hidden.URL, http.StatusFound).ServeHTTP)

	if err := call(t, "fetch", url, egress.Allow(firstLoopback)); !errors.Is(err, egress.ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func TestDialRefusesUnixSockets(t *testing.T) {
	_, err := egress.Dial(egress.NewContext(t.Context()), "unix", t.TempDir()+"/socket")
	if !errors.Is(err, egress.ErrRefused) {
		t.Errorf("got %v", err)
	}
}

func ExampleDial() {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	address := server.Listener.Addr().String()

	// A handler passes the context that it was given.
	ctx := egress.NewContext(context.Background())
	_, err := egress.Dial(ctx, "tcp", address)
	fmt.Println("refused:", errors.Is(err, egress.ErrRefused))

	ctx = egress.NewContext(context.Background(), netip.MustParsePrefix("127.0.0.0/8"))
	conn, err := egress.Dial(ctx, "tcp", address)
	if err == nil {
		_ = conn.Close()
	}
	fmt.Println("refused:", errors.Is(err, egress.ErrRefused))
	// Output:
	// refused: true
	// refused: false
}
