//go:build ((darwin || freebsd || windows) && (amd64 || arm64)) || (linux && !(mips || mipsle || mips64 || mips64le || ppc64))

package sandbox

import (
	_ "embed"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"modernc.org/quickjs"
)

const hasEngine = true

//go:embed prelude.js
var prelude string

func init() {
	if len(os.Args) != 1 || os.Args[0] != childName {
		return
	}
	// A terminal and systemd signal every process of a server, which may want its scripts to finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The engine recurses on Go's stack, which its own limit on memory does not count.
	debug.SetMaxStack(256 << 20)
	fmt.Print(greeting)
	if err := runChild(gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)); err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// An engine is the child's side of one script.
type engine struct {
	vm       *quickjs.VM
	script   Script
	deadline time.Time
	parent   *gob.Encoder
	// open counts the calls that have not been answered, and ended is set once the last message has gone.
	open  int
	ended bool
}

func runChild(in *gob.Decoder, out *gob.Encoder) error {
	e := &engine{parent: out}
	if err := in.Decode(&e.script); err != nil {
		return err
	}
	e.deadline = time.Now().Add(e.script.Time)
	// A parent that was itself killed cannot kill its child.
	time.AfterFunc(e.script.Time+5*time.Second, func() { os.Exit(1) })
	answers := make(chan Message, MostOpenCalls)
	go readAnswers(in, answers)

	if err := e.prepare(); err != nil {
		return err
	}
	e.step("start", e.script.Code)
	for !e.ended && e.open > 0 {
		answer := <-answers
		if answer.Kind != Records {
			e.open--
		}
		e.step(string(answer.Kind), answer.Text, answer.ID, mayHoldLargeInteger(answer.Text))
	}
	if !e.ended {
		// Only the engine knows that no job is left which could make another call.
		e.step("idle")
	}
	if !e.ended && e.isFull() {
		return e.send(Message{Kind: OutOfMemory})
	}
	return e.send(Message{Kind: Threw, Text: "it waits for a promise that nothing will settle"})
}

// isFull tells a script that waits for ever from one whose error the engine had no room to pass on.
func (e *engine) isFull() bool {
	_, err := e.vm.Eval(`"x".repeat(1 << 16).length`, quickjs.EvalGlobal)
	return err != nil
}

// readAnswers ends the process when the parent has gone, whatever the script is doing.
func readAnswers(in *gob.Decoder, answers chan<- Message) {
	for {
		var answer Message
		if err := in.Decode(&answer); err != nil {
			os.Exit(1)
		}
		answers <- answer
	}
}

func (e *engine) prepare() (err error) {
	e.vm, err = quickjs.NewVM()
	if err != nil {
		return err
	}
	e.vm.SetMemoryLimit(uintptr(e.script.MemoryBytes))
	err = errors.Join(e.vm.RegisterHostFunc("send", e.hear), e.vm.RegisterHostFunc("makeRoom", e.makeRoom))
	if err != nil {
		return err
	}
	_, err = e.vm.Eval(fmt.Sprintf("(%s)(%d)", prelude, MostOpenCalls), quickjs.EvalGlobal)
	return err
}

// step passes an event to the prelude, and runs the script until it waits again.
func (e *engine) step(event ...any) {
	_ = e.vm.SetEvalTimeout(max(time.Until(e.deadline), time.Millisecond))
	_, err := e.vm.Call("__step", event...)
	if err != nil {
		e.fail(err)
		return
	}
	for !e.ended {
		// The engine gives up on a long run of jobs, which is no fault of a script that still has time.
		count, err := e.vm.ExecutePendingJobs()
		if err == nil {
			return
		}
		if _, isThrown := errors.AsType[*quickjs.Error](err); isThrown || count == 0 {
			e.fail(err)
		}
	}
}

// fail reports what has escaped the prelude, which only the engine's own limits can.
func (e *engine) fail(err error) {
	// The script's promise may have taken the error, and then knows its line.
	_ = e.vm.SetEvalTimeout(50 * time.Millisecond)
	_, _ = e.vm.ExecutePendingJobs()
	m := Message{Kind: Threw, Text: err.Error()}
	switch {
	case !time.Now().Before(e.deadline):
		m.Kind = Interrupted
	case m.Text == "null" || strings.Contains(m.Text, "out of memory") || strings.Contains(m.Text, "OOM"):
		m.Kind = OutOfMemory
	}
	_ = e.send(m)
}

// hear is the prelude's send(kind, text, line, id, tool).
func (e *engine) hear(args []any) (any, error) {
	var m Message
	kind, _ := args[0].(string)
	m.Kind = Kind(kind)
	m.Text, _ = args[1].(string)
	m.Line, _ = args[2].(int)
	m.ID, _ = args[3].(int)
	m.Tool, _ = args[4].(string)
	// With all its calls open, a script then makes its parent hold no more than its own memory.
	size, most := len(m.Text)+len(m.Tool), e.script.MemoryBytes/MostOpenCalls
	if size > most {
		return nil, fmt.Errorf("a value of %d bytes is more than the %d that may leave a script", size, most)
	}
	if m.Kind == Call || m.Kind == CallAll {
		e.open++
	}
	return nil, e.send(m)
}

func (e *engine) send(m Message) error {
	if e.ended {
		return nil
	}
	e.ended = m.Kind.isLast()
	return e.parent.Encode(m)
}

// makeRoom lets the prelude word the failure of a script that has filled its memory.
func (e *engine) makeRoom([]any) (any, error) {
	e.vm.SetMemoryLimit(uintptr(e.script.MemoryBytes + 1<<20))
	return nil, nil //nolint:nilnil // This is JavaScript's null.
}

// mayHoldLargeInteger spares most answers the slower parsing that keeps every digit. 2^53 has sixteen.
func mayHoldLargeInteger(text string) bool {
	digits := 0
	for i := range len(text) {
		digits++
		if text[i] < '0' || text[i] > '9' {
			digits = 0
		}
		if digits == 16 {
			return true
		}
	}
	return false
}
