// Package replay runs a request at most once for each idempotency key, and
// gives its answer again to whoever repeats the key.
package replay

import (
	"context"
	"crypto/sha256"
	"errors"
	"sync"
)

// The reasons why a key gives no answer.
var (
	ErrOtherRequest = errors.New("this key was used for another request; use a new key")
	ErrUnderWay     = errors.New("a run with this key is still under way")
	ErrAnswerGone   = errors.New("the run with this key has finished, but its answer was too large or too old to keep")
)

// Digest stands for a key or a request, so that its size is fixed however long the caller made it.
type Digest = [sha256.Size]byte

// Request is a request with its idempotency key.
type Request struct {
	// Caller is who sent it. No caller sees another's keys.
	Caller string
	Key    Digest
	// Content is what the request asks for. A key may not be used for two different ones.
	Content Digest
}

// Answer is what a store can keep.
type Answer interface {
	// Size returns the bytes that the answer holds on to.
	Size() int
}

// Limits bounds a store.
type Limits struct {
	Keys        int
	AnswerBytes int
}

// largestShare is the part of a store that one answer may take.
const largestShare = 8

// Store remembers keys and their answers. It is safe for concurrent use.
//
// Keys and answers are bounded apart, because a key is small and keeps a write
// from being repeated even when its answer has gone. Room is always taken from
// the caller who holds the most, so nobody can push out another's keys by sending many.
type Store[A Answer] struct {
	largestAnswer int

	mu sync.Mutex
	// running holds a channel for each run under way, which is closed at its end.
	running  map[ownedKey]chan struct{}
	finished *fairCache[ownedKey, *record]
	answers  *fairCache[*record, A]
}

type ownedKey struct {
	caller string
	key    Digest
}

// record is a run that has finished.
type record struct{ content Digest }

// NewStore returns an empty store.
func NewStore[A Answer](limits Limits) *Store[A] {
	return &Store[A]{
		largestAnswer: limits.AnswerBytes / largestShare,
		running:       map[ownedKey]chan struct{}{},
		finished:      newFairCache[ownedKey, *record](limits.Keys),
		answers:       newFairCache[*record, A](limits.AnswerBytes),
	}
}

// Once returns the earlier answer to the request, and waits for it if need be.
// If there is none it calls run, which also says whether the key is now spent.
// A key that is not spent stays free for another try.
func (s *Store[A]) Once(
	ctx context.Context, request Request, run func() (answer A, spent bool),
) (answer A, replayed bool, err error) {
	key := ownedKey{caller: request.Caller, key: request.Key}
	earlier, err := s.claim(ctx, key)
	if err != nil {
		return answer, false, err
	}
	if earlier != nil {
		answer, err = s.answerOf(earlier, request)
		return answer, err == nil, err
	}

	defer s.release(key)
	answer, spent := run()
	if spent {
		s.remember(key, request, answer)
	}
	return answer, false, nil
}

// claim returns the key's finished run. If there is none, the key is the caller's to run and release.
func (s *Store[A]) claim(ctx context.Context, key ownedKey) (*record, error) {
	for {
		earlier, underWay := s.tryClaim(key)
		if underWay == nil {
			return earlier, nil
		}
		select {
		case <-underWay:
		case <-ctx.Done():
			return nil, ErrUnderWay
		}
	}
}

func (s *Store[A]) tryClaim(key ownedKey) (earlier *record, underWay <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, ok := s.finished.get(key); ok {
		return earlier, nil
	}
	if underWay, ok := s.running[key]; ok {
		return nil, underWay
	}
	s.running[key] = make(chan struct{})
	return nil, nil
}

func (s *Store[A]) release(key ownedKey) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.running[key])
	delete(s.running, key)
}

func (s *Store[A]) answerOf(earlier *record, request Request) (answer A, err error) {
	if earlier.content != request.Content {
		return answer, ErrOtherRequest
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	answer, kept := s.answers.get(earlier)
	if !kept {
		return answer, ErrAnswerGone
	}
	return answer, nil
}

func (s *Store[A]) remember(key ownedKey, request Request, answer A) {
	// This is about what the caches spend on an entry.
	const overhead = 256
	s.mu.Lock()
	defer s.mu.Unlock()
	finished := &record{content: request.Content}
	s.finished.add(key.caller, key, finished, 1)
	if answer.Size() <= s.largestAnswer {
		s.answers.add(key.caller, finished, answer, overhead+answer.Size())
	}
}
