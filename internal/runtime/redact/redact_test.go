package redact_test

import (
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/redact"
)

func sender(t *testing.T) *model.Tool {
	t.Helper()
	spec := testkit.BodySpec(`{properties: {
  tenant: {type: string}, app_token: {type: string}, word: {$ref: '#/components/schemas/Word'},
  list: {type: array, items: {$ref: '#/components/schemas/Word'}},
  map: {type: object, additionalProperties: {type: string, format: password}},
  either: {oneOf: [{type: integer}, {type: string, format: password}]},
  rows: {type: array, items: {properties: {id: {type: integer}, word: {$ref: '#/components/schemas/Word'}}}},
  nest: {$ref: '#/components/schemas/Nest'},
  meta: {properties: {owner: {type: string}, secret: {type: string}, once: {type: string, writeOnly: true}}}}}`,
		`Word: {type: string, format: password}, Nest: {type: array, items: {$ref: '#/components/schemas/Nest'}}`)
	entry := config.Tool{Key: config.Word{Text: "send"}}
	for _, name := range []string{"tenant", "app_token", "meta.owner", "meta.secret"} {
		entry.Bound = append(entry.Bound, config.Word{Text: name})
	}
	compiled, err := testkit.Compile(spec, config.Catalog{Tools: []config.Tool{entry}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Catalog.Tools[0]
}

const supplied = `{"tenant":"t","app_token":"s","word":"w","meta":{"owner":"o","secret":"s"}}`

func TestForLog(t *testing.T) {
	tool := sender(t)
	for name, test := range map[string]struct{ given, want string }{
		"what the program supplies is left out": {supplied, `{"word":"***","meta":{}}`},
		"a schema says what is secret":          {`{"meta":{"once":"x"}}`, `{"meta":{"once":"***"}}`},
		"also of items, of a map's values and of a branch": {
			`{"list":["x"],"map":{"a":"x"},"either":"x"}`, `{"list":"***","map":"***","either":"***"}`,
		},
		"what stands beside a secret stays": {
			`{"rows":[{"id":1,"word":"x"}],"nest":[[]]}`, `{"rows":[{"id":1,"word":"***"}],"nest":[[]]}`,
		},
		"a name says so too, at any depth": {
			`{"a":[{"X-Api-Key":1,"newPassword":2,"accesstoken":3,"pin":4,"client_secrets":[5]}]}`,
			`{"a":[{"X-Api-Key":"***","newPassword":"***","accesstoken":"***","pin":"***","client_secrets":"***"}]}`,
		},
		"a token wherever the name has it": {
			`{"access_tokens":["x"],"token2":"x"}`, `{"access_tokens":"***","token2":"***"}`,
		},
		"innocent names stay": {
			`{"author":1,"shipping":2,"key":3,"max_tokens":4}`, `{"author":1,"shipping":2,"key":3,"max_tokens":4}`,
		},
		"what is not JSON is not kept": {`password=x`, `null`},
	} {
		t.Run(name, func(t *testing.T) {
			shown, _ := redact.ForLog(tool, []byte(test.given))
			testkit.SameJSON(t, shown, test.want)
		})
	}
	t.Run("large arguments are cut, and that is said", func(t *testing.T) {
		shown, cut := redact.ForLog(tool, []byte(`{"a":"`+strings.Repeat("x", 1<<20)+`"}`))
		if len(shown) > 16<<10 || cut == "" {
			t.Errorf("got %d bytes and the note %q", len(shown), cut)
		}
	})
}
