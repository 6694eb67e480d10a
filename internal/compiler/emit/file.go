package emit

import (
	"bytes"
	"errors"

	"github.com/dave/jennifer/jen"
)

// file is a Go file that is formatted a declaration at a time, so that a
// catalog of any size never has its whole syntax tree in memory.
type file struct {
	*jen.File
	body bytes.Buffer
	err  error
}

func newFile(options Options) *file {
	f := &file{File: jen.NewFile(options.Package)}
	f.HeaderComment("// " + options.Header)
	f.ImportNames(map[string]string{runtimePath: "toolc", bindPath: "bind"})
	return f
}

func (f *file) add(write func(*jen.Group)) {
	if f.err != nil {
		return
	}
	f.body.WriteByte('\n')
	f.err = jen.CustomFunc(jen.Options{Separator: "\n"}, write).RenderWithFile(&f.body, f.File)
	f.body.Truncate(len(bytes.TrimRight(f.body.Bytes(), "\n")))
	f.body.WriteByte('\n')
}

// source returns the file, or nil if nothing was added to it.
func (f *file) source() ([]byte, error) {
	if f.body.Len() == 0 {
		return nil, f.err
	}
	var head bytes.Buffer
	err := errors.Join(f.err, f.Render(&head))
	// As goimports would, set the standard library apart.
	text := head.Bytes()
	if at := bytes.Index(text, []byte("\"\n\t\""+runtimePath)); at >= 0 && !bytes.HasSuffix(text[:at], []byte(runtimePath)) {
		text = bytes.Join([][]byte{text[:at+1], text[at+1:]}, []byte("\n"))
	}
	return append(text, f.body.Bytes()...), err
}
