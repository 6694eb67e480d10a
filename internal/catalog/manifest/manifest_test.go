package manifest_test

import (
	"bytes"
	"flag"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

var update = flag.Bool("update", false, "rewrite testdata/full.json")

// fullCatalog returns a catalog in which every field is set, with one tool that is full and one that is bare.
func fullCatalog() *model.Catalog {
	definitions := tree.MustParse(`{
		"Z": {"items": {"$ref": "#/$defs/A"}}, "A": {}, "Bound": {}, "Rule": {}, "Unused": {}
	}`)
	catalog := &model.Catalog{
		Name:           "shop",
		Kind:           model.Upstream,
		Title:          "Shop",
		UpdatedAt:      "2030-01-02T03:04:05.000Z",
		Defs:           schema.NewDefs(definitions.Get),
		MaxSchemaBytes: 1000,
		Relaxed:        true,
		Doubles:        true,
		Server:         "https://shop.example",
		Schemes: map[string]model.Scheme{
			"key":   {Kind: model.SchemeAPIKey, In: model.InHeader, Name: "X-Key"},
			"oauth": {Kind: model.SchemeToken, TokenURL: "/token", UserTokenURL: "/user"},
		},
		PublicURL: "https://tools.example",
		Families:  map[string]string{"orders": "Orders"},
		Planned:   []string{"refund"},
		Mirrors:   map[string]string{"buy": "order"},
	}
	full := fullTool()
	bare := &model.Tool{Name: "bare", Input: schema.OfType("object"), Sample: full.Sample}
	catalog.Tools = []*model.Tool{full, bare}
	full.Catalog, bare.Catalog = catalog, catalog
	return catalog
}

func fullTool() *model.Tool {
	return &model.Tool{
		Name:        "order",
		ID:          "order",
		OperationID: "orders/create",
		Family:      "orders",
		Tags:        []string{"Orders"},
		Title:       "Order",
		Description: "Orders <tea> & 茶.",
		Returns:     "The order.",
		Deprecated:  true,
		SideEffects: "Buys.",
		Hints:       model.Hints{Destructive: new(false), Idempotent: new(true), OpenWorld: new(false)},
		Input:       tree.MustParse(`{"type": "object", "properties": {"z": {"maximum": 9007199254740993}, "a": {}}}`),
		Fixed:       tree.MustParse(`{"rate": 1.50}`),
		Bound:       schema.Ref("Bound"),
		Nested: []model.Nested{{
			Path:       []model.Step{{Name: "meta", Always: true, When: tree.NewObject()}, {Name: "shop"}},
			Supplied:   "meta.shop",
			ExactNames: true,
		}},
		Brief:     model.Brief{On: true, Except: []string{"One. Two."}},
		Answer:    model.AnswerText,
		Output:    schema.Ref("Z"),
		Select:    []string{"id"},
		Responses: []model.Response{{Statuses: []string{"404", "5XX"}, Schema: tree.MustParse(`{"type":"string"}`)}},
		Usages:    []*tree.Node{tree.MustParse(`{"id": 7}`)},
		Examples:  []model.Example{{Title: "One", Input: tree.NewObject(), Files: tree.NewArray(), Output: "null"}},
		Sample:    func() *tree.Node { return tree.MustParse(`{"id": 1}`) },
		HTTP:      fullPlan(),
		Listing:   fullListing(),
	}
}

func fullPlan() *model.HTTP {
	slot := model.Slot{
		Arg: "a", Name: "A", Style: model.StyleForm, Explode: true, AllowReserved: true, ItemStyle: model.StylePipe,
	}
	field := model.Field{
		Slot: slot, ContentType: "text/csv", Choices: "text/*", Default: tree.NewInt(2),
		File: true, OrValue: true, FilenameArg: "n",
	}
	upload := &model.Upload{Media: "a/b", Fields: []model.Field{field}, Args: []string{"n"}, Files: []string{"a"}}
	return &model.HTTP{
		Method: "POST",
		Path:   "/orders",
		Server: "https://orders.example",
		Accept: "text/plain",
		Params: []model.Param{{
			Slot: slot, In: model.InPath, Default: tree.NewInt(1),
			AllowSlash: true, Segments: "a/*", Rooted: true, Encoded: true, Quoted: true,
		}},
		Body: &model.Body{
			Media:     "multipart/form-data",
			Encoding:  model.EncodeMultipart,
			Arg:       "body",
			Always:    true,
			Needs:     []string{"body"},
			Echoes:    []model.Echo{{Slot: slot, InList: true}},
			Fields:    []model.Field{field},
			OnlyFiles: true,
			Ordered:   true,
			Offers:    []model.Offer{{Media: "image/*", Encoding: model.EncodeBinary, Shape: "string"}},
			MediaArg:  "content_type",
			WholeArg:  "whole",
			Widened:   true,
			Upload:    upload,
			Rules:     schema.Ref("Rule"),
		},
		Security:      []map[string][]string{{"oauth": {"write"}}},
		Redirects:     []int{303},
		Stream:        &model.Stream{Framing: model.ServerSent, Switch: []string{"stream"}, Sentinel: "[DONE]"},
		AnswerHeaders: []string{"Etag"},
		Paging: &model.Paging{
			Style: model.PageByLastID, Records: model.Path{"data"}, Argument: model.Path{"after"},
			Before: model.Path{"before"}, Size: model.Path{"limit"}, First: new(1), FirstOnly: []string{"version"},
			URLArgument: "next_page", Next: model.Path{"id"}, NextHeader: "X-Next", More: model.Path{"more"},
			Total: model.Path{"meta", "total"}, Pages: model.Path{"pages"}, Current: model.Path{"page"},
		},
	}
}

func fullListing() model.Listing {
	return model.Listing{
		Summary:      "Orders.",
		Keywords:     []string{"buy"},
		Status:       model.StatusUnavailable,
		StatusReason: "Closed.",
		Execution:    model.ExecutionJob,
		NoAPI:        true,
		Job:          tree.NewObject(),
		Legacy:       []string{"/old"},
		Files:        tree.NewObject(),
		OutputKind:   "file",
		OutputMIME:   []string{"image/png"},
		Limits: model.Limits{
			TimeoutMs: 1, MaxDurationSec: 2, MaxPixels: 3, MaxPages: 4, MaxInputBytes: 5, PerTargetPerMinute: 6,
		},
		Anonymous:  new(false),
		Capability: "tools.net.probe",
		Scope:      "orders.write",
		QuotaClass: "slow",
		Cost:       7,
		Egress:     true,
		Target:     "a",
		Hosts:      []string{"shop.example"},
		Docs:       "https://docs.example",
	}
}

func decode(t *testing.T, data []byte) *model.Catalog {
	t.Helper()
	catalog, err := manifest.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

// edited returns the full catalog's manifest with one piece of text replaced.
func edited(t *testing.T, old, replacement string) []byte {
	t.Helper()
	before, after, found := strings.Cut(string(manifest.Encode(fullCatalog())), old)
	if !found {
		t.Fatalf("the manifest has no %s", old)
	}
	return []byte(before + replacement + after)
}

// Users commit manifests, so a key that is in this file must never change or go.
func TestStoredForm(t *testing.T) {
	const path = "testdata/full.json"
	got := manifest.Encode(fullCatalog(), "client.gen.go")
	if *update {
		if err := os.WriteFile(path, got, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, bytes.ReplaceAll(want, []byte("\r\n"), []byte("\n"))) {
		t.Errorf("the manifest differs from %s:\n%s", path, got)
	}
}

// A field that is added to the model fails here until fullCatalog sets it and the manifest stores it.
func TestEveryFieldIsStored(t *testing.T) {
	stored := manifest.Encode(fullCatalog())
	catalog := decode(t, stored)
	tool := catalog.Tools[0]
	plan := tool.Plan()
	records := []any{*catalog, *tool, tool.Listing, tool.Listing.Limits, plan, plan.Params[0], *plan.Body}
	records = append(records, *plan.Paging)
	for _, record := range records {
		for field, value := range reflect.ValueOf(record).Fields() {
			if value.IsZero() {
				t.Errorf("%T.%s was not read back", record, field.Name)
			}
		}
	}
	if again := manifest.Encode(catalog); !bytes.Equal(again, stored) {
		t.Errorf("the manifest became\n%s", again)
	}
}

func TestWhatIsSharedIsStoredOnce(t *testing.T) {
	stored := tree.MustParse(string(manifest.Encode(fullCatalog())))
	if got := stored.Get("schemas").Keys(); !slices.Equal(got, []string{"A", "Bound", "Rule", "Z"}) {
		t.Errorf("got the definitions %q, want those in use, sorted", got)
	}
	if got := stored.Get("samples"); len(got.Members) != 1 {
		t.Errorf("got the samples %s", got)
	}
}

func TestManifestsThatWereSavedAgain(t *testing.T) {
	stored := manifest.Encode(fullCatalog())
	inUTF16 := func(mark unicode.BOMPolicy) []byte {
		data, _ := unicode.UTF16(unicode.LittleEndian, mark).NewEncoder().Bytes(stored)
		return data
	}
	files := map[string][]byte{
		"with a byte order mark": append([]byte("\ufeff"), stored...),
		"with Windows line ends": bytes.ReplaceAll(stored, []byte("\n"), []byte("\r\n")),
		"in UTF-16":              inUTF16(unicode.UseBOM),
		"in unmarked UTF-16":     inUTF16(unicode.IgnoreBOM),
		"on one line":            tree.MustParse(string(stored)).JSON(),
		"with a later key":       edited(t, `"returns":`, `"later": [1], "returns":`),
	}
	for name, data := range files {
		t.Run(name, func(t *testing.T) {
			if got := manifest.Encode(decode(t, data)); !bytes.Equal(got, stored) {
				t.Errorf("got\n%s", got)
			}
		})
	}
}

func TestOpenRefuses(t *testing.T) {
	const damaged = "run toolc generate again"
	tests := []struct {
		name, want string
		data       []byte
	}{
		{name: "nothing", want: damaged},
		{name: "cut short", data: manifest.Encode(fullCatalog())[:500], want: damaged},
		{name: "another file", data: []byte(`{"openapi": "3.1.0"}`), want: "not a manifest.json"},
		{name: "a later format", data: edited(t, `Manifest": 2`, `Manifest": 3`), want: "has format 3"},
		{name: "a merge conflict", data: edited(t, "\n", "\n<<<<<<< HEAD\n"), want: "merge conflict"},
		{name: "a bad catalog", data: edited(t, `"name": "shop"`, `"name": 1`), want: damaged},
		{name: "no tools", data: edited(t, `"tools":`, `"other":`), want: damaged},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := manifest.Open(test.data)
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestADamagedToolShowsOnlyWhenItIsUsed(t *testing.T) {
	files := map[string][]byte{
		"not JSON":       edited(t, `"deprecated": true`, `"deprecated": yes`),
		"the wrong type": edited(t, `"deprecated": true`, `"deprecated": 1`),
		"no input":       edited(t, `"input": {"type": "object", "properties"`, `"other": {"properties"`),
	}
	for name, data := range files {
		t.Run(name, func(t *testing.T) {
			contents, err := manifest.Open(data)
			if err != nil {
				t.Fatal(err)
			}
			tool, err := contents.Entries[0].Decode()
			if err == nil || !strings.Contains(err.Error(), "tool order:") || tool.Name != "order" {
				t.Errorf("got %q, %v", tool.Name, err)
			}
			if _, err := contents.Entries[1].Decode(); err != nil {
				t.Errorf("the other tool: %v", err)
			}
			if _, err := manifest.Decode(data); err == nil {
				t.Error("Decode found nothing wrong")
			}
		})
	}
}

func TestADamagedDefinitionCountsAsAbsent(t *testing.T) {
	defs := decode(t, edited(t, `"A": {}`, `"A": {oops}`)).Defs
	if defs.Get("A") != nil || defs.Get("Z") == nil {
		t.Errorf("got %s and %s", defs.Get("A"), defs.Get("Z"))
	}
}

func FuzzEveryEntryGivesATool(f *testing.F) {
	f.Add(manifest.Encode(fullCatalog()))
	f.Add([]byte(`{"toolcManifest": 1, "catalog": null, "tools": {"a": 1, "b": {"input": {}, "sample": "x"}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		contents, err := manifest.Open(data)
		if err != nil {
			return
		}
		for _, entry := range contents.Entries {
			if tool := entry.Tool(); tool.Name != entry.Name() || !tool.Input.Is(tree.Object) {
				t.Fatalf("the entry %q gave %+v", entry.Name(), tool)
			}
		}
	})
}
