// This program was written against the first release. It must keep compiling
// and passing as it is, with the files beside it as they are.
package v1_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/cli"
	"github.com/toolc/toolc/internal/compat/v1/notes"
	"github.com/toolc/toolc/internal/compat/v1/shop"
	"github.com/toolc/toolc/serve"
)

type keeper struct{}

func (keeper) NoteKeep(_ context.Context, in notes.NoteKeepInput) (notes.StringOrInteger, error) {
	if in.Labels != nil {
		return notes.StringOrIntegerFromInteger(*in.Labels.AB + int64(len(in.Labels.AdditionalProperties))), nil
	}
	note, err := in.Note.AsText()
	return notes.StringOrIntegerFromString(note.Text), err
}

func TestProgram(t *testing.T) {
	var requests []string
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests = append(requests, strings.Join(strings.Fields(fmt.Sprintln(r.Method, r.URL, r.Header.Get("X-Api-Key"), r.Header.Get("Tenant"), string(body))), " "))
		order := `{"id":7,"state":"paid","customer":{"name":"A"},"payment":{"method":"card","token":"t"}}`
		if r.Method == http.MethodGet {
			order = "[" + order + "]"
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, order)
	}))
	defer api.Close()
	shopClient, err := shop.New(toolc.WithBaseURL(api.URL), toolc.WithCredential("apiKey", "key"))
	if err != nil {
		t.Fatal(err)
	}
	notesClient, err := notes.New(keeper{}, toolc.WithResultCheck())
	if err != nil {
		t.Fatal(err)
	}
	tools, err := toolc.Merge(shopClient.Tools(), notesClient.Tools())
	if err != nil {
		t.Fatal(err)
	}
	ctx := toolc.ContextWithBound(t.Context(), "tenant", "north")

	order, err := shopClient.UpdateOrder(ctx, shop.UpdateOrderInput{ID: 7, Note: toolc.Null[string]()})
	if err != nil || order.State != shop.OrderStatePaid || order.Payment.Card.Token != "t" {
		t.Error(order, err)
	}
	kept, err := notesClient.NoteKeep(ctx, notes.NoteKeepInput{Note: notes.TextOrLinkFromText(notes.Text{Text: "Milk"})})
	if err != nil || *kept.String != "Milk" {
		t.Error(kept, err)
	}
	for _, c := range [][3]string{
		{shop.ToolFindOrders, `{"page":2}`, `[{"id":7,"customer":{"name":"A"}}]`}, {notes.ToolNoteKeep, `{"note":{"url":"u"},"labels":{"a,b":2,"c":"d"}}`, `3`},
	} {
		if result, err := tools.Call(ctx, c[0], []byte(c[1])); err != nil || string(result.Value) != c[2] {
			t.Error(c[0], result, err)
		}
	}
	if got := strings.Join(requests, "\n"); got != "PATCH /orders/7 key {\"note\":null}\nGET /orders?state=paid&page=2 key north" {
		t.Error(got)
	}
	if list, err := os.ReadFile("shop/tools.json"); err != nil || serve.ValidateToolList(list) != nil {
		t.Error("the stored tool list is no longer valid", err)
	}
}

// TestStoredFilesOpenWhole generates from a copy of the stored config, sources and lock.
func TestStoredFilesOpenWhole(t *testing.T) {
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(".")); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{
		{"generate", "-c", filepath.Join(copied, "toolc.yaml")}, {"diff", "shop", filepath.Join(copied, "shop")}, {"diff", "notes", filepath.Join(copied, "notes")},
	} {
		var output bytes.Buffer
		if code := cli.Main(t.Context(), args, nil, &output, &output); code != 0 {
			t.Errorf("toolc %v: exit %d\n%s", args, code, &output)
		}
	}
	before, _ := os.ReadFile("toolc.lock")
	after, _ := os.ReadFile(filepath.Join(copied, "toolc.lock"))
	for line := range strings.Lines(string(before)) {
		if names, _, _ := strings.Cut(strings.TrimSpace(line), " digest="); strings.HasPrefix(names, "tool ") && !strings.Contains(string(after), names) {
			t.Errorf("the lock lost %s", names)
		}
	}
}
