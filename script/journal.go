package script

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/sandbox"
	"github.com/toolc/toolc/internal/text/phrase"
)

// These bounds keep the account of a script within what a model is shown.
const (
	mostLogBytes     = 16 << 10
	mostWarnings     = 10
	longestArguments = 100
	longestName      = 100
)

// A journal keeps what a script's caller is told besides the result. It is safe for concurrent use.
type journal struct {
	// call is that of run_code, which has the effect of each write.
	call execute.Call

	lock sync.Mutex
	logs strings.Builder
	// unlogged counts the lines that there was no room for.
	unlogged int
	warnings []string
	// files has a note for each call that has made any.
	files []string
	// unawaited is the warning about a call that was open at the script's end, or "".
	unawaited string
	// failures holds the calls that failed, by their ids.
	failures map[int]failedCall
	// writes has a line for each write that has, or may have, changed something. unsure has those that failed.
	writes, unsure []string
	effect         toolc.Effect
}

type failedCall struct {
	tool string
	err  *toolc.Error
}

func (j *journal) log(line string) {
	j.lock.Lock()
	defer j.lock.Unlock()
	room := mostLogBytes - j.logs.Len()
	if room <= 0 {
		j.unlogged++
		return
	}
	j.logs.WriteString("\n" + phrase.Clip(line, max(room, longestArguments)))
}

// endedBefore warns of a call that the script did not await. The engine does not tell of a promise that was
// rejected unseen, so an error in the code that follows such a call is lost.
func (j *journal) endedBefore(call sandbox.Message) {
	j.lock.Lock()
	defer j.lock.Unlock()
	const format = "The call at line %d was still open when the script ended. It was made, but any code " +
		"that waited for it may have failed unseen; await every promise."
	j.unawaited = fmt.Sprintf(format, call.Line)
}

// answered keeps what a result says besides its value, which is all that the script sees.
func (j *journal) answered(call sandbox.Message, result *toolc.Result) {
	for _, warning := range result.Warnings {
		j.warn(call, warning)
	}
	if result.NextPage != nil {
		j.warn(call, "An answer had a next page; tools."+call.Tool+".all gives every record.")
	}
	if len(result.Files) > 0 {
		j.madeFiles(call, result.Files)
	}
}

func (j *journal) warn(call sandbox.Message, warning string) {
	j.lock.Lock()
	defer j.lock.Unlock()
	warning = call.Tool + ": " + warning
	if len(j.warnings) < mostWarnings && !slices.Contains(j.warnings, warning) {
		j.warnings = append(j.warnings, warning)
	}
}

// madeFiles keeps where a job's files are, in the words that a call outside a script would get.
func (j *journal) madeFiles(call sandbox.Message, files []toolc.ResultFile) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.files = append(j.files, call.Tool+": "+(&toolc.Result{Files: files}).Notes())
}

func (j *journal) failed(call sandbox.Message, err *toolc.Error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.failures == nil {
		j.failures = map[int]failedCall{}
	}
	j.failures[call.ID] = failedCall{tool: phrase.Clip(call.Tool, longestName), err: err}
}

// failureOf returns the tool and the error of a call that failed, or a nil error.
func (j *journal) failureOf(id int) (tool string, err *toolc.Error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	return j.failures[id].tool, j.failures[id].err
}

// wrote records a call of a tool with side effects. It shows the script's own arguments, which have no bound ones.
func (j *journal) wrote(call sandbox.Message, err *toolc.Error) {
	j.lock.Lock()
	defer j.lock.Unlock()
	entry := entryOf(call) + " " + phrase.Clip(call.Text, longestArguments)
	had := toolc.EffectDone
	if err != nil {
		had = err.Effect
		entry += fmt.Sprintf(" failed with %s, effect %v", err.Code, had)
		j.unsure = append(j.unsure, entry)
	}
	if had != toolc.EffectNone {
		j.writes = append(j.writes, entry)
	}
	j.effect = max(j.effect, had)
	j.call.Report(execute.Affected{Level: effect.Level(had)})
}

// unsent records a write whose arguments the script's side could not even send. The message has the reason.
func (j *journal) unsent(refusal sandbox.Message) {
	j.lock.Lock()
	defer j.lock.Unlock()
	j.unsure = append(j.unsure, entryOf(refusal)+" was not sent: "+phrase.Clip(refusal.Text, longestArguments))
}

func entryOf(call sandbox.Message) string {
	return fmt.Sprintf("\nline %d: %s", call.Line, phrase.Clip(call.Tool, longestName))
}

// notes returns what goes with a result. A script may have caught the error of a write, or never awaited it.
func (j *journal) notes() []string {
	j.lock.Lock()
	defer j.lock.Unlock()
	notes := slices.Concat(j.warnings, j.files)
	if j.unawaited != "" {
		notes = append(notes, j.unawaited)
	}
	if len(j.unsure) > 0 {
		notes = append(notes, "Writes that failed:"+strings.Join(j.unsure, ""))
	}
	if logged := j.logged(); logged != "" {
		notes = append(notes, logged)
	}
	return notes
}

// complete adds to a script's error what it had done and logged by then.
func (j *journal) complete(failure *toolc.Error) *toolc.Error {
	j.lock.Lock()
	defer j.lock.Unlock()
	failure.Effect = j.effect
	if len(j.writes) == 0 {
		failure.Detail += "\nNo write was made."
	} else {
		failure.Detail += "\nWrites already made, which running it again would repeat:" + strings.Join(j.writes, "")
	}
	if logged := j.logged(); logged != "" {
		failure.Detail += "\n" + logged
	}
	return failure
}

func (j *journal) logged() string {
	switch {
	case j.logs.Len() == 0:
		return ""
	case j.unlogged > 0:
		return "Logged:" + j.logs.String() + "\n… and " + phrase.Count(j.unlogged, "more line")
	default:
		return "Logged:" + j.logs.String()
	}
}
