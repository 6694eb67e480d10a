package search_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/search"
)

func TestHitsBringTheirSuppliers(t *testing.T) {
	index := search.New(testkit.Catalog(t, testkit.Spec(`paths:
  /kilns: {get: {operationId: listKilns}}
  /lookup/kilns: {get: {operationId: lookUp, parameters: [{name: text, in: query, required: true, schema: {type: string}}]}}
  /kilns/{id}/firings: {get: {operationId: history}}
  /firings/{firing_id}/temperatures: {get: {operationId: readings, summary: Temperatures recorded}}
  /glazes: {get: {operationId: listGlazes}}
`)).Tools)
	for query, want := range map[string]string{
		"which temperature was recorded":      "readings; history firing_id for readings; list_kilns id for history",
		"temperatures recorded in Big Bertha": "readings; history firing_id for readings; look_up id for history",
		"LIST_GLAZES":                         "list_glazes; list_kilns",
		"the of and":                          "",
	} {
		var got []string
		for _, hit := range index.Search(query, 3) {
			got = append(got, strings.TrimSpace(hit.Tool.Name+" "+hit.Supplies))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", query, got, want)
		}
	}
}
