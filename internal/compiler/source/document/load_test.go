package document_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc/internal/compiler/source/document"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// writeFiles returns a new folder that holds the files.
func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func load(t *testing.T, source string, allowRefs ...string) *document.Document {
	t.Helper()
	doc, err := document.Load(t.Context(), source, nil, document.Options{AllowRefs: allowRefs})
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestSizeLimit(t *testing.T) {
	t.Run("a file", func(t *testing.T) {
		path := filepath.Join(writeFiles(t, map[string]string{"huge.json": ""}), "huge.json")
		if err := os.Truncate(path, document.DefaultMaxBytes+1); err != nil {
			t.Fatal(err)
		}
		_, err := document.Load(t.Context(), path, nil, document.Options{})
		expectError(t, err, "--max-spec-bytes")
	})
	t.Run("stdin", func(t *testing.T) {
		_, err := document.Load(t.Context(), "-", strings.NewReader("a: 1"), document.Options{MaxBytes: 3})
		expectError(t, err, "--max-spec-bytes")
	})
}

func TestUnreadableSources(t *testing.T) {
	server := testkit.Server(t, http.NotFound)
	tests := []struct{ name, source, want string }{
		{"a missing file", filepath.Join(t.TempDir(), "lost.yaml"), "lost.yaml"},
		{"a missing page", server + "/a?key=secret", "fetch " + server + "/a: the server answered 404 Not Found"},
		{"a malformed URL", server + "/%zz?key=secret", "the source is not a valid URL"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := document.Load(t.Context(), test.source, nil, document.Options{})
			expectError(t, err, test.want)
			_, unreadable := errors.AsType[*document.UnreadableError](err)
			if !unreadable || strings.Contains(err.Error(), "secret") {
				t.Errorf("got %#v", err)
			}
		})
	}
}

func TestRefsStayInsideTheFolder(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"secret.yaml":         "found: true",
		"spec/parts/a b.yaml": "found: true",
		"spec/spec.yaml":      "a: 1",
	})
	secret, spec := filepath.Join(folder, "secret.yaml"), filepath.Join(folder, "spec", "spec.yaml")
	linkErr := os.Symlink(secret, filepath.Join(folder, "spec", "link.yaml"))
	var fetched atomic.Int32
	server := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		fetched.Add(1)
		fmt.Fprint(w, "found: true")
	})
	tests := []struct {
		name, location string
		inside         bool
	}{
		{name: "a subfolder", location: "parts/a%20b.yaml", inside: true},
		{name: "with backslashes", location: `parts\a b.yaml`, inside: true},
		{name: "the parent folder", location: "../secret.yaml"},
		{name: "a symbolic link", location: "link.yaml"},
		{name: "an absolute path", location: secret},
		{name: "a URL", location: server + "/x.yaml"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if test.location == "link.yaml" && linkErr != nil {
				t.Skip(linkErr)
			}
			ref := tree.NewString(test.location + "#/found")
			if target, err := load(t, spec).Resolve(ref); target.Node.IsTrue() != test.inside {
				t.Errorf("by default: got %v", err)
			}
			if target, err := load(t, spec, folder, server).Resolve(ref); !target.Node.IsTrue() {
				t.Errorf("once allowed: got %v", err)
			}
		})
	}
	if fetched.Load() > 1 {
		t.Errorf("%d requests were made, but only one was allowed", fetched.Load())
	}
}

func TestAnAllowedURLCoversWholeSegments(t *testing.T) {
	server := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "found: true") })
	doc := load(t, server+"/v1/spec.yaml?key=secret", server+"/v1")
	if doc.Name() != server+"/v1/spec.yaml" {
		t.Errorf("the document is called %s", doc.Name())
	}
	for location, allowed := range map[string]bool{"a.yaml": true, "/v10/a.yaml": false, "../a.yaml": false} {
		t.Run(location, func(t *testing.T) {
			if _, err := doc.Resolve(tree.NewString(location)); (err == nil) != allowed {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestOtherFiles(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"spec.yaml":      "pet: {$ref: parts/pet.yaml}",
		"parts/pet.yaml": "\nback: {$ref: ../spec.yaml}",
		"bad.yaml":       "a: [",
	})
	doc := load(t, filepath.Join(folder, "spec.yaml"))
	pet, err := doc.Resolve(doc.Root.At("pet", "$ref"))
	if err != nil {
		t.Fatal(err)
	}
	place := doc.KeyPlace(pet.Node, "back").String()
	if pet.Stem != "pet" || place != filepath.Join(folder, "parts", "pet.yaml")+":2:1" {
		t.Errorf("got %s at %s", pet.Stem, place)
	}
	if back, err := doc.Deref(pet.Node.Get("back")); back != doc.Root {
		t.Errorf("the first file was read again: %v", err)
	}
	faults := map[string]string{"bad.yaml": "not valid YAML", "parts": "not a regular file", "lost": "cannot be read"}
	for location, want := range faults {
		_, err := doc.Resolve(tree.NewString(location))
		expectError(t, err, want)
	}
}
