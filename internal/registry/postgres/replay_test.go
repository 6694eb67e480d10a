package postgres

import (
	"context"
	"crypto/sha256"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/registry/shared"
)

func write(caller, key string) shared.Request {
	return shared.Request{Request: replay.Request{Caller: caller, Key: sha256.Sum256([]byte(key))}}
}

// mustRun fails unless the request is run, and spends its key on the answer.
func mustRun(t *testing.T, s *State, request shared.Request, answer string) {
	t.Helper()
	got, replayed, err := s.Once(t.Context(), request, func() ([]byte, bool) { return []byte(answer), true })
	if err != nil || replayed || string(got) != answer {
		t.Fatalf("got %.40q, replayed %t, %v; want a run", got, replayed, err)
	}
}

// repeat sends a request that must not be run.
func repeat(ctx context.Context, t *testing.T, s *State, request shared.Request) (string, error) {
	t.Helper()
	answer, _, err := s.Once(ctx, request, func() ([]byte, bool) {
		t.Error("the request ran again")
		return nil, true
	})
	return string(answer), err
}

// abandon takes a request's key as a replica would that then died.
func abandon(t *testing.T, s *State, url string, request shared.Request) {
	t.Helper()
	c := &claim{Request: request, caller: sha256.Sum256([]byte(request.Caller)), holder: "dead"}
	if taken, _, err := s.try(t.Context(), c); !taken {
		t.Fatal(err)
	}
	pgtest.Exec(t, url, "UPDATE toolc_replay SET touched_at = now() - interval '1 minute' WHERE holder = 'dead'")
}

func TestOnce(t *testing.T) {
	url := pgtest.URL(t)
	one, two := open(t, url), open(t, url)

	t.Run("another replica gives the answer, to that caller and request alone", func(t *testing.T) {
		request := write("ann", "first")
		mustRun(t, one, request, "paid")
		if answer, err := repeat(t.Context(), t, two, request); answer != "paid" {
			t.Errorf("got %q, %v", answer, err)
		}
		request.Content[0]++
		if _, err := repeat(t.Context(), t, two, request); !errors.Is(err, replay.ErrOtherRequest) {
			t.Errorf("got %v", err)
		}
		mustRun(t, two, write("bob\x00\xff", "first"), "paid too")
	})
	t.Run("a key that is not spent stays free", func(t *testing.T) {
		request := write("ann", "refused")
		if _, _, err := one.Once(t.Context(), request, func() ([]byte, bool) { return nil, false }); err != nil {
			t.Fatal(err)
		}
		mustRun(t, two, request, "paid")
	})
	t.Run("an answer that is too large still spends its key", func(t *testing.T) {
		request := write("ann", "large")
		mustRun(t, one, request, strings.Repeat("x", largestAnswer+1))
		if _, err := repeat(t.Context(), t, two, request); !errors.Is(err, replay.ErrAnswerGone) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a write whose replica died is not made again", func(t *testing.T) {
		request := write("ann", "cut write")
		abandon(t, one, url, request)
		if _, err := repeat(t.Context(), t, two, request); !errors.Is(err, shared.ErrAbandoned) {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a read whose replica died is made again", func(t *testing.T) {
		request := write("ann", "cut read")
		request.Repeatable = true
		abandon(t, one, url, request)
		mustRun(t, two, request, "read")
	})
}

func TestALongRunKeepsItsKey(t *testing.T) {
	url := pgtest.URL(t)
	one, two := open(t, url), open(t, url)
	one.lease = 20 * time.Millisecond
	request := write("ann", "long")
	_, _, err := one.Once(t.Context(), request, func() ([]byte, bool) {
		pgtest.Exec(t, url, "UPDATE toolc_replay SET touched_at = now() - interval '1 hour'")
		for count(t, two, "toolc_replay WHERE touched_at > now() - interval '1 minute'") == 0 {
			time.Sleep(5 * time.Millisecond)
		}
		impatient, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := repeat(impatient, t, two, request); !errors.Is(err, replay.ErrUnderWay) {
			t.Errorf("got %v", err)
		}
		return []byte("paid"), true
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnAnswerOutlivesALostDatabase(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	request := write("ann", "k")
	var restore func()
	answer, _, err := s.Once(t.Context(), request, func() ([]byte, bool) {
		restore = pgtest.Lose(t, url)
		for range mostOverdue + 10 {
			_, _ = repeat(t.Context(), t, s, write("bob", "refused meanwhile"))
		}
		return []byte("paid"), true
	})
	if string(answer) != "paid" {
		t.Errorf("the caller got %q, %v", answer, err)
	}
	if _, err := repeat(t.Context(), t, s, request); !errors.Is(err, shared.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	restore()
	if answer, err := repeat(t.Context(), t, open(t, url), request); answer != "paid" {
		t.Errorf("another replica got %q, %v", answer, err)
	}
}
