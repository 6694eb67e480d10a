package openapi

import (
	"cmp"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const base64Note = "The content, which JSON carries as base64."

// fileSchema stands for content that the caller gives in base64.
func fileSchema(flat *tree.Node, media string) *tree.Node {
	if media == "" || httpsyntax.IsRange(media) {
		media = mediaBinary
	}
	return schema.OfType("string").
		AddText("contentEncoding", "base64").
		AddText("contentMediaType", media).
		AddText("description", descriptionWith(flat, base64Note))
}

// isFile reports whether a flat schema is that of raw bytes. OpenAPI 3.0 says
// so with a format, and 3.1 with a media type that has no contentEncoding.
func isFile(flat *tree.Node) bool {
	if flat.Get("format").Str() == "binary" {
		return true
	}
	media := httpsyntax.Essence(flat.Get("contentMediaType").Str())
	return media != "" && !httpsyntax.IsJSON(media) && !flat.Has("contentEncoding", "properties")
}

// isFilePart also takes a contentEncoding of binary, which some authors write for OpenAPI 3.0's format.
func isFilePart(flat *tree.Node) bool {
	return isFile(flat) || flat.Get("contentEncoding").Str() == "binary"
}

// fileForms holds the flat schemas under which a property takes files. A union can have both.
type fileForms struct {
	single *tree.Node
	// list has its items flattened too.
	list *tree.Node
	// orValue is set if the property takes any value, of which only base64 is a file.
	orValue bool
}

func (f fileForms) takesFiles() bool { return f.single != nil || f.list != nil }

// fileFormsOf finds none unless every alternative of the property is a file or a list of files.
func (r *reader) fileFormsOf(property *tree.Node) fileForms {
	var forms fileForms
	for _, flat := range r.defs.Alternatives(property) {
		items := r.defs.Flatten(flat.Get("items"))
		switch {
		case isFilePart(items):
			forms.list = flat.With("items", items)
		case isFilePart(flat):
			forms.single = flat
		default:
			return fileForms{}
		}
	}
	return forms
}

func (r *reader) holdsFiles(property *tree.Node) bool { return r.fileFormsOf(property).takesFiles() }

// hasFile reports whether any property of a body holds files.
func (r *reader) hasFile(s *tree.Node) bool {
	properties := r.defs.Flatten(s).Get("properties").Entries()
	return slices.ContainsFunc(properties, func(m tree.Member) bool { return r.holdsFiles(m.Value) })
}

// markFiles marks a multipart body's files in its plan, and gives each an argument for its name.
func (r *reader) markFiles(b *body) {
	marker := fileMarker{reader: r, plan: b.plan, positions: map[string]int{}}
	for i, field := range b.plan.Fields {
		marker.positions[field.Arg] = i
	}
	b.schema = marker.rewrite(b.schema, 0)
}

// fileMarker does the work of one markFiles.
type fileMarker struct {
	*reader
	plan *model.Body
	// positions maps a property to its place in the plan's Fields.
	positions map[string]int
}

// deepestUnion is how far into a body's nested unions files are looked for.
const deepestUnion = 2

// rewrite returns a body's schema, or a branch of it, with its files as arguments. It is s if it has none.
func (f fileMarker) rewrite(s *tree.Node, depth int) *tree.Node {
	flat := f.defs.Flatten(s)
	rewritten := schema.Map(flat, func(keyword string, sub *tree.Node) *tree.Node {
		switch {
		case (keyword == "oneOf" || keyword == "anyOf") && depth < deepestUnion:
			return f.rewrite(sub, depth+1)
		case keyword == "additionalProperties" && !flat.Has("properties") && f.holdsFiles(sub):
			f.plan.OnlyFiles = true
			return fileSchema(f.defs.Flatten(sub), "")
		}
		return sub
	})
	if properties, changed := f.rewriteProperties(flat); changed {
		return rewritten.With("properties", properties)
	}
	if rewritten != flat {
		return rewritten
	}
	return s
}

func (f fileMarker) rewriteProperties(flat *tree.Node) (properties *tree.Node, changed bool) {
	properties = tree.NewObject()
	taken := schema.Properties(flat)
	for _, m := range flat.Get("properties").Entries() {
		planned := f.planned(m.Key)
		forms := f.filesOfPart(m.Value, planned)
		if !forms.takesFiles() {
			written := f.asWrittenOut(m.Value, planned)
			changed = changed || written != m.Value
			properties.Add(m.Key, written)
			continue
		}
		changed = true
		field := f.field(m.Key)
		forms.mark(field)
		field.FilenameArg = m.Key + "_filename"
		for taken.Has(field.FilenameArg) {
			field.FilenameArg += "_"
		}
		content, name := forms.arguments(field)
		types := f.defs.Types(m.Value)
		if types.Has(schema.Null) && types != schema.AnyType {
			content = schema.OrNull(content)
		}
		properties.Add(m.Key, content).Add(field.FilenameArg, name)
	}
	return properties, changed
}

// planned returns a property's field as the plan has it so far.
func (f fileMarker) planned(property string) model.Field {
	if i, listed := f.positions[property]; listed {
		return f.plan.Fields[i]
	}
	return plainField(property)
}

// field returns a property's field in the plan, which it adds if need be.
func (f fileMarker) field(property string) *model.Field {
	if _, listed := f.positions[property]; !listed {
		f.positions[property] = len(f.plan.Fields)
		f.plan.Fields = append(f.plan.Fields, plainField(property))
	}
	return &f.plan.Fields[f.positions[property]]
}

// file returns the flat schema of one file.
func (f fileForms) file() *tree.Node { return cmp.Or(f.single, f.list.Get("items")) }

// mark makes a field that of a file. It has the schema's media type, unless the part has its own.
func (f fileForms) mark(field *model.Field) {
	field.File = true
	field.OrValue = f.orValue
	media := httpsyntax.Essence(f.file().Get("contentMediaType").Str())
	if field.ContentType == "" && (field.Choices == "" || !httpsyntax.IsRange(media)) {
		setPartMedia(field, media)
	}
}

// content returns the schema of one file's content.
func (f fileForms) content(flat *tree.Node, field *model.Field) *tree.Node {
	if !f.orValue {
		return fileSchema(flat, field.ContentType)
	}
	note := descriptionWith(flat, "Base64 is sent as a file's content, and any other value as it is.")
	return tree.NewObject().AddText("description", note)
}

// arguments returns the schemas of a file field's content and of its name.
func (f fileForms) arguments(field *model.Field) (content, name *tree.Node) {
	content = f.content(f.file(), field)
	name = schema.OfType("string").AddText("description", "The name of the file in "+field.Arg+".")
	if f.list == nil {
		return content, name
	}
	contents := f.list.With("items", content)
	names := schema.OfType("array").
		Add("items", schema.OfType("string")).
		AddText("description", "The names of the files in "+field.Arg+", in order.")
	if f.single == nil {
		return contents, names
	}
	return schema.AnyOf(content, contents), schema.AnyOf(name, names)
}
