package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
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
	var flags sourceFlags
	command := &cobra.Command{
		Use:   "init [SPEC]",
		Short: "Write toolc.yaml and a go:generate line",
		Long: "Init sets up the current directory for go generate. " +
			"With no SPEC it also writes a starter catalog for tools of your own.",
		Args: arguments(0, 1),
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) > 0 {
				return a.initSpec(command.Context(), &flags, args[0])
			}
			if !flags.inputs.isEmpty() || flags.spec.Document.AllowRefs != nil {
				return usagef("these flags go with a SPEC; name one, or leave them out")
			}
			return a.initOwnTools()
		},
	}
	flags.registerInputs(command.Flags())
	return command
}

// A starterFile is a file that init writes from a template.
type starterFile struct{ name, template string }

// starterData is what the templates are told.
type starterData struct {
	// Source and Out are for toolc.yaml.
	Source, Out string
	// Inputs has its lines for overlays and for reaching the source.
	Inputs []string
	// Prefixes lists what to trim from the names of types.
	Prefixes []string
	// Package is that of the Go file. Alone is set if the directory has no other.
	Package string
	Alone   bool
	// Command is how go generate runs toolc.
	Command string
}

func projectFiles() []starterFile {
	generate := starterFile{name: "generate.go", template: "generate.go.tmpl"}
	if _, err := os.Stat(generate.name); err == nil {
		generate.name = "toolc_generate.go"
	}
	return []starterFile{{name: config.FileName, template: "toolc.yaml.tmpl"}, generate}
}

func (a *app) initOwnTools() error {
	files := append([]starterFile{{name: starterCatalog, template: "catalog.yaml.tmpl"}}, projectFiles()...)
	if err := checkAbsent(files); err != nil {
		return err
	}
	return a.writeStarter(&config.Catalog{Source: starterCatalog}, nil, files)
}

func (a *app) initSpec(ctx context.Context, flags *sourceFlags, source string) error {
	files := projectFiles()
	if err := checkAbsent(files); err != nil {
		return err
	}
	if source == "-" {
		return usagef("go generate cannot read stdin; save the spec to a file")
	}
	spec, err := flags.of(source)
	if err != nil {
		return err
	}
	// A spec that cannot be read should fail now, before a config names it.
	result, err := a.compile(ctx, spec, nil)
	if err != nil {
		return err
	}
	return a.writeStarter(spec, prefixesToTrim(result.Catalog), files)
}

func checkAbsent(files []starterFile) error {
	for _, file := range files {
		// Lstat also finds a link that leads nowhere, through which writing would create some other file.
		if _, err := os.Lstat(file.name); !errors.Is(err, fs.ErrNotExist) {
			return usagef("%s is already here; edit it, or remove it to start again", file.name)
		}
	}
	return nil
}

func (a *app) writeStarter(spec *config.Catalog, prefixes []string, files []starterFile) error {
	data := starterData{Source: yamlPath(spec.Source), Out: "generated/" + folderFor(spec.Source)}
	data.Inputs = inputLines(spec)
	data.Prefixes = prefixes
	data.Package, data.Alone = packageHere()
	var installed bool
	data.Command, installed = invocation()
	for _, file := range files {
		var text bytes.Buffer
		starter := template.Must(template.New("").Parse(templates.Text(file.template)))
		if err := starter.Execute(&text, data); err != nil {
			return err
		}
		if err := os.WriteFile(file.name, text.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintln(a.stdout, "wrote", file.name)
	}
	for _, header := range headerNames(spec) {
		fmt.Fprintf(a.stdout, "the value of %s is not stored; set %s to it\n", header, variableFor(header))
	}
	if installed {
		fmt.Fprintln(a.stdout, "next: go generate ./... && go mod tidy")
	} else {
		fmt.Fprintln(a.stdout, "next: go get -tool "+commandPath+" && go generate ./...")
	}
	return nil
}

// inputLines returns the keys of toolc.yaml that stand for the flags of init.
func inputLines(spec *config.Catalog) []string {
	var lines []string
	addList := func(key string, paths []string) {
		if len(paths) > 0 {
			lines = append(lines, key+":")
		}
		for _, path := range paths {
			lines = append(lines, "  - "+yamlPath(path))
		}
	}
	addPath := func(key, path string) {
		if path != "" {
			lines = append(lines, key+": "+yamlPath(path))
		}
	}
	access := spec.Document.Access
	addList("overlays", spec.Overlays)
	addList("allowRefs", spec.Document.AllowRefs)
	addPath("cacert", access.TLS.CACert)
	addPath("cert", access.TLS.Cert)
	addPath("key", access.TLS.Key)
	if len(access.Headers) > 0 {
		lines = append(lines, "specHeaders:")
	}
	for _, header := range headerNames(spec) {
		lines = append(lines, fmt.Sprintf("  %q: %s", header, variableFor(header)))
	}
	return lines
}

// headerNames lists each of the headers for fetching a source once.
func headerNames(spec *config.Catalog) []string {
	var names []string
	for _, header := range spec.Document.Access.Headers {
		names = append(names, http.CanonicalHeaderKey(header.Name))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

var notInVariable = regexp.MustCompile(`\W`)

// variableFor names the environment variable for a header: SPEC_X_API_KEY for X-Api-Key.
func variableFor(header string) string {
	return "SPEC_" + strings.ToUpper(notInVariable.ReplaceAllString(header, "_"))
}

// folderFor names a generated directory after its source, unless that name only tells the format.
func folderFor(source string) string {
	folder := naming.Package(compile.Stem(source))
	if folder == "openapi" || folder == "swagger" {
		return "api"
	}
	return folder
}

// packageHere returns the package of this directory. If there is none yet, the
// new file is alone, and must stay out of builds so as not to decide it.
func packageHere() (name string, alone bool) {
	paths, _ := filepath.Glob("*.go")
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil {
			continue
		}
		hasConstraint := len(file.Comments) > 0 && strings.HasPrefix(file.Comments[0].List[0].Text, "//go:build")
		if !hasConstraint {
			return strings.TrimSuffix(file.Name.Name, "_test"), false
		}
	}
	return "main", true
}

// invocation returns how go generate can run toolc: as the module's tool, or else from PATH.
func invocation() (command string, installed bool) {
	if bytes.Contains(nearestGoMod(), []byte(commandPath)) {
		return "go tool toolc", true
	}
	if _, err := exec.LookPath("toolc"); err == nil {
		return "toolc", true
	}
	return "go tool toolc", false
}

// nearestGoMod returns the go.mod of the module that this directory is in, or nil.
func nearestGoMod() []byte {
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if text, err := os.ReadFile(filepath.Join(folder, "go.mod")); err == nil {
			return text
		}
	}
	return nil
}

// plainInYAML matches the paths that YAML reads as a string without quotes.
var plainInYAML = regexp.MustCompile(`^[A-Za-z./][\w./:-]*[./][\w-]+$`)

// yamlPath returns a source as toolc.yaml should have it: relative, and quoted if need be.
func yamlPath(source string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(source) {
		if relative, err := filepath.Rel(here, source); err == nil {
			source = relative
		}
	}
	source = filepath.ToSlash(source)
	if plainInYAML.MatchString(source) {
		return source
	}
	return strconv.Quote(source)
}
