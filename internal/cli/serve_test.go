package cli_test

import (
	"context"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// A runningServer is toolc serve on a free port of loopback. It is also that command's standard error.
type runningServer struct {
	workspace
	url       string
	interrupt func()
	// exitCode waits for the command to end.
	exitCode func() int

	mu     sync.Mutex
	stderr strings.Builder
	// wrote gets a value after a write, unless it has one.
	wrote chan struct{}
}

func (w workspace) serves(arguments string) *runningServer {
	ctx, interrupt := context.WithCancel(w.Context())
	s := &runningServer{workspace: w, interrupt: interrupt, wrote: make(chan struct{}, 1)}
	s.exitCode = sync.OnceValue(func() int {
		defer close(s.wrote)
		return cli.Main(ctx, strings.Fields("serve --addr :0 "+arguments), strings.NewReader(""), io.Discard, s)
	})
	go s.exitCode()
	w.Cleanup(func() { s.exitCode() })
	s.url = s.await(`at (http://127\.0\.0\.1:\d+)\n`)
	return s
}

func (s *runningServer) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	select {
	case s.wrote <- struct{}{}:
	default:
	}
	return s.stderr.Write(text)
}

func (s *runningServer) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stderr.String()
}

// await returns the group of a pattern, once the command has printed a match.
func (s *runningServer) await(pattern string) string {
	s.Helper()
	for {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(s.log()); match != nil {
			return match[1]
		}
		if _, running := <-s.wrote; !running {
			s.Fatalf("the command ended without printing %s:\n%s", pattern, s.log())
		}
	}
}

// post returns the body of the answer.
func (s *runningServer) post(path, token, body string) string {
	s.Helper()
	request, err := http.NewRequestWithContext(s.Context(), http.MethodPost, s.url+path, strings.NewReader(body))
	if err != nil {
		s.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		s.Fatal(err)
	}
	return string(answer)
}

func (s *runningServer) endsWith(want int) {
	s.Helper()
	s.interrupt()
	if got := s.exitCode(); got != want {
		s.Errorf("got the exit code %d, want %d\n%s", got, want, s.log())
	}
}

const payPath = "/api/v1/tools/pay/run"

func TestServeMakesATokenIfOneIsNeeded(t *testing.T) {
	t.Setenv("TOOLC_TOKEN", "")
	server := tillWorkspace(t).serves("till.yaml --mock")
	token := server.await(`bearer token is: (\w+)\n`)
	server.contains(server.post(payPath, "", ""), "token.missing")
	server.contains(server.post("/mcp", "", mcpCall("pay")), "token.missing")
	server.contains(server.post(payPath, token, ""), `"state":"succeeded"`)
	server.endsWith(0)
}

func TestServePrintsNoOtherToken(t *testing.T) {
	for source, token := range map[string]string{"till.yaml": "given", "agent-tools": ""} {
		t.Run(source, func(t *testing.T) {
			t.Setenv("TOOLC_TOKEN", token)
			server := tillWorkspace(t).serves(source + " --mock")
			server.endsWith(0)
			if strings.Count(server.log(), "\n") != 1 {
				t.Errorf("want only the address, got:\n%s", server.log())
			}
		})
	}
}

func TestSearchModeChangesOnlyMCP(t *testing.T) {
	t.Setenv("TOOLC_TOKEN", "t")
	server := tillWorkspace(t).serves("till.yaml --mock --search")
	server.contains(server.post("/mcp", "", mcpList), `"name":"call_tool"`)
	server.contains(server.post(payPath, "t", ""), `"state":"succeeded"`)
}

func TestTheDefaultLimitOnArgumentsHoldsForRequestsToo(t *testing.T) {
	server := newWorkspace(t, nil).serves("agent-tools --max-argument-bytes 0")
	body := `{"input":{"a":"` + strings.Repeat("x", 100_000) + `","b":""}}`
	server.contains(server.post("/api/v1/tools/concat/run", "", body), `"state":"succeeded"`)
}

func TestARunUnderWayOutlastsTheSignalToStop(t *testing.T) {
	t.Setenv("TOOLC_TOKEN", "t")
	var server *runningServer
	started := make(chan struct{})
	url := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		<-started
		server.interrupt()
		w.WriteHeader(http.StatusCreated)
	})
	server = tillWorkspace(t).serves("till.yaml --auth key=TILL_KEY --base-url " + url)
	close(started)
	server.contains(server.post(payPath, "t", ""), `"state":"succeeded"`)
	server.endsWith(0)
}
