package jobs

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/job"
)

func TestProgressLog(t *testing.T) {
	t.Run("keeps a few quick reports, but none twice", func(t *testing.T) {
		var log progressLog
		for _, done := range []float64{10, 50, 50, 90} {
			log.observe(execute.Progressed{Done: done, Total: 100})
		}
		if events := log.takeDue(); len(events) != 3 || *events[2].Percent != 90 {
			t.Errorf("got %v", events)
		}
	})
	t.Run("stays short through an hour of reports, and keeps the last", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			const reports = 36_000
			var log progressLog
			var events []job.Event
			for i := 1; i <= reports; i++ {
				log.observe(execute.Progressed{Done: 100 * float64(i) / reports, Total: 100})
				time.Sleep(time.Hour / reports)
				events = append(events, log.takeDue()...)
			}
			events = append(events, log.take()...)
			if last := *events[len(events)-1].Percent; len(events) >= 500 || len(events) < 100 || last != 100 {
				t.Errorf("got %d events, the last at %v", len(events), last)
			}
		})
	})
}
