package serve

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/registry/quota"
	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/registry/shared"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// A Store holds what the replicas of a registry must agree on. Get one from pgstore.Open.
type Store interface{ shared.Store }

// state is what a registry remembers between runs: in its own memory, or in a Store.
type state interface {
	// spend makes all of the charges, or none and says why.
	spend(ctx context.Context, charges []quota.Charge) *toolc.Error
	// once returns the earlier answer under the request's key, or else that of run.
	once(ctx context.Context, request shared.Request, run keyedRun) (outcome *answer, replayed bool, _ *toolc.Error)
}

// A keyedRun returns its answer, and whether that is the last word on its idempotency key.
type keyedRun func() (outcome *answer, spent bool)

func newState(config Config) state {
	if config.Store != nil {
		return storedState{shared: shared.StateOf(config.Store), logger: config.Logger}
	}
	limits := replay.Limits{Keys: 100_000, AnswerBytes: 64 << 20}
	return localState{
		ledger:    quota.NewLedger(),
		known:     replay.NewStore[*answer](limits),
		anonymous: replay.NewStore[*answer](limits),
	}
}

type localState struct {
	ledger *quota.Ledger
	// The keys of callers with and without a token are kept apart. Anyone can
	// pass for many anonymous callers, and could otherwise outnumber the known ones.
	known, anonymous *replay.Store[*answer]
}

func (l localState) spend(_ context.Context, charges []quota.Charge) *toolc.Error {
	return quotaRefusal(l.ledger.Spend(charges))
}

func (l localState) once(ctx context.Context, request shared.Request, run keyedRun) (*answer, bool, *toolc.Error) {
	keys := l.known
	if request.Anonymous {
		keys = l.anonymous
	}
	outcome, replayed, err := keys.Once(ctx, request.Request, run)
	if err != nil {
		return nil, false, keyRefusal(request, err)
	}
	return outcome, replayed, nil
}

type storedState struct {
	shared shared.State
	logger *slog.Logger
}

func (s storedState) spend(ctx context.Context, charges []quota.Charge) *toolc.Error {
	short, err := s.shared.Spend(ctx, charges)
	if err != nil {
		return s.unavailable(ctx, err)
	}
	return quotaRefusal(short)
}

func (s storedState) once(ctx context.Context, request shared.Request, run keyedRun) (*answer, bool, *toolc.Error) {
	var fresh *answer
	stored, replayed, err := s.shared.Once(ctx, request, func() (stored []byte, spent bool) {
		fresh, spent = run()
		return fresh.stored(), spent
	})
	switch {
	case errors.Is(err, shared.ErrUnavailable):
		return nil, false, s.unavailable(ctx, err)
	case err != nil:
		return nil, false, keyRefusal(request, err)
	case !replayed:
		return fresh, false, nil
	}
	earlier, err := parseStoredAnswer(stored)
	if err != nil {
		return nil, false, keyRefusal(request, replay.ErrAnswerGone)
	}
	return earlier, true, nil
}

// unavailable keeps the cause for the log, since it names the database's host and user.
func (s storedState) unavailable(ctx context.Context, cause error) *toolc.Error {
	if s.logger != nil {
		s.logger.ErrorContext(ctx, "run refused", "cause", cause)
	}
	return &toolc.Error{Code: problem.Unavailable, Detail: shared.UnavailableDetail, RetryAfter: time.Second}
}

func quotaRefusal(short *quota.Shortfall) *toolc.Error {
	if short == nil {
		return nil
	}
	return &toolc.Error{Code: problem.QuotaExceeded, Detail: short.Charge.Refusal, RetryAfter: short.Wait}
}

// keyRefusal returns the refusal for a key that gives no answer.
func keyRefusal(request shared.Request, err error) *toolc.Error {
	refused := refusal(problem.IdempotencyConflict, "%v", err)
	// In every other case the same request has run before.
	if !request.Repeatable && !errors.Is(err, replay.ErrOtherRequest) {
		refused.Detail += "; it may have had its effect, so look before you send it under a new key"
		refused.Effect = toolc.EffectPossible
	}
	return refused
}

// storedHead is the first line of a stored answer, and the body is the rest.
// Replicas of other versions read it, so add fields and change none.
type storedHead struct {
	Status      int               `json:"status"`
	ContentType string            `json:"contentType"`
	Notes       map[string][]byte `json:"notes,omitempty"`
	RetryAfter  time.Duration     `json:"retryAfter,omitempty"`
}

func (a *answer) stored() []byte {
	head := storedHead{Status: a.status, ContentType: a.contentType, Notes: a.notes, RetryAfter: a.retryAfter}
	// These types always encode.
	line, _ := json.Marshal(head)
	return bytes.Join([][]byte{line, a.body}, []byte("\n"))
}

func parseStoredAnswer(stored []byte) (*answer, error) {
	line, body, _ := bytes.Cut(stored, []byte("\n"))
	var head storedHead
	if err := json.Unmarshal(line, &head); err != nil {
		return nil, err
	}
	return &answer{
		status:      head.Status,
		contentType: head.ContentType,
		body:        body,
		notes:       head.Notes,
		retryAfter:  head.RetryAfter,
	}, nil
}
