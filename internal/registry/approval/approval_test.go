package approval_test

import (
	"encoding/base64"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc/internal/registry/approval"
)

var subject = approval.Subject{Owner: "ann", Call: []string{"pay", `{"amount":1}`}}

func newNotary(key string) *approval.Notary { return approval.New([]byte(key), time.Minute, nil) }

func TestATicketHoldsOnlyForItsSubjectAndKey(t *testing.T) {
	for name, test := range map[string]struct {
		key     string
		subject approval.Subject
		want    error
	}{
		"another replica": {"k", subject, nil},
		"another key":     {"other", subject, approval.ErrForeign},
		"another caller":  {"k", approval.Subject{Owner: "bob", Call: subject.Call}, approval.ErrForeign},
		"other arguments": {
			"k", approval.Subject{Owner: "ann", Call: []string{"pay", `{"amount":9}`}}, approval.ErrForeign,
		},
		"parts that join": {
			"k", approval.Subject{Owner: "an", Call: []string{"npay", `{"amount":1}`}}, approval.ErrForeign,
		},
	} {
		t.Run(name, func(t *testing.T) {
			err := newNotary(test.key).Redeem(t.Context(), newNotary("k").Issue(subject), test.subject)
			if !errors.Is(err, test.want) {
				t.Errorf("got %v, want %v", err, test.want)
			}
		})
	}
}

func TestNoBitOfATicketCanBeChanged(t *testing.T) {
	notary := newNotary("k")
	raw, _ := base64.RawURLEncoding.DecodeString(notary.Issue(subject))
	for bit := range 8 * len(raw) {
		raw[bit/8] ^= 1 << (bit % 8)
		err := notary.Redeem(t.Context(), base64.RawURLEncoding.EncodeToString(raw), subject)
		if !errors.Is(err, approval.ErrForeign) {
			t.Errorf("with bit %d changed: %v", bit, err)
		}
		raw[bit/8] ^= 1 << (bit % 8)
	}
}

func TestATicketExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		notary := newNotary("k")
		ticket := notary.Issue(subject)
		time.Sleep(time.Minute + time.Second)
		if err := notary.Redeem(t.Context(), ticket, subject); !errors.Is(err, approval.ErrExpired) {
			t.Errorf("got %v", err)
		}
	})
}

func TestATicketIsRedeemedOnce(t *testing.T) {
	notary := newNotary("k")
	ticket := notary.Issue(subject)
	var taken atomic.Int32
	var group sync.WaitGroup
	// The decoder of base64 skips line breaks.
	for _, spelling := range []string{ticket, ticket, ticket + "\n", "\r\n" + ticket} {
		group.Go(func() {
			switch err := notary.Redeem(t.Context(), spelling, subject); {
			case err == nil:
				taken.Add(1)
			case !errors.Is(err, approval.ErrAnswered):
				t.Error(err)
			}
		})
	}
	group.Wait()
	if taken.Load() != 1 {
		t.Errorf("it was taken %d times", taken.Load())
	}
}

func FuzzRedeem(f *testing.F) {
	f.Add("")
	f.Add(newNotary("other").Issue(subject))
	notary := newNotary("k")
	f.Fuzz(func(t *testing.T, ticket string) {
		if err := notary.Redeem(t.Context(), ticket, subject); !errors.Is(err, approval.ErrForeign) {
			t.Errorf("got %v", err)
		}
	})
}
