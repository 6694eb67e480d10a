package cli

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/handle"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/text/charset"
)

// An argumentFile is one --file, opened.
type argumentFile struct {
	argument, name string
	content        io.Reader
}

// openFiles opens what --file names. others are the command's arguments, any of which may have taken stdin.
func (a *app) openFiles(flags, others []string) (files []argumentFile, closeAll func(), err error) {
	var opened []*os.File
	closeAll = func() {
		for _, file := range opened {
			_ = file.Close() // It was only read.
		}
	}
	stdinIsTaken := slices.Contains(others, "-")
	for _, flag := range flags {
		argument, name, _ := strings.Cut(flag, "=")
		switch {
		case argument == "" || name == "":
			return nil, closeAll, usagef("--file takes NAME=FILE, where NAME is an argument of the tool")
		case name == "-" && stdinIsTaken:
			return nil, closeAll, usagef("stdin can be read only once; give --file %s a file", argument)
		case name == "-":
			stdinIsTaken = true
			// The wrapper hides the name of stdin, which is no name for an upload.
			files = append(files, argumentFile{argument: argument, name: "stdin", content: unnamed(a.stdin)})
			continue
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, closeAll, fmt.Errorf("--file %s: %w", argument, err)
		}
		opened = append(opened, file)
		files = append(files, argumentFile{argument: argument, name: name, content: file})
	}
	return files, closeAll, nil
}

// unnamed leaves a reader only the means to read and to seek.
func unnamed(reader io.Reader) io.Reader {
	if seeker, canSeek := reader.(io.ReadSeeker); canSeek {
		return struct{ io.ReadSeeker }{seeker}
	}
	return reader
}

// addFile makes an upload of a file that can be one, and reads any other into the arguments.
func (r *request) addFile(file argumentFile, limit int) error {
	tool, found := r.set.Lookup(r.tool)
	if !found {
		// The call says so.
		return nil
	}
	place := pipe.PlaceOf(handle.Model(tool), file.argument)
	if canUpload(handle.Model(tool).Plan(), place) {
		r.options = append(r.options, toolc.Upload(file.argument, file.content))
		return nil
	}
	value, err := file.value(place, limit)
	if err != nil {
		return usagef("--file %s: %v", file.argument, err)
	}
	args, isSound := parseObject(r.arguments)
	if !isSound {
		// The call says what is wrong with them.
		return nil
	}
	args, fault := place.Fill(args, value)
	if fault != nil {
		return usagef("the argument %s %s", file.argument, fault.Message)
	}
	r.arguments = args.JSON()
	return nil
}

// canUpload reports whether an argument is a file or a text that goes into the body without being escaped.
func canUpload(plan model.HTTP, place pipe.Place) bool {
	body := plan.Body
	switch {
	case body == nil || plan.HasParam(place.Path[0]):
		return false
	case place.Base64 != nil:
		return body.Encoding != model.EncodeForm || body.Upload != nil
	}
	return body.OnlyFiles || body.Encoding == model.EncodeText && slices.Equal(place.Path, []string{body.Arg})
}

// value reads a file as what its argument takes: base64, text or JSON.
func (f argumentFile) value(place pipe.Place, limit int) (*tree.Node, error) {
	// This leaves room for UTF-32 and its mark, so that the limit is the call's to apply.
	most := 4*int64(limit) + 4
	data, err := io.ReadAll(io.LimitReader(f.content, most+1))
	switch {
	case err != nil:
		return nil, err
	case int64(len(data)) > most:
		return nil, fmt.Errorf("%s is larger than the %d bytes that --max-argument-bytes allows", f.name, limit)
	case place.Base64 != nil:
		return tree.NewString(place.Base64.EncodeToString(data)), nil
	}
	text, _ := charset.Decode(data)
	if place.Types&^schema.Null == schema.String {
		return tree.NewString(text), nil
	}
	value, err := parseOnce(text)
	switch {
	case err == nil:
		return value, nil
	case place.Types.Has(schema.String):
		return tree.NewString(text), nil
	}
	return nil, fmt.Errorf("%s must hold JSON: %w", f.name, err)
}

// parseOnce parses JSON that has no key twice, since one of the two values would be lost.
func parseOnce(text string) (*tree.Node, error) {
	var repeat error
	note := func(key string, _ tree.Pos) { repeat = fmt.Errorf("the key %q is given more than once", key) }
	value, err := tree.Parse(text, tree.ParseOptions{OnDuplicate: note})
	return value, errors.Join(err, repeat)
}

func parseObject(arguments []byte) (object *tree.Node, isSound bool) {
	text := strings.TrimSpace(string(arguments))
	if text == "" || text == "null" {
		return tree.NewObject(), true
	}
	object, err := parseOnce(text)
	return object, err == nil && object.Is(tree.Object)
}

// An outputFile gets an answer under another name, so that a call which fails leaves an earlier file as it was.
type outputFile struct {
	*os.File
	// final is the name that it takes when it is whole, or "" for a device or a pipe, which is written directly.
	final string
}

func createOutput(name string) (*outputFile, error) {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	earlier, err := os.Stat(name)
	exists := err == nil
	if exists && !earlier.Mode().IsRegular() {
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		return &outputFile{File: file}, err
	}
	mode := fs.FileMode(0o666)
	if exists {
		mode = earlier.Mode().Perm()
	}
	partial := filepath.Join(filepath.Dir(name), ".toolc-"+rand.Text()+".part")
	file, err := os.OpenFile(partial, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		failure.Path = name
	}
	return &outputFile{File: file, final: name}, err
}

// keep gives the file its name.
func (o *outputFile) keep() error {
	if err := o.Close(); err != nil || o.final == "" {
		return err
	}
	return os.Rename(o.Name(), o.final)
}

// discard removes what keep has not kept.
func (o *outputFile) discard() {
	// After keep, both fail because there is nothing left to do.
	_ = o.Close()
	if o.final != "" {
		_ = os.Remove(o.Name())
	}
}
