package toolc_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/runtime/version"
)

// goList returns the lines that go list prints.
func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// linkedBy returns the packages outside the standard library that the patterns link, themselves included.
// Those of this module are given from its root, as "internal/json/tree", and the root package as ".".
func linkedBy(t *testing.T, patterns ...string) []string {
	t.Helper()
	args := append([]string{"-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, patterns...)
	paths := goList(t, args...)
	for i, path := range paths {
		paths[i] = fromRoot(path)
	}
	return paths
}

func fromRoot(path string) string {
	if path == version.Module {
		return "."
	}
	return strings.TrimPrefix(path, version.Module+"/")
}

func isUnder(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return path == folder || strings.HasPrefix(path, folder+"/")
	})
}

// runtimePackages are what a program with generated bindings may link.
var runtimePackages = []string{
	".", "./bind", "./egress", "./generated/...", "./fixtures", "./testbench", "./serve", "./internal/runtime/...",
}

func TestFoldersAreTheArchitecture(t *testing.T) {
	const (
		compiler = "internal/compiler"
		runtime  = "internal/runtime"
		registry = "internal/registry"
		catalog  = "internal/catalog"
	)
	tests := []struct {
		name      string
		importers []string
		forbidden []string
	}{
		{
			name:      "the runtime imports nothing from the compiler",
			importers: append([]string{"./serve/..."}, runtimePackages...),
			forbidden: []string{compiler, "internal/cli", "internal/dev"},
		},
		{
			name:      "only a program that asks for the job engine links it",
			importers: append([]string{"./serve/...", "./gen/toolc"}, runtimePackages...),
			forbidden: []string{"jobs", "github.com/riverqueue", "modernc.org/sqlite"},
		},
		{
			name:      "the compiler and its spec reader import nothing from the runtime",
			importers: []string{"./internal/compiler/..."},
			forbidden: []string{runtime, ".", "internal/cli", "internal/dev"},
		},
		{
			name:      "what the halves share imports neither",
			importers: []string{"./internal/catalog/..."},
			forbidden: []string{compiler, runtime, registry},
		},
		{
			name:      "JSON knows nothing of tools",
			importers: []string{"./internal/json/..."},
			forbidden: []string{compiler, runtime, registry, catalog},
		},
		{
			name:      "text knows nothing of JSON",
			importers: []string{"./internal/text/..."},
			forbidden: []string{compiler, runtime, registry, catalog, "internal/json"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, path := range linkedBy(t, test.importers...) {
				if isUnder(path, test.forbidden) {
					t.Errorf("%v link %s", test.importers, path)
				}
			}
		})
	}
}

func TestTheRuntimeStaysThin(t *testing.T) {
	modules := []string{"github.com/santhosh-tekuri/jsonschema", "github.com/dlclark/regexp2", "golang.org/x/text"}
	tests := []struct {
		name      string
		importers []string
		allowed   []string
	}{
		{name: "bindings", importers: []string{".", "./bind", "./generated/..."}, allowed: modules},
		{name: "the registry", importers: runtimePackages, allowed: append([]string{"golang.org/x/time"}, modules...)},
		{name: "the audit log", importers: []string{"./audit"}, allowed: modules},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			for _, path := range linkedBy(t, test.importers...) {
				host, _, _ := strings.Cut(path, "/")
				isOutside := path != "." && strings.Contains(host, ".")
				if isOutside && !isUnder(path, test.allowed) {
					t.Errorf("%s is linked", path)
				}
			}
		})
	}
}

func TestTelemetryLinksNoMoreThanItNeeds(t *testing.T) {
	for importer, forbidden := range map[string][]string{
		"./telemetry":      {"go.opentelemetry.io/otel/sdk", "google.golang.org/protobuf"},
		"./serve/mcpserve": {"go.opentelemetry.io", "github.com/coreos/go-oidc"},
		"./gen/toolc":      {"google.golang.org/grpc"},
	} {
		t.Run(importer, func(t *testing.T) {
			for _, path := range linkedBy(t, importer) {
				if isUnder(path, forbidden) {
					t.Errorf("%s is linked", path)
				}
			}
		})
	}
}

func TestTheArchitecturePageCoversEveryPackage(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range goList(t, "./...") {
		path = fromRoot(path)
		// Generated packages are covered by their folders.
		if isUnder(path, []string{".", "generated", "internal/compat"}) {
			continue
		}
		if !strings.Contains(string(page), "(../"+path+")") {
			t.Errorf("docs/architecture.md has no link to %s", path)
		}
	}
}

func TestModuleCanBeInstalledByVersion(t *testing.T) {
	goMod, err := os.ReadFile("go.mod")
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(string(goMod), "replace") {
		t.Error("go.mod must have no replace line")
	}
}
