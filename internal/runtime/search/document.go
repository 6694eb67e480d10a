package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/words"
)

// fields is a set of the parts of a tool that are searched.
type fields uint8

const (
	// inHeadline stands for the name, the title, the path and the keywords.
	inHeadline fields = 1 << iota
	inDescription
	inArguments
	// inChoices stands for the values of the arguments' enums, and the names of those that are true or false.
	inChoices
	inAnswer
	fieldSets
)

// strengthOf says how surely a tool is about a term that it has in these parts, from 0 to 1.
func strengthOf(in fields) float64 {
	doubt := 1.0
	for i, strength := range []float64{
		headlineStrength, descriptionStrength, argumentStrength, choiceStrength, answerStrength,
	} {
		if in&(1<<i) != 0 {
			doubt *= 1 - strength
		}
	}
	return 1 - doubt
}

// A document maps each term of a tool to the parts that have it.
type document map[string]fields

func documentOf(t *model.Tool) document {
	d := document{}
	d.add(inHeadline, t.Name, t.Title, pathVariable.ReplaceAllString(t.Plan().Path, "/"))
	d.add(inHeadline, t.Listing.Keywords...)
	if slices.Contains(words.Split(t.Plan().Path), "me") {
		d["me"] = inHeadline
	}
	d.add(inDescription, strings.TrimPrefix(t.Description, t.Title))
	d.add(inDescription, t.Tags...)
	d.add(inAnswer, answerWords(t)...)
	d.addArguments(t.Catalog.Defs, t.Input)
	d.addArguments(t.Catalog.Defs, envelopeOf(t))
	return d
}

func (d document) add(in fields, texts ...string) {
	for _, text := range texts {
		for _, term := range terms(text) {
			d[term] |= in
		}
	}
}

// addArguments adds the names of an object's properties, and the values of their short enums.
func (d document) addArguments(defs *schema.Defs, object *tree.Node) {
	// A longer enum is data, such as a list of countries, and says little about the tool.
	const longestEnum = 20
	if object == nil {
		return
	}
	for _, alternative := range defs.Alternatives(object) {
		for _, argument := range alternative.Get("properties").Entries() {
			d.add(inArguments, argument.Key)
			flat := defs.Flatten(argument.Value)
			if flat.Get("type").Str() == "boolean" {
				d.add(inChoices, argument.Key)
			}
			values := cmp.Or(flat.Get("enum"), flat.At("items", "enum")).Strings()
			if len(values) <= longestEnum {
				d.add(inChoices, values...)
				d.add(inChoices, flat.Get("const").Str())
			}
		}
	}
}

// envelopeOf returns the schema of the one argument that holds all of a body, such as "data", or nil.
func envelopeOf(t *model.Tool) *tree.Node {
	params := t.Plan().Params
	var envelope *tree.Node
	for _, argument := range t.Input.Get("properties").Entries() {
		if slices.ContainsFunc(params, func(p model.Param) bool { return p.Arg == argument.Key }) {
			continue
		}
		if envelope != nil {
			return nil
		}
		envelope = argument.Value
	}
	return envelope
}

func answerWords(t *model.Tool) []string {
	var found []string
	for _, r := range recordsOf(t) {
		found = append(found, r.flat.Get("properties").Keys()...)
	}
	return found
}

// record is an object in a tool's answer: the answer itself, or an item of a list near its top.
type record struct {
	flat *tree.Node
	// names holds the properties that it stands under, and then the name of its definition.
	names  string
	listed bool
}

func recordsOf(t *model.Tool) []record {
	if t.Output == nil {
		return nil
	}
	return appendRecords(nil, t.Catalog.Defs, t.Output, "", 0)
}

// appendRecords is given the names of the properties above s, and how many they are.
func appendRecords(records []record, defs *schema.Defs, s *tree.Node, above string, depth int) []record {
	flat := defs.Alternatives(s)[0]
	if items := flat.Get("items"); items != nil {
		item := record{flat: defs.Alternatives(items)[0], names: above + " " + schema.RefName(items), listed: true}
		return append(records, item)
	}
	properties := flat.Get("properties")
	if depth == 0 {
		records = append(records, record{flat: flat, names: schema.RefName(s)})
	}
	// Below the top, only a wrapper around a page of results is looked into, and a wrapper has no id.
	isWrapper := depth == 1 && !properties.Has("id")
	if depth == 0 || isWrapper {
		for _, m := range properties.Entries() {
			records = appendRecords(records, defs, m.Value, above+" "+m.Key, depth+1)
		}
	}
	return records
}
