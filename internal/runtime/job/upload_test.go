package job_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/problem"
)

// toolTaking returns a tool that takes one or two files of up to 50 bytes.
func toolTaking(accept string) *model.Tool {
	rules := tree.MustParse(`{"min": 1, "max": 2.0, "maxBytes": 5e1}`)
	rules.Add("accept", tree.NewStrings(strings.Fields(accept)))
	return &model.Tool{Name: "t", Listing: model.Listing{Files: rules}}
}

func fileOf(content, declared string) job.File {
	return job.File{MIME: declared, Open: job.OpenerOf(strings.NewReader(content))}
}

func TestAFileIsJudgedByItsBytes(t *testing.T) {
	const (
		gif  = "GIF89a\x01\x00"
		svg  = `<?xml version="1.0"?><svg/>`
		docx = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	)
	tests := []struct{ name, content, declared, accept, want string }{
		{"an image", gif, "", "image/*", "image/gif"},
		{"an image that claims to be another", gif, "image/png", "image/*", "image/gif"},
		{"an image of a type that is not listed", gif, "image/png", "image/png", ""},
		{"text that claims to be an image", "plain words", "image/gif", "image/*", ""},
		{"text that starts as a bitmap does", "BMI,height\n", "", "image/*", ""},
		{"an empty file", "", "image/png", "image/*", ""},
		{"TIFF", "II*\x00\x08", "", "image/tiff", "image/tiff"},
		{"AVIF", "\x00\x00\x00\x1cftypavif", "", "image/*", "image/avif"},
		{"HEIC", "\x00\x00\x00\x18ftypheic", "", "image/*", "image/heic"},
		{"PDF", "%PDF-1.7\n", "", "application/pdf", "application/pdf"},
		{"a type under its other name", "RIFF\x00\x00\x00\x00WAVE", "", "audio/wav", "audio/wav"},
		{"Ogg as audio", "OggS\x00", "", "audio/*", "audio/ogg"},
		{"CSV is text", "BMI,height\n", "application/octet-stream", "text/csv", "text/csv"},
		{"the declared type chooses among texts", "a,b", "Text/CSV; x=y", "text/markdown text/csv", "text/csv"},
		{"text in UTF-16", "\xff\xfe{\x00}\x00", "", "application/json", "application/json"},
		{"text that is no JSON", "words", "application/json", "application/json", ""},
		{"an image is no text", gif, "text/csv", "text/*", ""},
		{"SVG by name", svg, "", "image/svg+xml", "image/svg+xml"},
		{"but not as any image", svg, "image/svg+xml", "image/*", ""},
		{"a document is an archive", "PK\x03\x04", "", docx, docx},
		{"an archive is no PDF", "PK\x03\x04", "application/pdf", "application/pdf", ""},
		{"anything", gif, "", "application/octet-stream", "image/gif"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			given := []job.File{fileOf(test.content, test.declared)}
			files, err := job.Inspect(t.Context(), toolTaking(test.accept), given)
			switch {
			case test.want == "" && !problem.Has(err, problem.FileUnsupported):
				t.Errorf("got %v, %v; want a refusal", files, err)
			case test.want != "" && (err != nil || files[0].MIME != test.want):
				t.Errorf("got %v, %v; want %s", files, err, test.want)
			}
		})
	}
}

func TestTheNumberAndSizeOfFiles(t *testing.T) {
	largest, tooLarge := fileOf(strings.Repeat("x", 50), ""), fileOf(strings.Repeat("x", 51), "")
	tests := []struct {
		name  string
		files []job.File
		want  string
	}{
		{"none", nil, "tools.run.invalid: t takes 1 to 2 files"},
		{"the most", []job.File{largest, largest}, "<nil>"},
		{"too many", []job.File{largest, largest, largest}, "tools.run.invalid: t takes 1 to 2 files"},
		{"too large", []job.File{tooLarge}, `tools.file.too_large: "file" is larger than the 50 bytes that t takes`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if _, err := job.Inspect(t.Context(), toolTaking("text/*"), test.files); fmt.Sprint(err) != test.want {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

var names = map[string]string{
	"photo.jpg":              "photo.jpg",
	"../../etc/passwd":       "passwd",
	`C:\Users\ann\a b.txt`:   "a b.txt",
	"C:x":                    "C_x",
	"..":                     "file",
	"dir/":                   "file",
	"a\r\nb\x00":             "a__b_",
	"a\u202egnp.exe":         "a_gnp.exe",
	"\xff":                   "\ufffd",
	strings.Repeat("é", 300): strings.Repeat("é", 199) + "…",
}

func TestCleanName(t *testing.T) {
	for name, want := range names {
		t.Run(fmt.Sprintf("%.20q", name), func(t *testing.T) {
			if got := job.CleanName(name); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func FuzzInspect(f *testing.F) {
	for name := range names {
		f.Add(name, "<svg/>", "text/x")
	}
	f.Fuzz(func(t *testing.T, name, content, declared string) {
		file := fileOf(content, declared)
		file.Name = name
		files, err := job.Inspect(t.Context(), toolTaking("text/* application/octet-stream"), []job.File{file})
		if err != nil {
			if !problem.Has(err, problem.FileTooLarge) {
				t.Error(err)
			}
			return
		}
		got := files[0]
		isLabel := got.Name == filepath.Base(got.Name) && got.Name != ".." && utf8.ValidString(got.Name)
		if !isLabel || job.CleanName(got.Name) != got.Name || strings.ContainsAny(got.MIME, "\r\n") {
			t.Errorf("got the name %q and the type %q", got.Name, got.MIME)
		}
	})
}

func TestIDsAreWellFormedAndDiffer(t *testing.T) {
	seen := map[string]bool{}
	for range 1000 {
		id := job.NewID()
		// Ids that began with the time would share their start.
		if !job.IsID(id) || seen[id[:16]] {
			t.Fatal(id)
		}
		seen[id[:16]] = true
	}
}
