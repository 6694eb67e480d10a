package emit

import (
	"path"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

var (
	timeType   = config.GoType{Path: "time", Name: "Time"}
	numberType = config.GoType{Path: "encoding/json", Name: "Number"}
	byteType   = config.GoType{Name: "uint8"}
)

// usualFormats are those that toolc init gives types, whether a source has them or not.
var usualFormats = []string{"date-time", "date", "unix-time", "decimal"}

// formatted is the type that the config gives a scalar for its format.
type formatted struct {
	config.GoType
	// wire is the tag that tells the runtime how the value travels, or "" if the type's own JSON is right.
	wire string
}

// withFormat returns a builtin scalar as the config wants it.
func (t *typer) withFormat(typ *goType, flat *tree.Node, types schema.TypeSet) *goType {
	name := flat.Get("format").Str()
	if name == "" || typ.builtin == boolType || typ.builtin == bytesType {
		return typ
	}
	t.formatsMet[name] = true
	i := slices.IndexFunc(t.style.Formats, func(f config.Format) bool { return f.Text == name })
	if i < 0 {
		return typ
	}
	wanted, isString := t.style.Formats[i].Type, types == schema.String
	// Nothing says whether such a number counts seconds or milliseconds.
	isOfUnknownUnit := !isString && wanted == timeType && strings.HasPrefix(name, "date")
	if isOfUnknownUnit {
		return typ
	}
	return &goType{builtin: typ.builtin, format: &formatted{GoType: wanted, wire: wireForm(wanted, name, isString)}}
}

// wireForm returns the wire tag for a type that stands for a string or a number of some format.
func wireForm(typ config.GoType, format string, isString bool) string {
	writesString := typ == config.GoType{Name: "string"}
	writesNumber := typ == numberType || typ.Path == "" && !writesString
	switch {
	case typ == timeType && format == "date":
		return "date"
	case typ == timeType && !isString:
		return "unix"
	case typ == timeType && format == "unix-time":
		return "unix-string"
	case typ == timeType || isString && writesString || !isString && writesNumber:
		return ""
	case isString:
		return "string"
	}
	return "number"
}

// wire returns the tag that a field of this type needs, or "".
func (t *goType) wire() string {
	for t.elem != nil {
		t = t.elem
	}
	if t.format == nil {
		return ""
	}
	return t.format.wire
}

// plain returns the type as it would be without the config's formats.
func (t *goType) plain() *goType {
	switch {
	case t.format != nil:
		return builtin(t.builtin)
	case t.elem != nil:
		return wrap(t.wrapper, t.elem.plain())
	}
	return t
}

// standalone returns the type for a place that is no field, and so cannot have a wire tag.
func (t *goType) standalone() *goType {
	if t.wire() != "" {
		return t.plain()
	}
	return t
}

// warnOfIdleFormats reports the config's formats that no schema has, since they may be misspelt.
func (d *design) warnOfIdleFormats(faults *diag.List) {
	for _, format := range d.style.Formats {
		if !slices.Contains(d.formatsMet, format.Text) && !slices.Contains(usualFormats, format.Text) {
			faults.WarnOfConfig(format.Place, "no string or number of these tools has the format %q%s",
				format.Text, suggest.Perhaps(format.Text, d.formatsMet))
		}
	}
}

// localNames are those of generated code that would hide a package, or clash with one.
var localNames = []string{"c", "ctx", "data", "handler", "in", "manifestJSON", "ok", "options", "v", "value"}

// importAliases returns a name for each of the config's packages that cannot have its own.
func importAliases(formats []config.Format) map[string]string {
	aliases := map[string]string{}
	for _, format := range formats {
		if name := strings.ToLower(path.Base(format.Type.Path)); slices.Contains(localNames, name) {
			aliases[format.Type.Path] = name + "pkg"
		}
	}
	return aliases
}
