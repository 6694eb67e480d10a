package postgres

import (
	"errors"
	"strconv"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/registry/quota"
	"github.com/toolc/toolc/internal/registry/replay"
)

func TestSweepDropsWhatIsOld(t *testing.T) {
	url := pgtest.URL(t)
	s := open(t, url)
	mustRun(t, s, write("ann", "old"), "a")
	mustSpend(t, s, quota.Charge{PerMinute: 1, Cost: 1})
	pgtest.Exec(t, url, "UPDATE toolc_replay SET touched_at = now() - interval '25 hours'")
	pgtest.Exec(t, url, "UPDATE toolc_quota SET counted_at = now() - interval '61 seconds'")
	mustRun(t, s, write("ann", "new"), "a")
	mustSpend(t, s, quota.Charge{Pool: quota.Targets, PerMinute: 1, Cost: 1})

	if err := s.sweep(t.Context(), defaultRetention); err != nil {
		t.Fatal(err)
	}
	if keys, allowances := count(t, s, "toolc_replay"), count(t, s, "toolc_quota"); keys != 1 || allowances != 1 {
		t.Errorf("%d keys and %d allowances are left, want one of each", keys, allowances)
	}
}

func TestSweepTakesRoomFromWhoHoldsTheMost(t *testing.T) {
	s := open(t, pgtest.URL(t))
	mustRun(t, s, write("modest", "0"), "0123456789")
	for i := range 6 {
		mustRun(t, s, write("greedy", strconv.Itoa(i)), "0123456789")
		stranger := write("stranger "+strconv.Itoa(i), "0")
		stranger.Anonymous = true
		mustRun(t, s, stranger, "0123456789")
	}
	if err := s.sweep(t.Context(), retention{age: time.Hour, keys: 4, answerBytes: 20}); err != nil {
		t.Fatal(err)
	}

	for _, kept := range [][2]string{{"modest", "0"}, {"greedy", "5"}} {
		if _, err := repeat(t.Context(), t, s, write(kept[0], kept[1])); err != nil {
			t.Errorf("%v: %v", kept, err)
		}
	}
	if _, err := repeat(t.Context(), t, s, write("greedy", "3")); !errors.Is(err, replay.ErrAnswerGone) {
		t.Errorf("an older key: got %v", err)
	}
	if got := count(t, s, "toolc_replay"); got != 8 {
		t.Errorf("%d keys are left, want 4 for each kind of caller", got)
	}
}
