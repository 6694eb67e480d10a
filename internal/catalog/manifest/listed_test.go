package manifest_test

import (
	"bytes"
	"strconv"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/manifest"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// manifestOfSize returns a manifest of so many tools. The first takes files.
func manifestOfSize(tools int, description string) []byte {
	input := tree.MustParse(`{"type":"object","properties":{"id":{"$ref":"#/$defs/id"}}}`)
	c := &model.Catalog{Name: "shop", Defs: schema.DefsOf(tree.MustParse(`{"$defs":{"id":{"type":"string"}}}`))}
	for i := range tools {
		name := "tool" + strconv.Itoa(i)
		c.Tools = append(c.Tools, &model.Tool{Catalog: c, Name: name, Description: description, Input: input})
	}
	c.Tools[0].Listing.Files = tree.MustParse(`{"max":1}`)
	return manifest.Encode(c)
}

func TestWhichToolsAreStoredAsMCPListsThem(t *testing.T) {
	large := manifestOfSize(100, "Says \"hi\"\nin two lines.")
	edited := func(with string) []byte { return bytes.Replace(large, []byte(`{"name":"tool7",`), []byte(with), 1) }
	tests := []struct {
		name     string
		manifest []byte
		want     int
	}{
		{name: "all of a large catalog that take no files", manifest: large, want: 99},
		{name: "the same with CRLF", manifest: bytes.ReplaceAll(large, []byte("\n"), []byte("\r\n")), want: 99},
		{name: "none of a small catalog", manifest: manifestOfSize(99, "Short."), want: 0},
		{name: "none of a huge list", manifest: manifestOfSize(100, strings.Repeat("long ", 5000)), want: 0},
		{name: "not one that was spread over lines", manifest: edited("{\n\"name\":\"tool7\","), want: 98},
		{name: "not one that is damaged", manifest: edited(`{"name":tool7,`), want: 98},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			contents, err := manifest.Open(test.manifest)
			if err != nil {
				t.Fatal(err)
			}
			stored := 0
			for _, entry := range contents.Entries {
				if entry.Listed() == nil {
					continue
				}
				stored++
				if want := provider.MCP(entry.Tool()).String(); string(entry.Listed()) != want {
					t.Fatalf("got %s, want %s", entry.Listed(), want)
				}
			}
			if stored != test.want {
				t.Errorf("got %d tools, want %d", stored, test.want)
			}
		})
	}
}
