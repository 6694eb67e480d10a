package jobs

import (
	"sync"
	"time"

	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/job"
)

const (
	// freeReports is how many reports of an attempt are kept, however fast they come.
	freeReports = 20
	// Later ones are kept at intervals, which double with each reportsPerDoubling.
	// So an hour of constant reports leaves fewer than 500.
	firstInterval      = 100 * time.Millisecond
	reportsPerDoubling = 50
)

// A progressLog holds the progress that is still to be recorded. It is safe for concurrent use.
type progressLog struct {
	mu      sync.Mutex
	pending []job.Event
	last    execute.Progressed
	// kept counts the reports that have been recorded or will be, and takenAt is when the last were taken.
	kept    int
	takenAt time.Time
}

func (p *progressLog) observe(event execute.Event) {
	progress, ok := event.(execute.Progressed)
	p.mu.Lock()
	defer p.mu.Unlock()
	if !ok || progress == p.last {
		return
	}
	p.last = progress
	reported := newEvent(job.Progress)
	reported.Message = progress.Message
	if progress.Total > 0 {
		reported.Percent = &progress.Done
	}
	if p.kept >= freeReports && len(p.pending) > 0 {
		p.pending[len(p.pending)-1] = reported
		return
	}
	p.pending = append(p.pending, reported)
	p.kept++
}

// isDue reports whether there is progress, and it is time to record it.
func (p *progressLog) isDue() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	interval := firstInterval << (p.kept / reportsPerDoubling)
	return len(p.pending) > 0 && (p.kept <= freeReports || time.Since(p.takenAt) >= interval)
}

// takeDue is take, if that is due.
func (p *progressLog) takeDue() []job.Event {
	if !p.isDue() {
		return nil
	}
	return p.take()
}

// take returns the pending events, and forgets them.
func (p *progressLog) take() []job.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	taken := p.pending
	p.pending, p.takenAt = nil, time.Now()
	return taken
}
