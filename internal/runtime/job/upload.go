package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// longestName is the contract's limit on the name of a file, in characters.
const longestName = 200

// Inspect holds files to a tool's rules. It returns them with the size and the type that their bytes have.
func Inspect(ctx context.Context, tool *model.Tool, files []File) ([]File, error) {
	rules := tool.FileRules()
	if len(files) < rules.Min || len(files) > rules.Max {
		return nil, WrongCount(tool)
	}
	inspected := make([]File, len(files))
	for i, file := range files {
		head, size, err := peek(ctx, file)
		if errors.As(err, new(*problem.Error)) {
			return nil, err
		}
		if err != nil {
			return nil, StorageFailed(err)
		}
		name := CleanName(file.Name)
		if size > rules.MaxBytes {
			return nil, TooLarge(tool, name)
		}
		media, accepted := judgeType(head, file.MIME, rules.Accept)
		if !accepted {
			const format = "by its bytes, %q is %s; %s takes %s"
			takes := phrase.List(rules.Accept, 20)
			return nil, problem.Errorf(problem.FileUnsupported, format, name, media, tool.Name, takes)
		}
		inspected[i] = File{Name: name, MIME: media, Size: size, Open: file.Open}
	}
	return inspected, nil
}

// peek returns as much of a file as tells its type, and its size.
func peek(ctx context.Context, file File) (head []byte, size int64, err error) {
	content, err := file.Open(ctx)
	if err != nil {
		return nil, 0, err
	}
	defer content.Close()
	head, err = io.ReadAll(io.LimitReader(content, sniffBytes))
	if err != nil {
		return nil, 0, err
	}
	size, err = content.Seek(0, io.SeekEnd)
	return head, size, err
}

// WrongCount returns the error for a call with too few or too many files.
func WrongCount(tool *model.Tool) *problem.Error {
	rules := tool.FileRules()
	takes := fmt.Sprintf("%d to %d files", rules.Min, rules.Max)
	switch rules.Max {
	case 0:
		takes = "no files"
	case rules.Min:
		takes = "exactly " + phrase.Count(rules.Max, "file")
	}
	return problem.Errorf(problem.RunInvalid, "%s takes %s", tool.Name, takes)
}

// TooLarge returns the error for a file that passes the tool's limit.
func TooLarge(tool *model.Tool, name string) *problem.Error {
	const format = "%q is larger than the %d bytes that %s takes"
	return problem.Errorf(problem.FileTooLarge, format, name, tool.FileRules().MaxBytes, tool.Name)
}

// CleanName makes a label of a file's name. The result is no path on any system, and is never empty.
func CleanName(name string) string {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	name = strings.Map(func(r rune) rune {
		// A colon names a drive on Windows, and a mark of direction can disguise an extension.
		if r == ':' || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return '_'
		}
		return r
	}, name)
	name = strings.TrimSpace(name)
	if strings.Trim(name, ". ") == "" {
		return "file"
	}
	return strings.TrimSpace(phrase.Clip(name, longestName))
}

// Resolve returns the result file that a {job_id, index} names, if its job is the client's own.
func (c Client) Resolve(ctx context.Context, reference *tree.Node) (File, error) {
	if reference.Has("media_id") {
		const detail = "this server has no media store; upload the file, or name a job's with job_id and index"
		return File{}, problem.Errorf(problem.FileNotFound, detail)
	}
	id, index := reference.Get("job_id").Str(), reference.Get("index").Count()
	const format = "no job of yours has the file %d of %q; the job must have succeeded, and not yet have expired"
	missing := problem.Errorf(problem.FileNotFound, format, index, phrase.Clip(id, 60))
	if c.Queue == nil {
		return File{}, missing
	}
	earlier, err := c.Queue.Get(ctx, c.Owner, id)
	if problem.Has(err, problem.JobNotFound) {
		return File{}, missing
	}
	if err != nil {
		return File{}, err
	}
	if index >= int64(len(earlier.Files)) {
		return File{}, missing
	}
	return earlier.Files[index], nil
}

// OpenerOf returns the Open of a file whose content someone else closes. Each call starts it from the beginning.
func OpenerOf(content io.ReadSeeker) func(context.Context) (io.ReadSeekCloser, error) {
	return func(context.Context) (io.ReadSeekCloser, error) {
		_, err := content.Seek(0, io.SeekStart)
		return unclosed{content}, err
	}
}

type unclosed struct{ io.ReadSeeker }

func (unclosed) Close() error { return nil }
