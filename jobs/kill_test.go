package jobs_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/jobs"
	"github.com/toolc/toolc/serve"
)

// TestMain turns the test's program into a server that can be killed, if it is given a directory for that.
func TestMain(m *testing.M) {
	if dir := os.Getenv("TOOLC_VICTIM_DIR"); dir != "" {
		log.Fatal(serveAsVictim(jobs.Config{Dir: dir, Database: os.Getenv("TOOLC_VICTIM_DATABASE"), Logger: quiet}))
	}
	m.Run()
}

// serveAsVictim prints its URL, and serves until it is killed or its input ends.
func serveAsVictim(config jobs.Config) error {
	ledger, err := os.OpenFile(filepath.Join(config.Dir, "ledger"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	// Each start of a job leaves a line in the ledger, which stands for a side effect.
	set, err := toolsOf(func(_ context.Context, in order, job *toolc.Job) (order, error) {
		fmt.Fprintln(ledger, job.ID)
		job.Progress(50, "")
		time.Sleep(rand.N(30 * time.Millisecond))
		result, err := job.Create("result", "text/plain")
		if err == nil {
			_, err = io.WriteString(result, in.Say)
		}
		return in, err
	})
	if err != nil {
		return err
	}
	engine, err := jobs.Open(context.Background(), set, config)
	if err != nil {
		return err
	}
	routes, err := serve.New(set, serve.Config{Jobs: engine})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	go func() { log.Fatal(http.Serve(listener, routes)) }()
	fmt.Printf("http://%s\n", listener.Addr())
	_, err = io.Copy(io.Discard, os.Stdin)
	return err
}

// A victim is a server in a process of its own.
type victim struct {
	url     atomic.Pointer[string]
	command *exec.Cmd
}

func (v *victim) start(t *testing.T, config jobs.Config) {
	v.command = exec.Command(os.Args[0])
	v.command.Env = append(os.Environ(), "TOOLC_VICTIM_DIR="+config.Dir, "TOOLC_VICTIM_DATABASE="+config.Database)
	v.command.Stderr = os.Stderr
	_, err := v.command.StdinPipe()
	must(t, err)
	out, err := v.command.StdoutPipe()
	must(t, err)
	must(t, v.command.Start())
	url, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	v.url.Store(new(strings.TrimSpace(url)))
}

func (v *victim) kill() {
	// Both fail only because the process is dead, as it should be.
	_ = v.command.Process.Kill()
	_ = v.command.Wait()
}

// trySubmit returns the id of the job with this number, or "" if the server has not accepted it.
func (v *victim) trySubmit(number int) string {
	body := fmt.Sprintf(`{"input": {"say": "%d"}, "idempotency_key": "number-%04d"}`, number, number)
	tool := []string{"read", "write"}[number%2]
	response, err := http.Post(*v.url.Load()+runPath(tool), "application/json", strings.NewReader(body))
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	var run struct{ Job struct{ ID string } }
	if json.NewDecoder(response.Body).Decode(&run) != nil {
		return ""
	}
	return run.Job.ID
}

func TestNoJobIsLostToKills(t *testing.T) {
	const jobsPerKill, submitters = 40, 8
	// The whole run takes too long for every go test, so it is left to make servers.
	total := 200
	if os.Getenv("TOOLC_TEST_POSTGRES") != "" {
		total = 1000
	}
	onEachDatabase(t, func(t *testing.T, config jobs.Config) {
		victims := []*victim{{}}
		if config.Database != "" {
			victims = append(victims, &victim{})
		}
		for _, v := range victims {
			v.start(t, config)
			defer v.kill()
		}

		ids := make([]string, total)
		var accepted atomic.Int32
		var submitting sync.WaitGroup
		for first := range submitters {
			submitting.Go(func() {
				for number := first; number < total; number += submitters {
					for ids[number] == "" && t.Context().Err() == nil {
						time.Sleep(5 * time.Millisecond)
						ids[number] = victims[rand.N(len(victims))].trySubmit(number)
					}
					accepted.Add(1)
				}
			})
		}
		kills := 0
		for ; kills < total/jobsPerKill; kills++ {
			eventually(t, "more are accepted", func() bool { return int(accepted.Load()) >= (kills+1)*jobsPerKill })
			v := victims[kills%len(victims)]
			v.kill()
			v.start(t, config)
		}
		submitting.Wait()
		t.Log(kills, "kills:", audit(client{t: t, url: *victims[0].url.Load()}, config.Dir, ids))
	})
}

// audit checks how each job has ended, and counts the jobs by that.
func audit(c client, dir string, ids []string) map[string]int {
	t := c.t
	ended := make([]reply, len(ids))
	for number, id := range ids {
		eventually(t, id+" ends", func() bool {
			ended[number] = c.get(id).wantStatus(http.StatusOK)
			return ended[number].text("finished_at") != "null"
		})
	}
	ledger, err := os.ReadFile(filepath.Join(dir, "ledger"))
	must(t, err)
	starts := map[string]int{}
	for id := range strings.FieldsSeq(string(ledger)) {
		starts[id]++
	}

	outcomes := map[string]int{}
	for number, job := range ended {
		if job.text("state") == "succeeded" {
			c.ask(http.MethodGet, job.text("result.files.0.url"), "").wantBody(fmt.Sprint(number))
		} else {
			job.want("error.code", "tools.job.interrupted", "retryable", "true")
		}
		if job.text("tool") == "write" && starts[job.id()] > 1 {
			t.Errorf("%s has had its side effect %d times", job.id(), starts[job.id()])
		}
		delete(starts, job.id())
		outcomes[job.text("tool")+" "+cmp.Or(job.text("error.code"), "succeeded")+" at attempt "+job.text("attempts")]++
	}
	if len(starts) > 0 {
		t.Errorf("these jobs ran, although their keys belong to others: %v", starts)
	}
	return outcomes
}
