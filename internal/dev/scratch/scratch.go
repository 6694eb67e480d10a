// Package scratch makes a Go module outside the checkout that uses toolc as a
// dependency, for tests and benchmarks of generated code. It needs no network.
package scratch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/toolc/toolc/internal/runtime/version"
)

// Path is the module's import path.
const Path = "example.com/user"

// Module is the folder of such a module.
type Module string

// New makes a module in an empty folder. It must run inside toolc's module.
func New(ctx context.Context, folder string) (Module, error) {
	listed, err := exec.CommandContext(ctx, "go", "list", "-m", "-f", "{{.Dir}}", version.Module).Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	checkout := strings.TrimSpace(string(listed))
	goMod, err := os.ReadFile(filepath.Join(checkout, "go.mod"))
	if err != nil {
		return "", err
	}
	goSum, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	if err != nil {
		return "", err
	}
	m := Module(folder)
	return m, errors.Join(m.Write("go.mod", dependingOn(checkout, string(goMod))), m.Write("go.sum", string(goSum)))
}

// dependingOn makes a user's go.mod of toolc's own. It keeps the requirements, so that none has to be looked up.
func dependingOn(checkout, goMod string) string {
	renamed := strings.Replace(goMod, version.Module, Path, 1)
	return renamed + fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", version.Module, checkout)
}

// Join returns the path of a file in the module.
func (m Module) Join(name string) string { return filepath.Join(string(m), filepath.FromSlash(name)) }

// Write writes a file of the module.
func (m Module) Write(name, text string) error {
	if err := os.MkdirAll(filepath.Dir(m.Join(name)), 0o777); err != nil {
		return err
	}
	return os.WriteFile(m.Join(name), []byte(text), 0o666)
}

// Go returns the go command, to be run in the module.
func (m Module) Go(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", args...)
	command.Dir = string(m)
	command.Env = append(os.Environ(), "GOPROXY=off", "GOWORK=off")
	return command
}
