package model

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/toolc/toolc/internal/charset"
	"github.com/toolc/toolc/internal/schema"
	"github.com/toolc/toolc/internal/tree"
)

const (
	// ManifestKey is the first key of a manifest. Its value is the format's number.
	ManifestKey = "toolcManifest"
	// ManifestFormat is the format that Encode writes. Open reads it and every older one.
	ManifestFormat = 1
)

// Encode returns the catalog's manifest. Definitions and example answers are
// stored once, sorted by name, so that a change to one tool is a small diff.
func (c *Catalog) Encode() []byte {
	tools, defs := tree.NewObject(), tree.NewObject()
	samples := map[string][]byte{}
	var roots []*tree.Node
	for _, t := range c.Tools {
		stored := *t
		if stored.SampleID = ""; t.Sample != nil {
			sample := t.Sample().JSON()
			sum := sha256.Sum256(sample)
			stored.SampleID = hex.EncodeToString(sum[:6])
			samples[stored.SampleID] = sample
		}
		tools.Add(t.Name, tree.MustFrom(&stored).Add("input", t.Input).Add("output", t.Output))
		roots = append(roots, t.Schemas()...)
	}
	for _, name := range slices.Sorted(slices.Values(c.Defs.Closure(roots...))) {
		defs.Add(name, c.Defs.Get(name))
	}

	out := fmt.Appendf(nil, "{\n  %q: %d,\n  \"catalog\": ", ManifestKey, ManifestFormat)
	out = tree.MustFrom(c).AppendPretty(out, 1)
	out = tools.AppendPretty(append(out, ",\n  \"tools\": "...), 1)
	out = defs.AppendPretty(append(out, ",\n  \"schemas\": "...), 1)
	out = append(out, ",\n  \"samples\": {"...)
	for i, id := range slices.Sorted(maps.Keys(samples)) {
		if i > 0 {
			out = append(out, ',')
		}
		out = fmt.Appendf(tree.AppendIndent(out, 2), "%q: %s", id, samples[id])
	}
	return append(out, "\n  }\n}\n"...)
}

// Schemas returns every schema that the tool has. Some may be nil.
func (t *Tool) Schemas() []*tree.Node {
	schemas := []*tree.Node{t.Input, t.Output, t.Bound}
	if t.HTTP != nil && t.HTTP.Body != nil {
		schemas = append(schemas, t.HTTP.Body.Rules)
	}
	return schemas
}

// Entry is a tool of an open manifest. It is decoded when first used, so that a
// program pays only for the tools it calls.
type Entry struct {
	name   string
	decode func() (*Tool, error)
}

// NewEntry returns an entry whose tool decode gives, once. It must give a tool even with an error.
func NewEntry(name string, decode func() (*Tool, error)) *Entry {
	return &Entry{name, sync.OnceValues(decode)}
}

// Name returns the tool's name, at no cost.
func (e *Entry) Name() string { return e.name }

// Decode returns the tool. If the manifest is damaged there, it also says how.
func (e *Entry) Decode() (*Tool, error) { return e.decode() }

// Tool returns the tool; one that could not be decoded has no more than a name.
func (e *Entry) Tool() *Tool {
	t, _ := e.decode()
	return t
}

// Placeholder returns a tool that has only a name.
func Placeholder(name string, c *Catalog) *Tool {
	return &Tool{Name: name, SideEffects: "unknown", Input: schema.OfType("object"), Catalog: c}
}

func damaged(cause error) error {
	return fmt.Errorf("manifest.json is damaged (%w); run toolc generate again", cause)
}

// Open reads a manifest's outline. The catalog has no Tools; the entries stand for them.
func Open(manifest []byte) (*Catalog, []*Entry, error) {
	if !bytes.HasPrefix(manifest, []byte("{")) || bytes.HasPrefix(manifest, []byte("{\x00")) {
		text, _ := charset.Decode(manifest)
		manifest = []byte(text)
	}
	if bytes.Contains(manifest, []byte("\n<<<<<<< ")) {
		return nil, nil, damaged(errors.New("it holds a merge conflict"))
	}
	sections, err := splitByKey(manifest)
	if err != nil {
		return nil, nil, damaged(err)
	}
	switch format, err := strconv.Atoi(string(sections[ManifestKey])); {
	case err != nil || format < 1:
		return nil, nil, errors.New("this is not a manifest.json that toolc generate wrote")
	case format > ManifestFormat:
		return nil, nil, fmt.Errorf("manifest.json has format %d, but this toolc reads formats up to %d; upgrade github.com/toolc/toolc", format, ManifestFormat)
	}
	c := &Catalog{Defs: schema.NewDefs(lazySection(sections["schemas"]))}
	tools, err := tree.Split(sections["tools"])
	if err = errors.Join(err, json.Unmarshal(sections["catalog"], c)); err != nil {
		return nil, nil, damaged(err)
	}
	samples := lazySection(sections["samples"])
	entries := make([]*Entry, len(tools))
	for i, raw := range tools {
		entries[i] = NewEntry(raw.Key, func() (*Tool, error) {
			t := &Tool{Name: raw.Key, Catalog: c}
			if err := t.decode(raw.Value); err != nil {
				return Placeholder(raw.Key, c), damaged(fmt.Errorf("tool %s: %w", raw.Key, err))
			}
			if t.SampleID != "" {
				t.Sample = sync.OnceValue(func() *tree.Node { return samples(t.SampleID) })
			}
			return t, nil
		})
	}
	return c, entries, nil
}

// Decode reads a whole manifest.
func Decode(manifest []byte) (*Catalog, error) {
	c, entries, err := Open(manifest)
	for i := 0; i < len(entries) && err == nil; i++ {
		var t *Tool
		t, err = entries[i].Decode()
		c.Tools = append(c.Tools, t)
	}
	return c, err
}

func (t *Tool) decode(raw []byte) error {
	stored, err := tree.ParseBytes(raw)
	if err != nil {
		return err
	}
	if t.Input, t.Output = stored.Get("input"), stored.Get("output"); !t.Input.Is(tree.Object) {
		return errors.New("it has no input schema")
	}
	return json.Unmarshal(stored.Without("input", "output").JSON(), t)
}

func splitByKey(object []byte) (map[string][]byte, error) {
	members, err := tree.Split(object)
	byKey := make(map[string][]byte, len(members))
	for _, m := range members {
		byKey[m.Key] = m.Value
	}
	return byKey, err
}

// lazySection returns a lookup that parses one member of an object. A damaged
// member is absent, which the validator then reports.
func lazySection(object []byte) func(name string) *tree.Node {
	index := sync.OnceValues(func() (map[string][]byte, error) { return splitByKey(object) })
	return func(name string) *tree.Node {
		members, _ := index()
		value, _ := tree.ParseBytes(members[name])
		return value
	}
}

// CatalogName returns the name of a manifest's catalog.
func CatalogName(manifest []byte) (string, error) {
	c, _, err := Open(manifest)
	if err != nil {
		return "", err
	}
	return c.Name, nil
}
