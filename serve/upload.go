package serve

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/registry/contract"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/charset"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

func isMultipart(r *http.Request) bool {
	return httpsyntax.Essence(r.Header.Get("Content-Type")) == "multipart/form-data"
}

// An upload is a multipart run request. Its files wait on disk until it is closed.
type upload struct {
	tool *model.Tool
	// dir is where the files wait, and textBytes is how long a text part may be.
	dir       string
	textBytes int

	texts   map[string][]byte
	files   []job.File
	spooled []*os.File
}

// readUpload returns the run request of a multipart body. Call release once its files have been used.
func (s *server) readUpload(
	w http.ResponseWriter, r *http.Request, tool *model.Tool,
) (_ *runRequest, release func(), _ *toolc.Error) {
	select {
	case s.jobs.uploads <- struct{}{}:
		defer func() { <-s.jobs.uploads }()
	default:
		return nil, nil, busy()
	}
	u := &upload{tool: tool, dir: s.jobs.spoolDir(), textBytes: s.MaxRequestBytes, texts: map[string][]byte{}}
	envelope, err := u.receive(w, r)
	if err != nil {
		u.close()
		return nil, nil, s.jobs.refusal(err)
	}
	request, refused := s.requests.interpret(r, tool, envelope, u.files)
	if refused != nil {
		u.close()
		return nil, nil, refused
	}
	return request, sync.OnceFunc(u.close), nil
}

// receive reads the body, and returns its text parts as the JSON of a run request.
func (u *upload) receive(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	rules := u.tool.FileRules()
	control := http.NewResponseController(w)
	body := &pacedBody{ReadCloser: r.Body, control: control, deadline: time.Now().Add(uploadGrace)}
	defer body.end()
	largest := int64(rules.Max)*rules.MaxBytes + int64(u.textBytes) + contract.EnvelopeBytes
	if err := u.readParts(http.MaxBytesReader(w, body, largest), r.Header.Get("Content-Type")); err != nil {
		// Many clients read no answer until they have sent everything, and would see only a broken connection.
		const mostDrained = 64 << 20
		_, _ = io.CopyN(io.Discard, body, mostDrained)
		return nil, err
	}
	return u.envelope()
}

// cutOff is a reader that says that there should have been more.
type cutOff struct{}

func (cutOff) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }

func (u *upload) readParts(body io.Reader, contentType string) error {
	_, parameters, err := mime.ParseMediaType(contentType)
	if err != nil {
		return u.unreadable(err)
	}
	// The reader takes an EOF within a part's headers for a proper end, and the tool would run without that part.
	// So it gets no EOF, and can end only at the last boundary. That may lack its line end.
	parts := multipart.NewReader(io.MultiReader(body, strings.NewReader("\r\n"), cutOff{}), parameters["boundary"])
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return u.unreadable(err)
		}
		if err := u.readPart(part); err != nil {
			return err
		}
	}
}

func (u *upload) readPart(part *multipart.Part) error {
	switch name := part.FormName(); name {
	case "file", "files":
		return u.readFile(part)
	case "input", "wait_ms", "idempotency_key":
		return u.readText(name, part)
	case "":
		const format = `a part has the Content-Disposition %q; write it as form-data; name="file"; filename="a b.png"`
		return problem.Errorf(problem.RunInvalid, format, phrase.Clip(part.Header.Get("Content-Disposition"), 200))
	default:
		const format = "a run takes the parts file, files, input, wait_ms and idempotency_key, and not %q"
		return problem.Errorf(problem.RunInvalid, format, phrase.Clip(name, 60))
	}
}

func (u *upload) readText(name string, part io.Reader) error {
	if u.texts[name] != nil {
		return problem.Errorf(problem.RunInvalid, "the part %s is repeated", name)
	}
	text, err := io.ReadAll(io.LimitReader(part, int64(u.textBytes)+1))
	if err != nil {
		return u.unreadable(err)
	}
	if len(text) > u.textBytes {
		const format = "the part %s is larger than %d bytes; send less"
		return problem.Errorf(problem.InputTooLarge, format, name, u.textBytes)
	}
	// A part may be a file as an editor saved it.
	if narrow, wasWide := charset.DecodeWide(text, ""); wasWide {
		text = []byte(narrow)
	}
	u.texts[name] = append([]byte{}, bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff")))...)
	return nil
}

func (u *upload) readFile(part *multipart.Part) error {
	rules := u.tool.FileRules()
	content := bufio.NewReader(part)
	// A part without a name or content is what a browser sends for a field in which no file was chosen.
	if _, err := content.Peek(1); errors.Is(err, io.EOF) && part.FileName() == "" {
		return nil
	}
	if len(u.files) == rules.Max {
		return job.WrongCount(u.tool)
	}
	spooled, err := os.CreateTemp(u.dir, "upload-")
	if err != nil {
		return job.StorageFailed(err)
	}
	u.spooled = append(u.spooled, spooled)
	// Without a name, the file cannot outlast a process that is killed. Windows allows this only once it is closed.
	_ = os.Remove(spooled.Name())

	name := job.CleanName(part.FileName())
	digest := sha256.New()
	size, err := io.Copy(io.MultiWriter(spooled, digest), io.LimitReader(content, rules.MaxBytes+1))
	switch {
	case errors.As(err, new(*fs.PathError)):
		return job.StorageFailed(err)
	case err != nil:
		return u.unreadable(err)
	case size > rules.MaxBytes:
		return job.TooLarge(u.tool, name)
	}
	u.files = append(u.files, job.File{
		Name:   name,
		MIME:   part.Header.Get("Content-Type"),
		SHA256: hex.EncodeToString(digest.Sum(nil)),
		Open: func(ctx context.Context) (io.ReadSeekCloser, error) {
			return job.OpenerOf(io.NewSectionReader(spooled, 0, size))(ctx)
		},
	})
	return nil
}

func (u *upload) unreadable(cause error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](cause); ok {
		const format = "the request is larger than the %d bytes that %s takes"
		return problem.Errorf(problem.FileTooLarge, format, tooLarge.Limit, u.tool.Name)
	}
	if errors.Is(cause, os.ErrDeadlineExceeded) {
		return problem.Errorf(problem.RunInvalid, "the upload was too slow, and was cut off")
	}
	return problem.Errorf(problem.RunInvalid, "the multipart body cannot be read: %s", phrase.Clip(cause.Error(), 200))
}

// envelope returns the text parts as a JSON request has them, so that both forms are held to one schema.
func (u *upload) envelope() ([]byte, error) {
	var members [][]byte
	for _, name := range []string{"input", "wait_ms"} {
		text := u.texts[name]
		if len(text) == 0 {
			continue
		}
		if !json.Valid(text) {
			_, err := tree.ParseBytes(text)
			return nil, problem.Errorf(problem.RunInvalid, "the part %s is not JSON: %v", name, err)
		}
		members = append(members, append([]byte(`"`+name+`":`), text...))
	}
	if key := u.texts["idempotency_key"]; len(key) > 0 {
		members = append(members, tree.AppendString([]byte(`"idempotency_key":`), string(key)))
	}
	return []byte("{" + string(bytes.Join(members, []byte(","))) + "}"), nil
}

func (u *upload) close() {
	for _, spooled := range u.spooled {
		spooled.Close()
		_ = os.Remove(spooled.Name())
	}
}

// An upload may take uploadGrace, and a second more for each slowestUpload bytes that have come.
const (
	uploadGrace   = 30 * time.Second
	slowestUpload = 16 << 10
)

// A pacedBody must keep coming. That gives a large file more time than a server's
// fixed limit would, and keeps a trickle from holding one of the slots for uploads.
type pacedBody struct {
	io.ReadCloser
	control  *http.ResponseController
	deadline time.Time
}

func (b *pacedBody) Read(p []byte) (int, error) {
	// A writer that has no deadlines leaves the time to its server.
	_ = b.control.SetReadDeadline(b.deadline)
	n, err := b.ReadCloser.Read(p)
	b.deadline = b.deadline.Add(time.Duration(n) * time.Second / slowestUpload)
	return n, err
}

// end lifts the deadline, which would otherwise cancel the request while it waits for its job.
func (b *pacedBody) end() {
	if time.Now().Before(b.deadline) {
		_ = b.control.SetReadDeadline(time.Time{})
	}
}
