package cli

import (
	"bytes"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/runtime/version"
	"github.com/toolc/toolc/templates"
)

const (
	commandPath    = version.Module + "/gen/toolc"
	starterCatalog = "tools.catalog.yaml"
)

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use: "init [SPEC]", Short: "Write toolc.yaml and a go:generate line", Args: arguments(0, 1),
		Long: "Init sets up the current directory for go generate. With no SPEC it also writes a starter catalog for tools of your own.",
		RunE: func(command *cobra.Command, args []string) error {
			source, files := starterCatalog, [][2]string{{starterCatalog, "catalog.yaml.tmpl"}}
			if len(args) > 0 {
				source, files = args[0], nil
			}
			files = append(files, [2]string{config.FileName, "toolc.yaml.tmpl"}, [2]string{generateFile(), "generate.go.tmpl"})
			for _, file := range files {
				if _, err := os.Stat(file[0]); !errors.Is(err, fs.ErrNotExist) {
					return usagef("%s is already here; edit it, or remove it to start again", file[0])
				}
			}
			if source == "-" {
				return usagef("go generate cannot read stdin; save the spec to a file")
			} else if len(args) > 0 {
				if _, err := a.compile(command.Context(), &config.Catalog{Source: source}, nil); err != nil {
					return err
				}
			}
			return a.writeStarter(source, files)
		},
	}
}

func (a *app) writeStarter(source string, files [][2]string) error {
	name, alone := packageHere()
	invocation, installed := invocation()
	folder := naming.Package(compile.Stem(source))
	if folder == "openapi" || folder == "swagger" {
		folder = "api"
	}
	data := map[string]any{"Source": yamlPath(source), "Out": "generated/" + folder, "Package": name, "Alone": alone, "Command": invocation}
	for _, file := range files {
		var text bytes.Buffer
		if err := template.Must(template.New("").Parse(templates.Text(file[1]))).Execute(&text, data); err != nil {
			return err
		}
		if err := os.WriteFile(file[0], text.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout, "wrote", file[0])
	}
	next := "go generate ./... && go mod tidy"
	if !installed {
		next = "go get -tool " + commandPath + " && go generate ./..."
	}
	fmt.Fprintln(a.stdout, "next:", next)
	return nil
}

func generateFile() string {
	if _, err := os.Stat("generate.go"); err == nil {
		return "toolc_generate.go"
	}
	return "generate.go"
}

// packageHere returns the package of this directory. If there is none yet, the
// new file is alone, and must stay out of builds so as not to decide it.
func packageHere() (name string, alone bool) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || len(file.Comments) > 0 && strings.HasPrefix(file.Comments[0].List[0].Text, "//go:build") {
			continue
		}
		return strings.TrimSuffix(file.Name.Name, "_test"), false
	}
	return "main", true
}

// invocation returns how go generate can run toolc: as the module's tool, or else from PATH.
func invocation() (command string, installed bool) {
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if mod, err := os.ReadFile(filepath.Join(folder, "go.mod")); err == nil {
			if bytes.Contains(mod, []byte(commandPath)) {
				return "go tool toolc", true
			}
			break
		}
	}
	if _, err := exec.LookPath("toolc"); err == nil {
		return "toolc", true
	}
	return "go tool toolc", false
}

var plainInYAML = regexp.MustCompile(`^[A-Za-z./][\w./:-]*[./][\w-]+$`)

// yamlPath returns a source as toolc.yaml should have it: relative, and quoted if need be.
func yamlPath(source string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(source) {
		if relative, err := filepath.Rel(here, source); err == nil {
			source = relative
		}
	}
	if source = filepath.ToSlash(source); plainInYAML.MatchString(source) {
		return source
	}
	return strconv.Quote(source)
}
