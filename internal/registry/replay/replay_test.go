package replay_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc/internal/registry/replay"
)

type text string

func (t text) Size() int { return len(t) }

func newStore() *replay.Store[text] {
	return replay.NewStore[text](replay.Limits{Keys: 100, AnswerBytes: 80_000})
}

func request(caller, key string) replay.Request {
	return replay.Request{Caller: caller, Key: sha256.Sum256([]byte(key))}
}

// outcome is what Once returns.
type outcome struct {
	answer   text
	replayed bool
	err      error
}

// once offers the store a run that spends its key.
func once(ctx context.Context, store *replay.Store[text], r replay.Request, answer text) outcome {
	var got outcome
	got.answer, got.replayed, got.err = store.Once(ctx, r, func() (text, bool) { return answer, true })
	return got
}

func (got outcome) want(t *testing.T, want outcome) {
	t.Helper()
	if got.answer != want.answer || got.replayed != want.replayed || !errors.Is(got.err, want.err) {
		t.Errorf("got %+.50v, want %+.50v", got, want)
	}
}

func TestASecondRequest(t *testing.T) {
	otherContent := request("ada", "key")
	otherContent.Content[0] = 1
	for name, c := range map[string]struct {
		second replay.Request
		want   outcome
	}{
		"that is the same":    {second: request("ada", "key"), want: outcome{answer: "first", replayed: true}},
		"with another key":    {second: request("ada", "other"), want: outcome{answer: "second"}},
		"from another caller": {second: request("bob", "key"), want: outcome{answer: "second"}},
		"for something else":  {second: otherContent, want: outcome{err: replay.ErrOtherRequest}},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStore()
			once(t.Context(), store, request("ada", "key"), "first").want(t, outcome{answer: "first"})
			once(t.Context(), store, c.second, "second").want(t, c.want)
		})
	}
}

func TestRequestsAtOnceTakeTurnsUntilOneSpendsTheKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := newStore()
		var runs, replays atomic.Int32
		spendsOnThirdRun := func() (text, bool) {
			nth := runs.Add(1)
			time.Sleep(time.Second)
			return text(fmt.Sprint(nth)), nth == 3
		}
		var requests sync.WaitGroup
		for range 10 {
			requests.Go(func() {
				answer, replayed, err := store.Once(t.Context(), request("ada", "key"), spendsOnThirdRun)
				if err == nil && replayed && answer == "3" {
					replays.Add(1)
				}
			})
		}
		requests.Wait()
		if runs.Load() != 3 || replays.Load() != 7 {
			t.Errorf("got %d runs and %d replays, want 3 and 7", runs.Load(), replays.Load())
		}
	})
}

func TestWaitingEndsWithTheContext(t *testing.T) {
	store := newStore()
	gone, leave := context.WithCancel(t.Context())
	leave()
	_, _, _ = store.Once(t.Context(), request("ada", "key"), func() (text, bool) {
		once(gone, store, request("ada", "key"), "second").want(t, outcome{err: replay.ErrUnderWay})
		return "first", true
	})
	once(gone, store, request("ada", "key"), "third").want(t, outcome{answer: "first", replayed: true})
}

func TestARunThatPanicsLeavesNobodyWaiting(t *testing.T) {
	store := newStore()
	func() {
		defer func() { _ = recover() }()
		_, _, _ = store.Once(t.Context(), request("ada", "key"), func() (text, bool) { panic("broken") })
	}()
	once(t.Context(), store, request("ada", "key"), "second").want(t, outcome{answer: "second"})
}

func TestAKeyOutlivesItsAnswer(t *testing.T) {
	for name, c := range map[string]struct{ size, runs int }{
		"too large to keep":        {size: 10_001, runs: 1},
		"pushed out by later ones": {size: 10_000, runs: 10},
	} {
		t.Run(name, func(t *testing.T) {
			store := newStore()
			for i := range c.runs {
				once(t.Context(), store, request("ada", fmt.Sprint(i)), text(strings.Repeat("x", c.size)))
			}
			once(t.Context(), store, request("ada", "0"), "again").want(t, outcome{err: replay.ErrAnswerGone})
		})
	}
}

func TestAFloodPushesOutOnlyItsSendersKeys(t *testing.T) {
	store := newStore()
	once(t.Context(), store, request("ada", "key"), "paid")
	for i := range 1000 {
		once(t.Context(), store, request("bob", fmt.Sprint(i)), text(strings.Repeat("x", 5000)))
	}
	once(t.Context(), store, request("ada", "key"), "paid twice").want(t, outcome{answer: "paid", replayed: true})
	once(t.Context(), store, request("bob", "0"), "again").want(t, outcome{answer: "again"})
}
