package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/charset"
)

// Open reads a manifest as far as the names of its tools. The result keeps the
// bytes, and reads a tool or a definition from them when it is first used.
func Open(manifest []byte) (*model.Contents, error) {
	sections, err := readSections(manifest)
	if err != nil {
		return nil, err
	}
	var record catalogRecord
	if err := json.Unmarshal(sections["catalog"], &record); err != nil {
		return nil, damaged(err)
	}
	tools, err := tree.Split(sections["tools"])
	if err != nil {
		return nil, damaged(err)
	}

	catalog := record.catalog()
	catalog.Defs = schema.NewDefs(lazyLookup(sections["schemas"]))
	decoder := toolDecoder{
		catalog:   catalog,
		sample:    lazyLookup(sections["samples"]),
		isFormat1: string(sections[FormatKey]) == "1",
	}
	entries := make([]*model.Entry, len(tools))
	listed := lookupListed(sections["mcp"])
	for i, stored := range tools {
		entries[i] = decoder.entry(stored.Key, stored.Value).WithListing(listed)
	}
	return &model.Contents{Catalog: catalog, Entries: entries}, nil
}

// Decode reads a whole manifest.
func Decode(manifest []byte) (*model.Catalog, error) {
	contents, err := Open(manifest)
	if err != nil {
		return nil, err
	}
	for _, entry := range contents.Entries {
		tool, err := entry.Decode()
		if err != nil {
			return nil, err
		}
		contents.Catalog.Tools = append(contents.Catalog.Tools, tool)
	}
	return contents.Catalog, nil
}

func damaged(cause error) error {
	return fmt.Errorf("manifest.json is damaged (%w); run toolc generate again", cause)
}

// readSections splits a manifest at its top level, and checks that its format can be read.
func readSections(manifest []byte) (map[string][]byte, error) {
	// Nearly every manifest is as toolc wrote it, and is spared a copy.
	isUTF8 := bytes.HasPrefix(manifest, []byte("{")) && !bytes.HasPrefix(manifest, []byte("{\x00"))
	if !isUTF8 {
		text, _ := charset.Decode(manifest)
		manifest = []byte(text)
	}
	if bytes.Contains(manifest, []byte("\n<<<<<<< ")) {
		return nil, damaged(errors.New("it holds a merge conflict"))
	}
	sections, err := splitByKey(manifest)
	if err != nil {
		return nil, damaged(err)
	}
	format, err := strconv.Atoi(string(sections[FormatKey]))
	if err != nil || format < 1 {
		return nil, errors.New("this is not a manifest.json that toolc generate wrote")
	}
	if format > Format {
		return nil, fmt.Errorf("manifest.json has format %d, but this toolc reads formats up to %d; "+
			"upgrade github.com/toolc/toolc", format, Format)
	}
	return sections, nil
}

func splitByKey(object []byte) (map[string][]byte, error) {
	members, err := tree.Split(object)
	byKey := make(map[string][]byte, len(members))
	for _, m := range members {
		byKey[m.Key] = m.Value
	}
	return byKey, err
}

// lazyLookup returns a function that parses one member of an object. A damaged
// member counts as absent, which shows when a schema that needs it is compiled.
func lazyLookup(object []byte) func(key string) *tree.Node {
	textOf := lazyTexts(object)
	return func(key string) *tree.Node {
		value, _ := tree.ParseBytes(textOf(key))
		return value
	}
}

// lazyTexts returns a function that gives the text of one member of an object, or nil.
func lazyTexts(object []byte) func(key string) []byte {
	index := sync.OnceValues(func() (map[string][]byte, error) { return splitByKey(object) })
	return func(key string) []byte {
		members, _ := index()
		return members[key]
	}
}

// toolDecoder reads the members of the tools section.
type toolDecoder struct {
	catalog   *model.Catalog
	sample    func(key string) *tree.Node
	isFormat1 bool
}

func (d toolDecoder) entry(name string, stored []byte) *model.Entry {
	return model.NewEntry(name, func() (*model.Tool, error) {
		tool, err := d.decode(name, stored)
		if err != nil {
			return model.Placeholder(name, d.catalog), damaged(fmt.Errorf("tool %s: %w", name, err))
		}
		return tool, nil
	})
}

func (d toolDecoder) decode(name string, stored []byte) (*model.Tool, error) {
	object, err := tree.ParseBytes(stored)
	if err != nil {
		return nil, err
	}
	if !object.Get("input").Is(tree.Object) {
		return nil, errors.New("it has no input schema")
	}
	var record toolRecord
	if err := json.Unmarshal(object.Without("input", "output").JSON(), &record); err != nil {
		return nil, err
	}
	tool := record.tool(name, d.catalog)
	tool.Input = object.Get("input")
	tool.Output = object.Get("output")
	if d.isFormat1 {
		mendDelete(tool)
	}
	if key := record.Sample; key != "" {
		tool.Sample = sync.OnceValue(func() *tree.Node { return d.sample(key) })
	}
	return tool, nil
}
