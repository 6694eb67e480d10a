package config_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
)

func TestTheTypeOfAFormat(t *testing.T) {
	for text, want := range map[string]config.GoType{
		"int32":                       {Name: "int32"},
		"time.Time":                   {Path: "time", Name: "Time"},
		"json.Number":                 {Path: "encoding/json", Name: "Number"},
		"encoding/json.Number":        {Path: "encoding/json", Name: "Number"},
		"github.com/google/uuid.UUID": {Path: "github.com/google/uuid", Name: "UUID"},
		"gopkg.in/inf.v0.Dec":         {Path: "gopkg.in/inf.v0", Name: "Dec"},
		"myapp/money.Amount":          {Path: "myapp/money", Name: "Amount"},
	} {
		t.Run(text, func(t *testing.T) {
			formats := loadOne(t, "source: a, out: a, go: {formats: {f: "+text+"}}").Go.Formats
			if len(formats) != 1 || formats[0].Text != "f" || formats[0].Type != want {
				t.Errorf("got %+v", formats)
			}
		})
	}
}

func TestFaultsInTheGoBlock(t *testing.T) {
	tests := []struct{ name, block, want string }{
		{"an unknown key", "{getter: true}", `:5:8: `},
		{"a package without its path", "{formats: {f: uuid.UUID}}", `:5:21: "uuid.UUID" is not a standard type`},
		{"a slip", "{formats: {f: time.time}}", `did you mean "time.Time"?`},
		{"a pointer", "{formats: {f: '*big.Int'}}", "leave out the *"},
		{"a type with no JSON text", "{formats: {f: net/url.URL}}", "url.URL does not read and write itself"},
		{"code", `{formats: {f: 'a.b/c"; import "d.E'}}`, "does not name an exported type"},
		{"a package alone", "{formats: {f: github.com/google/uuid}}", "write a type with its import path"},
		{"an unexported name", "{rename: {a: order_item}}", `:5:20: "order_item" cannot be the name`},
		{"a prefix without letters", "{trimPrefixes: [.]}", ":5:23: "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := load(t, "version: 1\ncatalogs:\n- source: a\n  out: a\n  go: "+test.block+"\n")
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}
