package wire_test

import (
	"encoding/base64"
	"mime"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/wire"
)

const octetStream = "application/octet-stream"

// takingFiles returns the plan for a file of any of the media types, which have spaces between.
func takingFiles(offered string) *model.HTTP {
	body := &model.Body{Media: octetStream, Encoding: model.EncodeBinary, Arg: "body", MediaArg: "type"}
	for media := range strings.FieldsSeq(offered) {
		body.Offers = append(body.Offers, model.Offer{Media: media, Encoding: model.EncodeBinary, Shape: "string"})
	}
	return &model.HTTP{Body: body}
}

func fileArguments(content string) *tree.Node {
	return tree.NewObject().Add("body", tree.NewString(base64.StdEncoding.EncodeToString([]byte(content))))
}

func TestBytesChooseAMediaType(t *testing.T) {
	const png, jpeg, zip = "\x89PNG\r\n\x1a\n", "\xff\xd8\xff\xe0", "PK\x03\x04"
	tests := []struct{ name, offered, content, want string }{
		{"one of several", "image/gif image/png", png, "image/png"},
		{"the spec's own name", "image/png image/jpg", jpeg, "image/jpg"},
		{"within a range", "application/pdf image/*", jpeg, "image/jpeg"},
		{"outside the range", "image/*", zip, octetStream},
		{"the name that the range has", "video/*", "OggS", "video/ogg"},
		{"anything", "*/*", png, octetStream},
		{"a kind that has no signature", "application/pdf a/docx", zip, "a/docx"},
		{"none that fits", "image/gif image/png", "text", "image/gif"},
		{"no bytes", "image/gif image/png", "", "image/gif"},
		{"SVG", "image/*", `<?xml version="1.0"?><svg/>`, "image/svg+xml"},
		{"a signature further in", "a/b application/x-tar", strings.Repeat(" ", 257) + "ustar", "application/x-tar"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := build(t, takingFiles(test.offered), fileArguments(test.content).String())
			if got := request.Header.Get("Content-Type"); got != test.want || string(request.Body) != test.content {
				t.Errorf("got %q as %s, want %s", request.Body, got, test.want)
			}
		})
	}
}

func FuzzANamedMediaTypeStaysWithinTheOffers(f *testing.F) {
	for _, text := range append(testkit.Texts(), "image/a", "IMAGE/A; b=c", "image/*", "image/a,b/c", "image/a\n") {
		f.Add(text, text)
	}
	plan := takingFiles("image/* application/pdf")
	f.Fuzz(func(t *testing.T, named, content string) {
		request, faults := wire.NewEncoder(plan).Build(fileArguments(content).Add("type", tree.NewString(named)))
		if faults != nil {
			return
		}
		sent := request.Header.Get("Content-Type")
		essence, _, err := mime.ParseMediaType(sent)
		isOffered := strings.HasPrefix(essence, "image/") || essence == "application/pdf"
		if err != nil || !isOffered || strings.ContainsAny(essence, "*") || strings.ContainsAny(sent, "\r\n") {
			t.Errorf("%q was sent as %q", named, sent)
		}
	})
}

func TestFormsThatDoNotMixAreRefusedAtTheirPlace(t *testing.T) {
	upload := &model.Upload{Media: "multipart/form-data", Fields: []model.Field{file}, Args: []string{"f", "f_name"}}
	flat := model.Body{
		Encoding: model.EncodeJSON, Always: true, Needs: []string{"a"},
		WholeArg: "whole", MediaArg: "type", Upload: upload,
		Offers: []model.Offer{{Media: "a/b", Encoding: model.EncodeBinary, Shape: "string"}},
	}
	nested := model.Body{Encoding: model.EncodeJSON, Arg: "body", Upload: upload}
	tests := []struct {
		name, args, want string
		body             model.Body
	}{
		{name: "no form is whole", body: flat, args: `{"q":1}`, want: "/a"},
		{name: "a whole body and a property", body: flat, args: `{"a":1,"whole":[]}`, want: "/whole"},
		{name: "a whole body and a file", body: flat, args: `{"f":"YQ==","whole":[]}`, want: "/whole"},
		{name: "a file and a media type", body: flat, args: `{"f":"YQ==","type":"a/b"}`, want: "/type"},
		{name: "properties as a file", body: flat, args: `{"a":1,"type":"a/b"}`, want: "/type"},
		{name: "a whole body that is no base64", body: flat, args: `{"whole":"?"}`, want: "/whole"},
		{name: "a list and a file", body: nested, args: `{"body":[],"f":"YQ=="}`, want: "/body"},
		{name: "a bad file beside the body", body: nested, args: `{"body":{},"f":"?"}`, want: "/f"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := refusedAt(sending(test.body), test.args); got != test.want {
				t.Errorf("refused %q, want %q", got, test.want)
			}
		})
	}
}
