package search

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// The parts of a tool that are searched.
const (
	fieldName = iota
	fieldTitle
	fieldDescription
	fieldAnswer
	fieldArguments
	fieldCount
)

// fieldWeights says how surely each part tells what a tool is for.
var fieldWeights = [fieldCount]float64{
	fieldName:        1,
	fieldTitle:       1,
	fieldDescription: 1,
	fieldAnswer:      0.5,
	fieldArguments:   0.25,
}

// document holds the terms of each part of a tool.
type document [fieldCount][]string

// documentOf lets a term count twice only in prose, where repeating it means something.
func documentOf(t *model.Tool) document {
	return document{
		fieldName:        distinct(termsOfAll(t.Name, t.Plan().Path)),
		fieldTitle:       distinct(terms(t.Title)),
		fieldDescription: termsOfAll(slices.Concat([]string{t.Description}, t.Tags, t.Listing.Keywords)...),
		fieldAnswer:      distinct(termsOfAll(answerWords(t)...)),
		fieldArguments:   distinct(termsOfAll(argumentWords(t)...)),
	}
}

func termsOfAll(texts ...string) []string { return terms(strings.Join(texts, " ")) }

// argumentWords returns the names of a tool's arguments, and the values of their short enums.
func argumentWords(t *model.Tool) []string {
	// A longer enum is data, such as a list of countries, and says little about the tool.
	const longestEnum = 20
	var found []string
	for _, argument := range t.Input.Get("properties").Entries() {
		found = append(found, argument.Key)
		flat := t.Catalog.Defs.Flatten(argument.Value)
		values := cmp.Or(flat.Get("enum"), flat.At("items", "enum")).Strings()
		if len(values) <= longestEnum {
			found = append(found, values...)
		}
	}
	return found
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
