package emit

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/toolc/toolc/internal/catalog/model"
)

// The packages that generated code imports.
const (
	runtimePath = "github.com/toolc/toolc"
	bindPath    = runtimePath + "/bind"
)

func (d *design) clientFile(c *model.Catalog, options Options) *file {
	f := d.newFile(clientFile, options)
	f.head.PackageComment("// Package " + options.Package + " holds the typed bindings of the tools in TOOLS.md.")
	f.head.Anon("embed")
	f.add(func(g *jen.Group) { d.writeClient(g, c) })
	return f
}

// toolsFile holds each tool's name, Input and method.
func (d *design) toolsFile(options Options) *file {
	f := d.newFile(toolsFile, options)
	for _, m := range d.methods {
		f.add(m.write)
	}
	return f
}

// typesFile holds every type that is not an Input.
func (d *design) typesFile(options Options) *file {
	f := d.newFile(typesFile, options)
	for _, declared := range d.declsByName() {
		if !declared.isInput() {
			f.add(declared.write)
		}
	}
	return f
}

func (d *design) declsByName() []*decl {
	byName := func(a, b *decl) int { return cmp.Compare(a.name, b.name) }
	return slices.SortedFunc(slices.Values(d.decls), byName)
}

// file is a Go file that is formatted a declaration at a time, so that a
// catalog of any size never has its whole syntax tree in memory.
type file struct {
	name string
	// head is the comments, the package clause, and the imports that the body has needed so far.
	head *jen.File
	body bytes.Buffer
	// err is the first failure, after which nothing more is added.
	err error
}

func (d *design) newFile(name string, options Options) *file {
	head := jen.NewFile(options.Package)
	head.HeaderComment("// " + options.Header)
	head.ImportNames(map[string]string{runtimePath: "toolc", bindPath: "bind"})
	for path, alias := range importAliases(d.style.Formats) {
		head.ImportAlias(path, alias)
	}
	return &file{name: name, head: head}
}

// add appends the declarations that write makes, after one empty line.
func (f *file) add(write func(*jen.Group)) {
	if f.err != nil {
		return
	}
	// gofmt takes a comment on the first line of a fragment for no part of the
	// doc comment below it, and would drop the break before the second paragraph.
	code := jen.CustomFunc(jen.Options{Separator: "\n"}, func(g *jen.Group) {
		g.Line()
		write(g)
	})
	var formatted bytes.Buffer
	f.err = code.RenderWithFile(&formatted, f.head)
	f.body.WriteByte('\n')
	f.body.Write(bytes.Trim(formatted.Bytes(), "\n"))
	f.body.WriteByte('\n')
}

// source returns the file, or nil if nothing was added to it.
func (f *file) source() ([]byte, error) {
	if f.body.Len() == 0 {
		return nil, f.err
	}
	var head bytes.Buffer
	if err := errors.Join(f.err, f.head.Render(&head)); err != nil {
		return nil, err
	}
	return append(groupImports(head.Bytes()), f.body.Bytes()...), nil
}

// groupImports puts the standard library before the other imports, and an empty line between, as goimports would.
func groupImports(head []byte) []byte {
	before, list, hasList := bytes.Cut(head, []byte("\nimport (\n"))
	if !hasList {
		return head
	}
	var standard, others []byte
	for line := range bytes.Lines(bytes.TrimSuffix(list, []byte(")\n"))) {
		_, path, _ := bytes.Cut(line, []byte(`"`))
		host, _, _ := bytes.Cut(path, []byte("/"))
		if bytes.Contains(host, []byte(".")) {
			others = append(others, line...)
		} else {
			standard = append(standard, line...)
		}
	}
	if standard != nil && others != nil {
		standard = append(standard, '\n')
	}
	return slices.Concat(before, []byte("\nimport (\n"), standard, others, []byte(")\n"))
}
