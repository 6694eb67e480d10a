package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// runRequest is a tools.run-request@1 that has been read.
type runRequest struct {
	// input is the caller's own bytes, so that the call sees repeated keys and the true size.
	input          []byte
	parsed         *tree.Node
	idempotencyKey string
}

// answer is a tools.run@1, with the notes that travel as headers.
type answer struct {
	body       []byte
	nextPage   []byte
	retryAfter time.Duration
}

func (s *server) run(w http.ResponseWriter, r *http.Request, id string) *toolc.Error {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		return refusal(problem.MethodNotAllowed, "a tool is run with POST")
	}
	t, err := s.find(id)
	if err != nil {
		return err
	}
	who, err := s.identify(r)
	if err == nil && !t.Listing.NoAPI {
		err = who.mayRun(t)
	}
	if err != nil {
		return err
	}
	request, err := s.readRun(w, r, t)
	if err != nil {
		return err
	}
	ctx := withCaller(r.Context(), who)
	var done *answer
	if request.idempotencyKey == "" {
		done, err = s.execute(ctx, t, request.input)
	} else {
		var replayed bool
		done, replayed, err = s.replays.once(ctx, digestOf(who.key, request.idempotencyKey), digestOf(t.ID, request.parsed.Sorted().String()), func() (*answer, *toolc.Error) {
			// A caller with a key will be back for the answer, so its leaving does not stop the run.
			return s.execute(context.WithoutCancel(ctx), t, request.input)
		})
		if replayed {
			w.Header().Set("Idempotent-Replayed", "true")
		}
	}
	if err != nil {
		return err
	}
	if setRetryAfter(w.Header(), done.retryAfter); done.nextPage != nil {
		w.Header().Set("Toolc-Next-Page", asciiJSON(done.nextPage))
	}
	writeJSON(w, http.StatusOK, jsonType, done.body)
	return nil
}

func (s *server) readRun(w http.ResponseWriter, r *http.Request, t *model.Tool) (*runRequest, *toolc.Error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(s.MaxRequestBytes)))
	if _, large := errors.AsType[*http.MaxBytesError](err); large {
		return nil, s.tooLarge()
	} else if err != nil {
		return nil, refusal(problem.RunInvalid, "the request's body could not be read")
	}
	if body = bytes.TrimPrefix(body, []byte("\ufeff")); len(bytes.TrimSpace(body)) == 0 {
		body = []byte("{}")
	}
	envelope, err := tree.ParseBytes(body)
	if err != nil {
		return nil, refusal(problem.RunInvalid, "the body is not JSON: %v", err)
	}
	request := &runRequest{parsed: cmp.Or(envelope.Get("input"), tree.NewObject())}
	// The tool's own schema judges the input, so here it only has to be an object.
	if envelope.Get("input").Is(tree.Object) {
		envelope = envelope.With("input", tree.NewObject())
	}
	if faults := s.envelope.Check(envelope); faults != nil {
		invalid := refusal(problem.RunInvalid, `the body must be a run request, such as {"input": {…}}`)
		invalid.Faults = validate.Public[toolc.Fault](faults[:min(len(faults), 20)])
		return nil, invalid
	}
	members, _ := tree.Split(body)
	for _, m := range members {
		if m.Key == "input" {
			request.input = m.Value
		}
	}
	inHeader, inBody := r.Header.Get("Idempotency-Key"), envelope.Get("idempotency_key").Str()
	switch request.idempotencyKey = cmp.Or(inHeader, inBody); {
	case len(members) != len(envelope.Members):
		return nil, refusal(problem.RunInvalid, "the body repeats a field")
	case inBody != "" && inBody != request.idempotencyKey:
		return nil, refusal(problem.RunInvalid, "the Idempotency-Key header and idempotency_key differ; give one")
	case len(envelope.Get("files").List()) > 0 && t.Listing.Files == nil:
		return nil, refusal(problem.RunInvalid, "%s takes no files", t.ID)
	}
	return request, nil
}

// execute gives a run, which may have failed, or the refusal that kept the tool from running.
func (s *server) execute(ctx context.Context, t *model.Tool, input []byte) (*answer, *toolc.Error) {
	start := time.Now()
	result, err := s.gated.Call(ctx, t.Name, input)
	took := time.Since(start).Milliseconds()
	if failure, failed := errors.AsType[*toolc.Error](err); failed {
		if status, _ := problem.Describe(failure.Code); status < http.StatusInternalServerError || status == http.StatusServiceUnavailable {
			return nil, failure
		}
		object, _ := failure.MarshalJSON()
		return &answer{body: fmt.Appendf(nil, `{"state":"failed","tool":%q,"error":%s,"took_ms":%d}`, t.ID, object, took), retryAfter: failure.RetryAfter}, nil
	}
	key, value := "data", schema.WrapValue(result.Value)
	if contract.OutputKind(t) == "text" && result.Value[0] == '"' {
		key, value = "text", result.Value
	}
	body := fmt.Appendf(nil, `{"state":"succeeded","tool":%q,"result":{%q:%s},"took_ms":%d}`, t.ID, key, value, took)
	return &answer{body, result.NextPage, result.RetryAfter}, nil
}

// asciiJSON escapes what a header cannot hold. The result is the same JSON value.
func asciiJSON(value []byte) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(string(value))) {
		if unit < 0x7f {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}
