package script_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/script"
)

const deskSpec = `paths:
  /tickets:
    get:
      operationId: listTickets
      parameters: [{name: page, in: query, schema: {type: integer}}]
      responses:
        200: {content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Ticket"}}}}}
  /tickets/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get: {operationId: getTicket}
    delete: {operationId: dropTicket}
components:
  schemas:
    Ticket: {properties: {id: {type: integer}, state: {enum: [open, closed]}, text: {type: string}}}
`

// firstID is 2^53 + 1, the first integer that a double cannot hold.
const firstID = 9007199254740993

// A desk is an API with three pages of a hundred tickets, of which every third is closed.
type desk struct {
	lock     sync.Mutex
	requests []string
	// before is called with each request, unless it is nil.
	before func(*http.Request)
}

func (d *desk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.lock.Lock()
	d.requests = append(d.requests, r.Method+" "+r.URL.RequestURI())
	d.lock.Unlock()
	if d.before != nil {
		d.before(r)
	}
	w.Header().Set("Content-Type", "application/json")
	if id, isOne := strings.CutPrefix(r.URL.Path, "/tickets/"); isOne {
		if id == "404" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprintf(w, `{"id":%s}`, id)
		return
	}
	page, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page = max(page, 1)
	if page < 3 {
		w.Header().Set("Link", fmt.Sprintf(`</tickets?page=%d>; rel="next"`, page+1))
	}
	tickets := []map[string]any{}
	for i := 100 * (page - 1); i < min(100*page, 300); i++ {
		state := []string{"closed", "open", "open"}[i%3]
		text := strings.Repeat("x", 500)
		tickets = append(tickets, map[string]any{"id": firstID + int64(i), "state": state, "text": text})
	}
	_ = json.NewEncoder(w).Encode(tickets)
}

func (d *desk) set(t testing.TB) *toolc.Set {
	return testkit.Set(t, testkit.Spec(deskSpec), toolc.WithBaseURL(testkit.Server(t, d.ServeHTTP)))
}

func (d *desk) seen() []string {
	d.lock.Lock()
	defer d.lock.Unlock()
	return slices.Clone(d.requests)
}

func run(ctx context.Context, mode *toolc.Set, code string) (*toolc.Result, error) {
	arguments, _ := json.Marshal(map[string]string{"code": code})
	return mode.Call(ctx, "run_code", arguments)
}

func TestResults(t *testing.T) {
	mode := script.Mode(new(desk).set(t), script.Limits{})
	tests := []struct{ name, code, want, note string }{
		{name: "a value", code: `return {a: [1, "é"], s: new Set([2])}`, want: `{"a":[1,"é"],"s":[2]}`},
		{name: "nothing", code: `1`, want: `null`, note: "returned nothing"},
		{name: "logs", code: `console.log("a", {b: 1n}); return 1`, want: `1`, note: "Logged:\na {\"b\":1}"},
		{
			name: "too many logs", code: `for (let i = 0; i < 99; i++) console.log("x".repeat(500)); return 1`,
			want: `1`, note: "more lines",
		},
		{name: "every page", code: `return (await tools.list_tickets.all()).length`, want: `300`},
		{name: "one page", code: `return (await tools.list_tickets()).length`, want: `100`, note: "had a next page"},
		{
			name: "a large integer", want: `[{"id":9007199254740993},"bigint","[9007199254740993]"]`,
			code: `const [{id}] = await tools.list_tickets.all();
				return [await tools.get_ticket({id}), typeof id, JSON.stringify([id])]`,
		},
		{
			name: "more calls at once than may be open", want: `30`,
			code: `return (await Promise.all(Array.from({length: 30}, (_, id) => tools.get_ticket({id})))).length`,
		},
		{
			name: "a caught refusal", want: `["tools.input.invalid","/id",true]`,
			code: `try { await tools.get_ticket({id: "x"}) }
				catch (e) { return [e.code, e.errors[0].path, e instanceof Error] }`,
		},
		{
			name: "a large integer in a copy", want: `{"id":9007199254740993}`,
			code: `return JSON.parse(JSON.stringify(await tools.get_ticket({id: 9007199254740993n})))`,
		},
		{
			name: "a write that follows an unawaited read", want: `1`, note: "Logged:\n{\"id\":2}",
			code: `async function main() {
					await Promise.all([tools.get_ticket({id: 1})]);
					console.log(await tools.drop_ticket({id: 2}));
				}
				main();
				return 1`,
		},
		{
			name: "a write that fails unawaited", code: `tools.drop_ticket({id: 404}); return 1`, want: `1`,
			note: `Writes that failed:` + "\n" + `line 1: drop_ticket {"id":404} failed with tools.upstream.failed`,
		},
		{
			name: "an error after an unawaited call", want: `[]`, note: "The call at line 2 was still open",
			code: `const states = [];
				[1, 2].forEach(async id => states.push((await tools.get_ticket({id})).fields.state));
				return states`,
		},
		{
			name: "a misspelt write", code: `await tools.drop_tickets({id: 1}).catch(e => e); return 1`, want: `1`,
			note: `line 1: drop_tickets {"id":1} failed with tools.tool.not_found`,
		},
		{
			name: "a write that cannot be sent", code: `tools.drop_ticket({id: NaN}); return 1`, want: `1`,
			note: `line 1: drop_ticket was not sent: RangeError: id is NaN`,
		},
		{
			name: "a large integer in a mapped copy", want: `[{"id":9007199254740993}]`,
			code: `return [JSON.stringify({id: 9007199254740993n})].map(JSON.parse)`,
		},
		{
			name: "a padded number in a string", want: `{"id":1}`,
			code: `const account = "0000000000000001"; return tools.get_ticket({id: 1})`,
		},
		{
			name: "no way out", want: `["undefined"]`,
			code: `return new Set([typeof fetch, typeof require, typeof process, typeof std, typeof os, typeof send])`,
		},
		{name: "no modules", code: `return import("os").then(() => "loaded", () => "refused")`, want: `"refused"`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result, err := run(t.Context(), mode, test.code)
			if err != nil {
				t.Fatal(err)
			}
			if string(result.Value) != test.want {
				t.Errorf("got %s, want %s", result.Value, test.want)
			}
			if notes := result.Notes(); !strings.Contains(notes, test.note) || test.note == "" && notes != "" {
				t.Errorf("got the notes %q", notes)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	set := new(desk).set(t)
	small := script.Limits{MemoryBytes: 2 << 20}
	brief := script.Limits{Time: 500 * time.Millisecond}
	tests := []struct {
		name, code, wantCode, detail string
		limits                       script.Limits
	}{
		{name: "an exception", code: "const a = 1;\nreturn a.b.c", detail: "at line 2: TypeError"},
		{name: "bad syntax", code: "1;\n2;\nreturn a b", detail: "at line 3: SyntaxError"},
		{name: "logs are kept", code: "console.log(7); throw 'no'", detail: "no\nNo write was made.\nLogged:\n7"},
		{
			name: "a tool's error", code: "\nawait tools.get_ticket({id: 404})",
			wantCode: toolc.CodeUpstreamFailed, detail: "at line 2, in get_ticket: ",
		},
		{name: "no such tool", code: "await tools.get_tiket()", wantCode: toolc.CodeNotFound, detail: "get_ticket"},
		{name: "a lost digit", code: "await tools.get_ticket({id: 9007199254740993})", detail: "9007199254740993n"},
		{name: "NaN", code: "await tools.get_ticket({id: NaN})", detail: "id is NaN"},
		{name: "a forgotten await", code: "return [tools.get_ticket({id: 1})]", detail: "await it"},
		{name: "a promise that hangs", code: "await new Promise(() => {})", detail: "nothing will settle"},
		{name: "recursion", code: "const f = () => f() + 1; return f()", detail: "stack overflow"},
		{name: "a huge result", code: "return 'x'.repeat(3e5)", limits: small, detail: "may leave a script"},
		{name: "huge arguments", code: "await tools.x({a: 'x'.repeat(3e5)})", limits: small, detail: "may leave"},
		{name: "memory in one piece", code: "new ArrayBuffer(1e8)", detail: "64 MiB of memory at line 1"},
		{
			name: "memory in small pieces", code: "const a = []; for (;;) a.push({a})",
			limits: small, detail: "2 MiB of memory",
		},
		{
			name: "calls, even if caught", code: "for (;;) try { await tools.nope() } catch {}",
			limits: script.Limits{Calls: 5}, detail: "limit of 5 calls at line 1",
		},
		{name: "pages", code: "await tools.list_tickets.all()", limits: script.Limits{Calls: 2}, detail: "of 2 calls"},
		{name: "a loop", code: "for (;;) {}", limits: brief, wantCode: toolc.CodeTimeout, detail: "limit of 500ms"},
		{
			name: "a built-in that ignores the interrupt", code: "new Array(2 ** 32 - 1).indexOf(1)",
			limits: brief, wantCode: toolc.CodeTimeout, detail: "limit of 500ms",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := run(t.Context(), script.Mode(set, test.limits), test.code)
			failure := testkit.Failure(t, err, cmp.Or(test.wantCode, toolc.CodeRunFailed))
			if !strings.Contains(failure.Detail, test.detail) || failure.Effect != toolc.EffectNone {
				t.Errorf("got %q with the effect %v", failure.Detail, failure.Effect)
			}
		})
	}
}

// Where memory runs out decides whether the engine can still throw, so many sizes are tried.
func TestRunningOutOfMemoryIsAlwaysNamed(t *testing.T) {
	set := new(desk).set(t)
	for size := 1 << 20; size < 1<<20+8*5000; size += 5000 {
		for _, item := range []string{"{a}", "[a.length]"} {
			mode := script.Mode(set, script.Limits{MemoryBytes: size})
			_, err := run(t.Context(), mode, "const a = []; for (;;) a.push("+item+")")
			if detail := testkit.Failure(t, err, toolc.CodeRunFailed).Detail; !strings.Contains(detail, "of memory") {
				t.Errorf("%s in %d bytes: %s", item, size, detail)
			}
		}
	}
}

func TestAnErrorListsTheWritesThatWereMade(t *testing.T) {
	endings := map[string]string{
		"a throw":        "throw new Error('no')",
		"too many calls": "for (;;) await tools.get_ticket({id: 3})",
	}
	const writes = "await tools.drop_ticket({id: 1});\nawait tools.drop_ticket({id: 2});\n"
	for name, ending := range endings {
		t.Run(name, func(t *testing.T) {
			mode := script.Mode(new(desk).set(t), script.Limits{Calls: 4})
			_, err := run(t.Context(), mode, writes+ending)
			failure := testkit.Failure(t, err, toolc.CodeRunFailed)
			const want = "\nline 1: drop_ticket {\"id\":1}\nline 2: drop_ticket {\"id\":2}"
			if !strings.HasSuffix(failure.Detail, want) || failure.Effect != toolc.EffectDone {
				t.Errorf("got %q with the effect %v", failure.Detail, failure.Effect)
			}
		})
	}
}

func TestAScriptCannotCatchItsWayPastALimit(t *testing.T) {
	const code = `await Promise.allSettled([1, 2, 3].map(id => tools.drop_ticket({id}))); return "all dropped"`
	stalling := &desk{before: func(r *http.Request) { <-r.Context().Done() }}
	_, err := run(t.Context(), script.Mode(stalling.set(t), script.Limits{Time: 300 * time.Millisecond}), code)
	testkit.Failure(t, err, toolc.CodeTimeout)

	_, err = run(t.Context(), script.Mode(new(desk).set(t), script.Limits{Calls: 2}), code)
	testkit.Failure(t, err, toolc.CodeRunFailed)
}

func TestTheNotesOfCallsAreKept(t *testing.T) {
	noting := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		result, err := next(ctx, call)
		if err == nil {
			result.Warnings = append(result.Warnings, "It is late.")
			result.Files = []toolc.ResultFile{{Name: "a.txt", URL: "/files/0"}}
		}
		return result, err
	}
	mode := script.Mode(new(desk).set(t).Wrap(noting), script.Limits{})
	result, err := run(t.Context(), mode, `await tools.list_tickets.all(); return tools.get_ticket({id: 1})`)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"list_tickets: It is late.", `get_ticket: Made the file "a.txt"`, "at /files/0"} {
		if strings.Count(result.Notes(), want) != 1 {
			t.Errorf("the notes are %q, want %q once", result.Notes(), want)
		}
	}
}

func TestReadsRunTogetherAndAWriteAlone(t *testing.T) {
	// Neither read is answered until both have come.
	var reads sync.WaitGroup
	reads.Add(2)
	d := &desk{before: func(r *http.Request) {
		if r.URL.Path == "/tickets/1" {
			reads.Done()
			reads.Wait()
		}
	}}
	const code = `const {get_ticket, drop_ticket} = tools;
		await Promise.all([get_ticket({id: 1}), get_ticket({id: 1}), drop_ticket({id: 2}), get_ticket({id: 3})])`
	_, err := run(t.Context(), script.Mode(d.set(t), script.Limits{}), code)
	want := []string{"GET /tickets/1", "GET /tickets/1", "DELETE /tickets/2", "GET /tickets/3"}
	if err != nil || !slices.Equal(d.seen(), want) {
		t.Errorf("got %q, %v", d.seen(), err)
	}
}

func TestCallsTakeTheCallPathAsTheCaller(t *testing.T) {
	type callerKey struct{}
	var seen []string
	watch := func(where string) toolc.Middleware {
		return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
			seen = append(seen, fmt.Sprint(where, " ", call.Tool.Name(), " ", ctx.Value(callerKey{})))
			return next(ctx, call)
		}
	}
	refuseDrops := func(_ context.Context, tool *toolc.Tool) (func(), error) {
		if tool.Name() == "drop_ticket" {
			return nil, &toolc.Error{Code: "not.approved"}
		}
		return func() {}, nil
	}
	d := new(desk)
	mode := script.Mode(d.set(t).Wrap(watch("inner")), script.Limits{}).Wrap(watch("outer")).Guard(refuseDrops)
	ctx := context.WithValue(t.Context(), callerKey{}, "ann")
	_, err := run(ctx, mode, "await tools.get_ticket({id: 1}); await tools.drop_ticket({id: 1})")

	testkit.Failure(t, err, "not.approved")
	want := []string{"outer run_code ann", "outer get_ticket ann", "inner get_ticket ann"}
	if !slices.Equal(seen, want) || len(d.seen()) != 1 {
		t.Errorf("middleware saw %q, and the API %q", seen, d.seen())
	}
}

func TestOneScriptLeavesNothingForTheNext(t *testing.T) {
	mode := script.Mode(new(desk).set(t), script.Limits{})
	for range 2 {
		result, err := run(t.Context(), mode, "return globalThis.runs = (globalThis.runs ?? 0) + 1")
		if err != nil || string(result.Value) != "1" {
			t.Fatalf("got %v, %v", result, err)
		}
	}
}

func TestAScriptWaitsItsTurnAndEndsWithItsContext(t *testing.T) {
	started := make(chan struct{})
	d := &desk{before: func(*http.Request) { close(started) }}
	mode := script.Mode(d.set(t), script.Limits{Concurrent: 1})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		_, err := run(ctx, mode, "await tools.get_ticket({id: 1}); for (;;) {}")
		ended <- err
	}()
	<-started

	impatient, stop := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer stop()
	if _, err := run(impatient, mode, "return 1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second script gave %v", err)
	}
	cancel()
	testkit.Failure(t, <-ended, toolc.CodeRunFailed)
	if _, err := run(t.Context(), mode, "return 1"); err != nil {
		t.Errorf("the turn was not given back: %v", err)
	}
}

func TestToolsAreDescribedInTypeScript(t *testing.T) {
	mode := script.Mode(new(desk).set(t), script.Limits{})
	result, err := mode.Call(t.Context(), "describe_tool", []byte(`{"name":"list_tickets"}`))
	if err != nil || !strings.Contains(string(result.Value), "all(args?: ListTicketsArgs): Promise<Ticket[]>") {
		t.Errorf("got %v, %v", result, err)
	}
}
