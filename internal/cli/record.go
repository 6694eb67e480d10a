package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"sync/atomic"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/testbench"
)

// recording passes use the middleware that appends calls to a file. If that
// could not be written, the command fails even though use may have succeeded.
func (a *app) recording(path string, use func(toolc.Middleware) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	log := &recordFile{file: file, stderr: a.stderr}
	err = use(testbench.Record(log))
	closeErr := file.Close()
	if err == nil && log.failed.Load() {
		return errNegative
	}
	return cmp.Or(err, closeErr)
}

// recordFile tells the operator of a failed write at once, since a server may run on for days.
type recordFile struct {
	file   io.Writer
	stderr io.Writer
	failed atomic.Bool
}

func (r *recordFile) Write(line []byte) (int, error) {
	n, err := r.file.Write(line)
	if err != nil && !r.failed.Swap(true) {
		fmt.Fprintf(r.stderr, "toolc: --record: %v; further calls are refused\n", err)
	}
	return n, err
}
