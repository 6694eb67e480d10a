package openapi

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/naming"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// uploader joins the multipart form of a body to the arguments of the usual one.
type uploader struct {
	*reader
	in    *input
	body  *body
	namer argumentNamer
	plan  *model.Upload
	// usual has the properties of the usual form.
	usual schema.Index
	// memberOf maps a property of the multipart form to the name that the caller gives it under.
	memberOf map[string]string
}

func (r *reader) addUpload(in *input, b *body, namer argumentNamer) {
	usual := r.propertiesOfAll(b.schema)
	u := uploader{
		reader:   r,
		in:       in,
		body:     b,
		namer:    namer,
		plan:     &model.Upload{Media: b.upload.plan.Media},
		usual:    schema.IndexOf(usual),
		memberOf: map[string]string{},
	}
	for _, property := range usual.Keys() {
		u.memberOf[property] = cmp.Or(in.argumentOf[property], property)
		// An added argument joins the members of a body that is one argument, so it must differ from them too.
		namer.take(u.memberOf[property])
	}
	fields := u.usableFields()
	properties := r.propertiesOfAll(b.upload.schema).Members
	u.addArguments(properties, fields)
	merged := mergedBody{properties: slices.Concat(usual.Members, u.added(properties)), argumentOf: u.memberOf}
	u.plan.Fields = merged.fields(fields)
	b.plan.Upload = u.plan
}

// propertiesOfAll returns the properties of a schema, or of any of its branches.
func (r *reader) propertiesOfAll(s *tree.Node) *tree.Node {
	all := tree.NewObject()
	seen := map[string]bool{}
	for _, flat := range r.defs.Alternatives(s) {
		for _, m := range allProperties(flat).Members {
			if !seen[m.Key] {
				all.Add(m.Key, m.Value)
			}
			seen[m.Key] = true
		}
	}
	return all
}

// usableFields returns the form's fields. A file stays one only if the caller can give it as base64.
func (u uploader) usableFields() []model.Field {
	fields := slices.Clone(u.body.upload.plan.Fields)
	for i, field := range fields {
		shared := u.usual.Get(field.Arg)
		if !field.File || shared == nil {
			continue
		}
		switch {
		case u.holdsFiles(shared):
			u.shareFile(field.Arg)
		case !u.takesBase64(shared):
			fields[i] = plainField(field.Arg)
		}
	}
	return fields
}

// takesBase64 reports whether a property takes a string or a list of them.
func (r *reader) takesBase64(property *tree.Node) bool {
	if r.typesBesidesNull(property) == schema.Array {
		property = r.defs.Flatten(property).Get("items")
	}
	return r.defs.Types(property).Has(schema.String)
}

// shareFile is for a property that the usual form calls a file too, though it cannot carry one.
func (u uploader) shareFile(property string) {
	member := u.memberOf[property]
	u.plan.Files = append(u.plan.Files, member)
	if u.body.plan.Arg == "" {
		u.in.properties.Set(member, u.inBase64(u.in.properties.Get(member)))
	}
}

// addArguments makes an argument of each property that only the multipart form has.
func (u uploader) addArguments(properties []tree.Member, fields []model.Field) {
	unused := map[string]bool{}
	for i, field := range u.body.upload.plan.Fields {
		unused[field.FilenameArg] = field.File && !fields[i].File
	}
	for _, m := range properties {
		if u.usual.Has(m.Key) || unused[m.Key] {
			continue
		}
		argument := u.namer.takeNearest(naming.Argument(m.Key))
		u.memberOf[m.Key] = argument
		u.plan.Args = append(u.plan.Args, argument)
		u.in.add(argument, m.Value, false)
	}
}

// added returns those of the properties that have become arguments of their own.
func (u uploader) added(properties []tree.Member) []tree.Member {
	isOther := func(m tree.Member) bool { return u.usual.Has(m.Key) || u.memberOf[m.Key] == "" }
	return slices.DeleteFunc(slices.Clone(properties), isOther)
}

// uploadStandsAlone reports whether a file can be given without the argument that holds the usual body.
func (r *reader) uploadStandsAlone(b *body) bool {
	if b.upload == nil {
		return false
	}
	usual := schema.IndexOf(r.propertiesOfAll(b.schema))
	isAdded := func(field model.Field) bool { return field.File && !usual.Has(field.Arg) }
	return slices.ContainsFunc(b.upload.plan.Fields, isAdded)
}
