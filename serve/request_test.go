package serve

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/problem"
)

func TestOnlyLargeBodiesWaitTheirTurnAndOnlyWhileTheClientDoes(t *testing.T) {
	reader := newRequestReader(Config{MaxConcurrent: 1, MaxRequestBytes: 1 << 20})
	reader.large <- struct{}{}
	gone, leave := context.WithCancel(t.Context())
	leave()
	for name, c := range map[string]struct {
		padding int
		refusal string
	}{
		"small": {},
		"large": {padding: contract.EnvelopeBytes, refusal: problem.Busy},
	} {
		t.Run(name, func(t *testing.T) {
			body := strings.NewReader(`{"input":{}}` + strings.Repeat(" ", c.padding))
			request := httptest.NewRequestWithContext(gone, http.MethodPost, "/", body)
			_, refused := reader.read(httptest.NewRecorder(), request, &model.Tool{})
			got := ""
			if refused != nil {
				got = refused.Code
			}
			if got != c.refusal {
				t.Errorf("got the refusal %q, want %q", got, c.refusal)
			}
		})
	}
}
