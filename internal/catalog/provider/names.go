package provider

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// longestName and unsafeInName are the rules for an argument's name that every provider accepts.
const longestName = 64

var unsafeInName = regexp.MustCompile(`[^a-zA-Z0-9_.-]+`)

func isSafeName(name string) bool {
	return name != "" && len(name) <= longestName && !unsafeInName.MatchString(name)
}

// safeNames maps the arguments whose names a provider would refuse to ones it
// takes. Tools from OpenAPI have none; a hand-written schema can.
func safeNames(root *tree.Node) map[string]string {
	properties := root.Get("properties")
	var unsafe []string
	for _, m := range properties.Entries() {
		if !isSafeName(m.Key) {
			unsafe = append(unsafe, m.Key)
		}
	}
	if unsafe == nil {
		return nil
	}
	picker := namePicker{taken: map[string]bool{}, lastNumber: map[string]int{}}
	for _, m := range properties.Members {
		picker.taken[m.Key] = true
	}
	renames := map[string]string{}
	for _, name := range unsafe {
		renames[name] = picker.pick(name)
	}
	return renames
}

type namePicker struct {
	taken map[string]bool
	// lastNumber holds the number that each stem was last given, so that counting does not start over.
	lastNumber map[string]int
}

// pick turns "filter[kind]" into "filter_kind", or into "filter_kind_2" if that is taken.
func (p namePicker) pick(unsafe string) string {
	const roomForNumber = len("_99999")
	cleaned := strings.Trim(unsafeInName.ReplaceAllString(unsafe, "_"), "_")
	name := cleaned[:min(len(cleaned), longestName)]
	stem := cleaned[:min(len(cleaned), longestName-roomForNumber)]
	for name == "" || p.taken[name] {
		p.lastNumber[stem] = max(2, p.lastNumber[stem]+1)
		name = stem + "_" + strconv.Itoa(p.lastNumber[stem])
	}
	p.taken[name] = true
	return name
}

// withSafeNames renames a root's properties where it must. It then drops the rules that could use their old names.
func withSafeNames(root *tree.Node) *tree.Node {
	renames := safeNames(root)
	if renames == nil {
		return root
	}
	required := root.Get("required").Map(func(_ string, name *tree.Node) *tree.Node {
		if safe, renamed := renames[name.Text]; renamed {
			return tree.NewString(safe)
		}
		return name
	})
	return root.
		Without("dependentRequired", "dependentSchemas", "propertyNames", "if", "then", "else").
		With("properties", renameKeys(root.Get("properties"), renames)).
		Set("required", required)
}

// withOriginalNames undoes renames. If an argument came under both names, the
// safe one stays, so that validation refuses it and neither value is lost in silence.
func withOriginalNames(args *tree.Node, renames map[string]string) *tree.Node {
	if renames == nil {
		return args
	}
	given := schema.IndexOf(args)
	originals := map[string]string{}
	for original, safe := range renames {
		if !given.Has(original) {
			originals[safe] = original
		}
	}
	return renameKeys(args, originals)
}

func renameKeys(object *tree.Node, renames map[string]string) *tree.Node {
	object = object.Copy()
	for i, m := range object.Members {
		if name, renamed := renames[m.Key]; renamed {
			object.Members[i].Key = name
		}
	}
	return object
}
