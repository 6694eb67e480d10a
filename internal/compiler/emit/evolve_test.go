package emit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/emit"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// holds checks that the bindings have each text. One that starts with ! must not be there.
func holds(t *testing.T, code *emit.Package, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, isUnwanted := strings.CutPrefix(text, "!")
		if strings.Contains(source(code), text) == isUnwanted {
			t.Errorf("%q is wrongly there or missing in %s", text, source(code))
		}
	}
}

// using returns a catalog that uses each of these definitions, which are objects with an enum.
func using(t *testing.T, style config.Go, names ...string) *emit.Catalog {
	t.Helper()
	var properties, definitions []string
	for i, name := range names {
		properties = append(properties, fmt.Sprintf("p%d: %s", i, ref(name)))
		definitions = append(definitions, name+": {properties: {kind: {enum: [a]}}}")
	}
	c := argument(t, "{properties: {"+strings.Join(properties, ", ")+"}}", strings.Join(definitions, ", "))
	c.Style = style
	return c
}

func renaming(pairs ...string) config.Go {
	var style config.Go
	for i := 0; i < len(pairs); i += 2 {
		rename := config.Rename{From: config.Word{Text: pairs[i]}, To: config.Word{Text: pairs[i+1]}}
		style.Renames = append(style.Renames, rename)
	}
	return style
}

func trimming(prefixes ...string) config.Go {
	var style config.Go
	for _, prefix := range prefixes {
		style.TrimPrefixes = append(style.TrimPrefixes, config.Word{Text: prefix})
	}
	return style
}

func TestRenames(t *testing.T) {
	t.Run("win over the lock, and can be taken back", func(t *testing.T) {
		locked := map[string]string{"#cart": "Basket", "#cart/kind": "BasketKind"}
		renamed := emitChecked(t, using(t, renaming("Basket", "Trolley"), "cart"), locked)
		holds(t, renamed, "P0 *Trolley", "TrolleyKindA TrolleyKind", "!Basket")
		holds(t, emitChecked(t, using(t, config.Go{}, "cart"), renamed.GoNames), "P0 *Basket", "BasketKindA")
	})
	t.Run("can swap two names", func(t *testing.T) {
		holds(t, emitChecked(t, using(t, renaming("A", "B", "B", "A"), "A", "B"), nil), "P0 *B", "P1 *A", "AKindA")
	})
	t.Run("keep their names from a newcomer", func(t *testing.T) {
		style := renaming("cart", "Trolley")
		before := emitChecked(t, using(t, style, "cart"), nil)
		holds(t, emitChecked(t, using(t, style, "cart", "Trolley"), before.GoNames), "P0 *Trolley ", "P1 *Trolley2")
	})
}

func TestTrimmedPrefixes(t *testing.T) {
	t.Run("end at a word, in any letter case, and the longest counts", func(t *testing.T) {
		c := using(t, trimming("IoK8sApi", "io.k8s.api.core"), "io.k8s.api.core.Pod", "io.k8s.api.Job", "io.k8s.apix.X")
		holds(t, emitChecked(t, c, nil), "P0 *Pod", "P1 *Job", "P2 *IoK8sApixX", "JobKindA")
	})
	t.Run("stay on a name that would clash, whatever comes or goes", func(t *testing.T) {
		style := trimming("a", "b")
		first := emitChecked(t, using(t, style, "b.Pod"), nil)
		second := emitChecked(t, using(t, style, "b.Pod", "a.Pod", "a.Client"), first.GoNames)
		holds(t, second, "P0 *Pod", "P1 *APod", "P2 *AClient")
		holds(t, emitChecked(t, using(t, style, "a.Pod"), second.GoNames), "P0 *APod")
	})
}

func TestAGoBlockThatDoesNotFit(t *testing.T) {
	misspelt := config.Format{Word: config.Word{Text: "datetime"}, Type: config.GoType{Name: "string"}}
	tests := []struct {
		name  string
		style config.Go
		want  string
	}{
		{"no such type", renaming("Ordre", "X"), `no type called "Ordre"`},
		{"a name that is taken", renaming("order", "Cart"), "the bindings already declare Cart"},
		{"a name of the client's", renaming("order", "New"), "the bindings already declare New"},
		{"one name for two", renaming("order", "X", "cart", "X"), "the bindings already declare X"},
		{"two names for one", renaming("order", "X", "Order", "Y"), "Order is already renamed"},
		{"an idle prefix", trimming("Ord"), `warning: no schema of these tools has a name that starts with "Ord"`},
		{"an idle format", config.Go{Formats: []config.Format{misspelt}}, `warning: no string or number`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			faults := emitChecked(t, using(t, test.style, "order", "cart"), nil).Diagnostics
			if len(faults) != 1 || !strings.Contains(faults.Error(), test.want) {
				t.Errorf("got %v", faults)
			}
		})
	}
}

func TestAPackageWhoseNameGeneratedCodeUses(t *testing.T) {
	c := argument(t, "{type: string, format: f}", "")
	typ := config.GoType{Path: "example.com/in", Name: "T"}
	c.Style.Formats = []config.Format{{Word: config.Word{Text: "f"}, Type: typ}}
	holds(t, emitGo(t, c, nil), `inpkg "example.com/in"`, "V inpkg.T")
}

func TestVariantsAreNamedAfterTheirTraits(t *testing.T) {
	union := func(branches ...string) *emit.Catalog {
		return argument(t, "{anyOf: ["+strings.Join(branches, ", ")+"]}", "")
	}
	const byID, byURL = "{properties: {note: {}, id: {}}}", "{properties: {note: {}, url: {}}}"

	t.Run("a property that no other has", func(t *testing.T) {
		holds(t, emitChecked(t, union(byID, byURL), nil), "AsID() (SendVWithID", "AsURL()", "!Object")
	})
	t.Run("the type of a property that they share", func(t *testing.T) {
		c := union("{properties: {labels: {type: array, items: {type: string}}}}",
			"{properties: {labels: {type: array, items: {type: object, properties: {name: {}}}}}}")
		holds(t, emitChecked(t, c, nil), "AsLabelStrings()", "AsLabelObjects()", "Labels []SendVLabel ")
	})
	t.Run("values", func(t *testing.T) {
		c := union("{enum: [now]}", "{enum: ['']}", "{type: integer}")
		holds(t, emitChecked(t, c, nil), "AsNow()", "AsEmpty()", "AsInteger()")
	})
	t.Run("not in a union that the lock knows with numbers", func(t *testing.T) {
		locked := map[string]string{"Send/input/v": "SendV"}
		holds(t, emitChecked(t, union(byID, byURL), locked), "AsObject()", "AsObject2() (SendVObject2")
	})
	t.Run("for good, when the vendor reorders and adds", func(t *testing.T) {
		before := emitChecked(t, union(byID, byURL), nil)
		after := union("{properties: {link: {}, url: {}}}", "{required: [key], properties: {key: {}, id: {}}}")
		holds(t, emitChecked(t, after, before.GoNames), "AsID() (SendVWithID", "AsURL() (SendVWithURL", "!AsKey")
	})
}

func TestALongUnionGetsAShorterName(t *testing.T) {
	const account, options = "customer_bank_account_holder_details", "payment_intent_type_specific_method_options"
	tests := []struct{ name, second, want string }{
		{"without the words that it repeats", "deleted_" + account, "V CustomerBankAccountHolderDetailsOrDeleted "},
		{"or after its first variant", options, "V CustomerBankAccountHolderDetailsUnion "},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			definitions := account + ": {properties: {a: {}}}, " + test.second + ": {properties: {b: {}}}"
			c := argument(t, "{anyOf: ["+ref(account)+", "+ref(test.second)+"]}", definitions)
			holds(t, emitChecked(t, c, nil), test.want)
		})
	}
}

func TestWhenAnOutputIsWrapped(t *testing.T) {
	body := func(name string) string { return "{content: {application/json: {schema: " + ref(name) + "}}}" }
	catalog := func(locked bool, answers *bool, other string) *emit.Catalog {
		c := testkit.Compiled(t, testkit.Spec(
			"paths: {/a: {post: {operationId: run, responses: {200: "+body("Done")+", 202: "+body(other)+"}}}}\n"+
				"components: {schemas: {Done: {properties: {a: {}}}, Ticket: {properties: {b: {}}}}}")).Bindings
		c.Tools[0].Locked = locked
		c.Style.Answers = answers
		return c
	}
	const wrapped, plain = "(RunOutput, error)", "(Done, error)"
	wasWrapped := emitGo(t, catalog(false, nil, "Ticket"), nil).GoNames
	tests := []struct {
		name    string
		catalog *emit.Catalog
		locked  map[string]string
		want    string
	}{
		{"a new tool", catalog(false, nil, "Ticket"), nil, wrapped},
		{"answers that are alike", catalog(false, new(true), "Done"), nil, plain},
		{"a tool that programs may call", catalog(true, nil, "Ticket"), nil, plain},
		{"the config asks", catalog(true, new(true), "Ticket"), nil, wrapped},
		{"the config declines", catalog(true, new(false), "Ticket"), wasWrapped, plain},
		{"the vendor drops the other answer", catalog(true, nil, "Done"), wasWrapped, wrapped},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) { holds(t, emitChecked(t, test.catalog, test.locked), test.want) })
	}
}

func TestComments(t *testing.T) {
	long := strings.Repeat("word ", 200)
	tests := []struct{ name, keywords, want string }{
		{"nothing to say", "title: x", "package test\n\ntype Card struct"},
		{"only the name", "description: A card.", "package test\n\ntype Card struct"},
		{"a description", "description: A way to pay.", "\n// Card: A way to pay.\ntype"},
		{"one that starts with the name", "description: Card pays.", "\n// Card pays.\ntype"},
		{"the flag", "description: Old., deprecated: true", "// Card: Old.\n//\n// Deprecated: the source marks it"},
		{"the flag alone", "deprecated: true", "\n\n// Deprecated: the source marks it so.\ntype"},
		{
			"a notice inside a paragraph", "description: 'Old. DEPRECATED: use Wallet.', deprecated: true",
			"// Card: Old.\n//\n// Deprecated: use Wallet.\ntype",
		},
		{"a notice past the cut", "description: '" + long + ". Deprecated: gone.'", "\n//\n// Deprecated: gone.\ntype"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			c := argument(t, ref("Card"), "Card: {properties: {a: {type: string}}, "+test.keywords+"}")
			if got := string(emitChecked(t, c, nil).Files["types.gen.go"]); !strings.Contains(got, test.want) {
				t.Errorf("want %q in\n%s", test.want, got)
			}
		})
	}
}

func TestAFieldKeepsItsNameBesideADefinitionOfItsProperty(t *testing.T) {
	c := argument(t, ref("Pet"), "Pet: {properties: {tag: {enum: [a]}, other: "+ref("Pet/properties/tag")+"}}")
	first := emitChecked(t, c, nil)
	holds(t, emitChecked(t, c, first.GoNames), "{ Tag *")

	earlier := map[string]string{"#Pet": "Pet", "#Pet.tag": "PetTag"}
	holds(t, emitChecked(t, c, emitGo(t, c, earlier).GoNames), "{ PetTag *")
}
