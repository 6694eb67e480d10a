// Package sandbox runs one script in QuickJS, in a child process. The engine's
// built-ins ignore its interrupt, so only a process that can be killed is a hard limit.
//
// The child is the running program itself: this package's init function takes
// it over before main starts. It gets no environment, and the script gets no
// way out but the messages that it exchanges with the parent.
package sandbox

import (
	"bufio"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

const (
	// MostOpenCalls is how many calls a script has waiting for an answer. It holds back any others itself.
	MostOpenCalls = 8

	// childName is the child's first argument, which no user gives by chance. It is also what ps shows.
	childName = "toolc-script-engine"
	// greeting ends whatever the init functions of other packages have printed in the child.
	greeting = childName + " is ready\n"
)

// A Script is what the child runs.
type Script struct {
	// Code is the body of an async function.
	Code string
	// Time is when the engine interrupts the script, if it can.
	Time        time.Duration
	MemoryBytes int
}

// Kind says what a message is. The script's side, in prelude.js, has the same words.
type Kind string

// The messages of a script.
const (
	// Call and CallAll ask for Tool to be called with the arguments in Text.
	Call    Kind = "call"
	CallAll Kind = "all"
	Logged  Kind = "log"
	// Unawaited says that the script has reached its end while the call at Line is still open.
	Unawaited Kind = "unawaited"
	// Unsent says that a call to Tool was refused on the script's side, for the reason in Text.
	Unsent Kind = "unsent"
	// Returned has the result in Text, which is empty for undefined.
	Returned Kind = "return"
	// Threw has what was thrown in Text. ID is that of the call whose error it is, or zero.
	Threw       Kind = "throw"
	OutOfMemory Kind = "memory"
	Interrupted Kind = "interrupt"
)

// isLast reports whether a script sends nothing after a message of this kind.
func (k Kind) isLast() bool {
	return k == Returned || k == Threw || k == OutOfMemory || k == Interrupted
}

// The answers to a call, which has one Value or one Failure.
const (
	// Records has an array of some of the records for CallAll. The Value then has the last of them.
	Records Kind = "records"
	Value   Kind = "value"
	Failure Kind = "failure"
)

// A Message passes between a script and its parent.
type Message struct {
	Kind Kind
	// ID numbers the calls from 1.
	ID   int
	Tool string
	// Line is the place in the script, or zero if that is not known.
	Line int
	// Text is JSON, unless it was logged or thrown.
	Text string
}

// A Process is a script that is running.
type Process struct {
	command *exec.Cmd
	output  *bufio.Reader
	decoder *gob.Decoder

	sending sync.Mutex
	encoder *gob.Encoder
}

// Start runs a script. The end of the context kills it. The caller must call [Process.Stop].
func Start(ctx context.Context, script Script) (*Process, error) {
	if !hasEngine {
		return nil, fmt.Errorf("QuickJS does not run on %s/%s", runtime.GOOS, runtime.GOARCH)
	}
	program, err := ownProgram()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, program)
	command.Args = []string{childName}
	command.Env = []string{"GOMAXPROCS=2"}
	input, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	p := &Process{command: command, output: bufio.NewReader(output), encoder: gob.NewEncoder(input)}
	p.decoder = gob.NewDecoder(p.output)
	if err := p.begin(script); err != nil {
		return nil, fmt.Errorf("the child process did not get as far as the engine: %w", errors.Join(err, p.Stop()))
	}
	return p, nil
}

func ownProgram() (string, error) {
	// On Linux this link holds even after an upgrade has replaced the file.
	const link = "/proc/self/exe"
	if _, err := os.Stat(link); err == nil && runtime.GOOS == "linux" {
		return link, nil
	}
	return os.Executable()
}

func (p *Process) begin(script Script) error {
	for {
		line, err := p.output.ReadString('\n')
		if err != nil {
			return err
		}
		if strings.HasSuffix(line, greeting) {
			return p.encoder.Encode(script)
		}
	}
}

// Receive returns the script's next message. It fails once the process has ended.
func (p *Process) Receive() (Message, error) {
	var m Message
	err := p.decoder.Decode(&m)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = io.EOF
	}
	return m, err
}

// Send answers a call, and may be called concurrently. If the process has ended, Receive is what tells of it.
func (p *Process) Send(m Message) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = p.encoder.Encode(m)
}

// Stop kills the process if it still runs, and returns how it ended.
func (p *Process) Stop() error {
	_ = p.command.Process.Kill()
	return p.command.Wait()
}
