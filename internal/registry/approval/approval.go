// Package approval signs the question that a person is asked before a write, and
// takes one answer to it. The server keeps nothing while it waits: the signed
// ticket goes to the client and comes back, perhaps to another replica.
package approval

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/replay"
	"github.com/toolc/toolc/internal/registry/shared"
)

// The reasons why a ticket is not taken.
var (
	ErrForeign  = errors.New("the approval is not for this caller and these arguments, or not from this server")
	ErrExpired  = errors.New("the approval has expired")
	ErrAnswered = errors.New("this question has been answered before")
)

// A Subject is what a ticket holds for.
type Subject struct {
	// Owner is who was asked.
	Owner string
	// Call holds whatever decides what the call does, such as the tool's name and its arguments.
	Call []string
}

// A Notary issues tickets and redeems them. It is safe for concurrent use.
type Notary struct {
	key      []byte
	lifetime time.Duration
	// shared remembers the tickets that have been redeemed. Where it is nil, local does.
	shared shared.State
	local  *replay.Store[nothing]
}

// nothing is all that is kept with a redeemed ticket.
type nothing struct{}

func (nothing) Size() int { return 0 }

// New returns a notary. Those with the same key take each other's tickets. state may be nil.
func New(key []byte, lifetime time.Duration, state shared.State) *Notary {
	local := replay.NewStore[nothing](replay.Limits{Keys: 100_000})
	return &Notary{key: slices.Clone(key), lifetime: lifetime, shared: state, local: local}
}

// A ticket is its expiry, a random number and their signature, in these sizes.
const (
	expiryBytes = 8
	headBytes   = expiryBytes + 16
	ticketBytes = headBytes + sha256.Size
)

// Issue returns a new ticket. It tells nothing of its subject.
func (n *Notary) Issue(subject Subject) string {
	head := make([]byte, headBytes)
	binary.BigEndian.PutUint64(head, uint64(time.Now().Add(n.lifetime).UnixMilli()))
	rand.Read(head[expiryBytes:])
	return base64.RawURLEncoding.EncodeToString(append(head, n.sign(head, subject)...))
}

func (n *Notary) sign(head []byte, subject Subject) []byte {
	mac := hmac.New(sha256.New, n.key)
	mac.Write(head)
	// As JSON, no part can run into the next.
	mac.Write(tree.NewStrings(append([]string{"toolc approval", subject.Owner}, subject.Call...)).JSON())
	return mac.Sum(nil)
}

// Redeem returns nil once for a ticket that was issued for this subject and has
// not expired. Besides the errors of this package, it may give [shared.ErrUnavailable].
func (n *Notary) Redeem(ctx context.Context, ticket string, subject Subject) error {
	raw, err := base64.RawURLEncoding.DecodeString(ticket)
	if err != nil || len(raw) != ticketBytes {
		return ErrForeign
	}
	head, signature := raw[:headBytes], raw[headBytes:]
	if !hmac.Equal(signature, n.sign(head, subject)) {
		return ErrForeign
	}
	if time.Now().UnixMilli() > int64(binary.BigEndian.Uint64(head)) {
		return ErrExpired
	}
	// The signature names the ticket, since its text has several spellings.
	return n.spend(ctx, replay.Request{Caller: "approvals of " + subject.Owner, Key: replay.Digest(signature)})
}

// spend takes a ticket as an idempotency key, under which only the first request runs.
func (n *Notary) spend(ctx context.Context, request replay.Request) error {
	isFirst := false
	var err error
	if n.shared != nil {
		_, _, err = n.shared.Once(ctx, shared.Request{Request: request}, func() ([]byte, bool) {
			isFirst = true
			return nil, true
		})
	} else {
		_, _, err = n.local.Once(ctx, request, func() (nothing, bool) {
			isFirst = true
			return nothing{}, true
		})
	}
	switch {
	case isFirst:
		return nil
	case errors.Is(err, shared.ErrUnavailable):
		return err
	}
	return ErrAnswered
}
