package serve_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func TestALiveRunSendsEachEventBeforeTheNextHasCome(t *testing.T) {
	firstIsRead := make(chan struct{})
	handler := proxying(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "event: result\ndata: 1\n\n")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-firstIsRead:
			fmt.Fprint(w, "data: this passes the limit\n\n")
		case <-r.Context().Done():
		}
	}, toolc.WithLimits(toolc.Limits{ResponseBytes: 30}))

	url := testkit.Server(t, handler.ServeHTTP) + toolsPath + "/read/run"
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url, nil)
	request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {"Bearer t"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body := bufio.NewReader(response.Body)
	first, _ := body.ReadString('}')
	close(firstIsRead)
	rest, _ := io.ReadAll(body)

	if want := "event: event\n" + `data: {"event":"result","id":"","data":1}`; first != want {
		t.Errorf("got %q, want %q", first, want)
	}
	const end = `^\n\nevent: notes\ndata: \{"Toolc-Warnings":.*\n\nevent: result\ndata: \{"state":"succeeded".*\n\n$`
	if !regexp.MustCompile(end).Match(rest) {
		t.Errorf("then came %q", rest)
	}
}

func TestARunWithoutEventsIsAnsweredAsUsual(t *testing.T) {
	handler := proxying(t, answers(http.StatusOK))
	for input, status := range map[string]int{`{}`: http.StatusOK, `{"nonsense":1}`: http.StatusUnprocessableEntity} {
		t.Run(input, func(t *testing.T) {
			got := run(handler, "read", `{"input":`+input+`}`, as("Bearer t"), header("Accept", "text/event-stream"))
			got.wantStatus(t, status)
			if media := got.Header().Get("Content-Type"); !strings.HasSuffix(media, "json") {
				t.Errorf("got %s", media)
			}
		})
	}
}
