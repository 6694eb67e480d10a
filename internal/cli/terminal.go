package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"github.com/toolc/toolc/internal/compiler/diag"
)

// shownWarnings is how many warnings are printed without --verbose. A vendor's spec can have thousands.
const shownWarnings = 10

func (a *app) print(data []byte) error {
	_, err := a.stdout.Write(data)
	return err
}

// printNegative prints an answer that makes the command exit with 1.
func (a *app) printNegative(answer []byte) error {
	if err := a.print(answer); err != nil {
		return unwrapped("the answer could not be printed", err)
	}
	return errNegative
}

// unwrapped is for a failure after the work was done. It hides the type of
// its cause, since the exit code for trouble with a file says that nothing was sent.
func unwrapped(what string, cause error) error { return errors.New(what + ": " + cause.Error()) }

// report prints the first warnings, then every prominent one, and every operation that was left out.
func (a *app) report(diagnostics diag.List) {
	var ordinary, prominent diag.List
	for _, warning := range diagnostics.Of(diag.Warning) {
		if warning.Prominent {
			prominent = append(prominent, warning)
		} else {
			ordinary = append(ordinary, warning)
		}
	}
	for i, warning := range ordinary {
		if i == shownWarnings && !a.verbose {
			fmt.Fprintf(a.stderr, "and %d more warnings; --verbose shows them\n", len(ordinary)-i)
			break
		}
		fmt.Fprintln(a.stderr, warning.Error())
	}
	for _, warning := range prominent {
		fmt.Fprintln(a.stderr, warning.Error())
	}
	for _, leftOut := range diagnostics.Of(diag.LeftOut) {
		fmt.Fprintln(a.stderr, leftOut.Error())
	}
}

// progress shows what is going on, if it goes on for long and a person is watching. Call done at its end.
func (a *app) progress(activity string) (done func()) {
	return a.changingProgress(func() string { return activity })
}

// changingProgress is progress for an activity whose words change. They are asked for on another goroutine.
func (a *app) changingProgress(activity func() string) (done func()) {
	if !isTerminal(a.stderr) {
		return func() {}
	}
	stop := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { drawProgress(a.stderr, activity, stop) })
	return func() {
		close(stop)
		drawing.Wait()
	}
}

func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	if !isFile {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&fs.ModeCharDevice != 0
}

// drawProgress rewrites one line until it is told to stop, and then erases it.
func drawProgress(terminal io.Writer, activity func() string, stop <-chan struct{}) {
	const eraseLine = "\r\x1b[K"
	start := time.Now()
	ticker := time.NewTicker(300 * time.Millisecond)
	defer ticker.Stop()
	erase := ""
	for {
		select {
		case <-stop:
			fmt.Fprint(terminal, erase)
			return
		case <-ticker.C:
			fmt.Fprintf(terminal, "%s%s… %.0fs", erase, diag.Printable(activity()), time.Since(start).Seconds())
			erase = eraseLine
		}
	}
}

// readFile reads a file, or stdin for "-", up to just past a limit.
func (a *app) readFile(name string, limit int64) ([]byte, error) {
	if name == "-" {
		return io.ReadAll(io.LimitReader(a.stdin, limit+1))
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}
