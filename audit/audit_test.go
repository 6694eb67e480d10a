package audit_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/audit"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
)

const catalog = `catalog: 1
families: [{id: all, name: All}]
defaults: {family: all}
tools:
  - {name: read, description: Reads., input: {properties: {say: {type: string}, password: {}}}}
  - {name: write, description: Writes., sideEffects: Writes., input: {properties: {say: {type: string}}}}
`

// tools take 25 ms, and fail if they are given something to say.
func tools(t *testing.T, runs *int) *toolc.Set {
	handle := func(_ context.Context, args *tree.Node) ([]byte, error) {
		*runs++
		time.Sleep(25 * time.Millisecond)
		if args.Has("say") {
			return nil, errors.New(args.Get("say").Str())
		}
		return []byte(`"the result"`), nil
	}
	return testkit.Set(t, catalog, testkit.Handle("read", handle), testkit.Handle("write", handle))
}

func TestALineForEachCall(t *testing.T) {
	set := tools(t, new(int))
	for name, test := range map[string]struct {
		config                   audit.Config
		token, tool, input, want string
	}{
		"a read": {tool: "read", input: `{"password":"p"}`, want: `"outcome":"ok","effect":"none","took_ms":25`},
		"a write": {
			token: "t", tool: "write", input: `{}`,
			want: `"caller":"token","outcome":"ok","effect":"done","took_ms":25`,
		},
		"a failed write, without its words": {
			token: "t", tool: "write", input: `{"say":"hush"}`,
			want: `"caller":"token","outcome":"tools.run.failed","effect":"possible","took_ms":25`,
		},
		"one that the gate refuses": {
			tool: "write", input: `{}`, want: `"outcome":"token.missing","effect":"none","took_ms":0`,
		},
		"arguments, with secrets masked": {
			config: audit.Config{Arguments: true}, tool: "read", input: `{"password":"p"}`,
			want: `"outcome":"ok","effect":"none","took_ms":25,"arguments":{"password":"***"}`,
		},
		"no arguments that are invalid": {
			config: audit.Config{Arguments: true}, tool: "read", input: `{"say":7}`,
			want: `"outcome":"tools.input.invalid","effect":"none","took_ms":0`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var log bytes.Buffer
			config := serve.Config{Token: "t", Middleware: []toolc.Middleware{audit.Middleware(&log, test.config)}}
			handler, err := serve.New(set, config)
			if err != nil {
				t.Fatal(err)
			}
			body := strings.NewReader(`{"input":` + test.input + `}`)
			request := httptest.NewRequest(http.MethodPost, "/api/v1/tools/"+test.tool+"/run", body)
			if test.token != "" {
				request.Header.Set("Authorization", "Bearer "+test.token)
			}
			synctest.Test(t, func(*testing.T) { handler.ServeHTTP(httptest.NewRecorder(), request) })
			const common = `"time":"2000-01-01T00:00:00Z","protocol":"rest","catalog":"test"`
			testkit.SameJSON(t, log.Bytes(), `{`+common+`,"tool":"`+test.tool+`",`+test.want+`}`)
		})
	}
}

// A disk takes as many bytes as it has room for.
type disk struct {
	bytes.Buffer
	room int
}

func (d *disk) Write(p []byte) (int, error) {
	n, _ := d.Buffer.Write(p[:min(len(p), d.room)])
	d.room -= n
	if n < len(p) {
		return n, errors.New("the disk is full")
	}
	return n, nil
}

func TestNothingRunsWhileTheLogIsBroken(t *testing.T) {
	var runs, errs int
	log := &disk{room: 10}
	set := tools(t, &runs).Wrap(audit.Middleware(log, audit.Config{OnError: func(error) { errs++ }}))

	result, err := set.Call(t.Context(), "write", nil)
	if err != nil || len(result.Warnings) != 1 {
		t.Fatalf("got %v, %v; want the write's own outcome, with a warning", result, err)
	}
	_, err = set.Call(t.Context(), "write", nil)
	testkit.Failure(t, err, toolc.CodeUnavailable)

	log.room = 1 << 20
	_, err = set.Call(t.Context(), "write", nil)
	testkit.Failure(t, err, toolc.CodeUnavailable)
	if _, err := set.Call(t.Context(), "write", nil); err != nil {
		t.Errorf("the log has not recovered: %v", err)
	}
	lines := strings.Split(log.String(), "\n")
	outcome := tree.MustParse(lines[1]).Get("outcome").Str()
	if runs != 2 || errs != 2 || len(lines) != 4 || outcome != toolc.CodeUnavailable {
		t.Errorf("got %d runs, %d errors and the log:\n%s", runs, errs, log)
	}
}

func TestARepairedCallDoesNotRunWhileTheLogIsBroken(t *testing.T) {
	repair := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		call.Arguments = []byte("{}")
		return next(ctx, call)
	}
	var runs int
	set := tools(t, &runs).Wrap(audit.Middleware(&disk{}, audit.Config{}), repair)
	if _, err := set.Call(t.Context(), "write", []byte("broken")); err != nil {
		t.Fatal(err)
	}
	_, err := set.Call(t.Context(), "write", []byte("broken"))
	testkit.Failure(t, err, toolc.CodeInvalidInput)
	if runs != 1 {
		t.Errorf("got %d runs", runs)
	}
}
