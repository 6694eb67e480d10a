package wire_test

import (
	"bytes"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"slices"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// sending returns a plan with the body and a query parameter called q.
func sending(body model.Body) *model.HTTP {
	body.Media = "test/media"
	return &model.HTTP{Params: []model.Param{param(model.InQuery, "q")}, Body: &body}
}

func whole(encoding model.Encoding) model.Body { return model.Body{Encoding: encoding, Arg: "body"} }

func merged(encoding model.Encoding, fields ...model.Field) model.Body {
	return model.Body{Encoding: encoding, Fields: fields}
}

var (
	renamed   = model.Field{Slot: model.Slot{Arg: "body_q", Name: "q"}}
	defaulted = model.Field{Slot: model.Slot{Arg: "d"}, Default: tree.NewInt(1)}
	file      = model.Field{Slot: model.Slot{Arg: "f"}, File: true, FilenameArg: "f_name"}
)

func TestBodies(t *testing.T) {
	always := model.Body{Encoding: model.EncodeJSON, Always: true}
	tests := []struct {
		name, args, want string
		body             model.Body
		absent           bool
	}{
		{name: "merged", body: merged(model.EncodeJSON), args: `{"q":1,"a":[1.50,null]}`, want: `{"a":[1.50,null]}`},
		{name: "renamed", body: merged(model.EncodeJSON, renamed), args: `{"q":1,"body_q":2}`, want: `{"q":2}`},
		{name: "nothing given", body: merged(model.EncodeJSON), args: `{"q":1}`, absent: true},
		{name: "nothing given, but required", body: always, args: `{}`, want: `{}`},
		{name: "JSON null", body: whole(model.EncodeJSON), args: `{"body":null}`, want: `null`},
		{name: "null as text", body: whole(model.EncodeText), args: `{"body":null}`, absent: true},
		{name: "text", body: whole(model.EncodeText), args: `{"body":"a\n"}`, want: "a\n"},
		{name: "empty text", body: whole(model.EncodeText), args: `{"body":""}`},
		{name: "lines", body: whole(model.EncodeJSONLines), args: `{"body":[{},"a"]}`, want: "{}\n\"a\"\n"},
		{name: "no lines", body: whole(model.EncodeJSONLines), args: `{"body":[]}`},
		{name: "base64", body: whole(model.EncodeBinary), args: `{"body":"+/8="}`, want: "\xfb\xff"},
		{name: "base64 for URLs", body: whole(model.EncodeBinary), args: `{"body":"-_8"}`, want: "\xfb\xff"},
		{
			name: "form",
			body: merged(model.EncodeForm, renamed, defaulted),
			args: `{"body_q":"a b","l":[1,2],"o":{"k":true},"n":null}`,
			want: "q=a%20b&l=1&l=2&o%5Bk%5D=true&d=1",
		},
		{name: "given over default", body: merged(model.EncodeForm, defaulted), args: `{"d":2}`, want: "d=2"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := build(t, sending(test.body), test.args)
			if string(request.Body) != test.want || (request.Body == nil) != test.absent {
				t.Errorf("got %#v, want %q", request.Body, test.want)
			}
			if media := request.Header.Get("Content-Type"); (media == "test/media") == test.absent {
				t.Errorf("the content type is %q", media)
			}
		})
	}
}

func TestBodyValueHasTheNamesOfTheWire(t *testing.T) {
	const given = `{"body_q":2,"f":"YQ==","f_name":"a.txt"}`
	args := tree.MustParse(given)
	got := wire.BodyValue(sending(merged(model.EncodeMultipart, renamed, defaulted, file)), args)
	if want := `{"q":2,"f":"YQ==","d":1}`; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if args.String() != given {
		t.Errorf("the arguments became %s", args)
	}
}

type part struct{ name, filename, contentType, content string }

func readParts(t *testing.T, request *wire.Request) []part {
	t.Helper()
	_, params, err := mime.ParseMediaType(request.Header.Get("Content-Type"))
	if err != nil {
		t.Fatal(err)
	}
	reader := multipart.NewReader(bytes.NewReader(request.Body), params["boundary"])
	var parts []part
	for {
		next, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts
		}
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(next)
		parts = append(parts, part{
			name:        next.FormName(),
			filename:    next.FileName(),
			contentType: next.Header.Get("Content-Type"),
			content:     string(content),
		})
	}
}

func TestMultipart(t *testing.T) {
	const octets, json = "application/octet-stream", "application/json"
	styled := func(style model.Style) model.Body {
		return merged(model.EncodeMultipart, model.Field{Slot: model.Slot{Arg: "a", Style: style}})
	}
	tests := []struct {
		name, args string
		body       model.Body
		want       []part
	}{
		{
			name: "a part for each item",
			body: styled(""),
			args: `{"a":[1e2,null,{}]}`,
			want: []part{{name: "a", content: "100"}, {name: "a", contentType: json, content: "{}"}},
		},
		{name: "joined", body: styled(model.StylePipe), args: `{"a":[1,2]}`, want: []part{{name: "a", content: "1|2"}}},
		{
			name: "JSON",
			body: styled(model.StyleJSON),
			args: `{"a":"b"}`,
			want: []part{{name: "a", contentType: json, content: `"b"`}},
		},
		{
			name: "brackets",
			body: styled(model.StyleDeep),
			args: `{"a":{"b":[1]}}`,
			want: []part{{name: "a[b][0]", content: "1"}},
		},
		{name: "odd name", body: styled(""), args: `{"\"\n":1}`, want: []part{{name: `"%0A`, content: "1"}}},
		{
			name: "named file",
			body: merged(model.EncodeMultipart, file),
			args: `{"f_name":"a.txt","f":"YQ=="}`,
			want: []part{{name: "f", filename: "a.txt", contentType: octets, content: "a"}},
		},
		{
			name: "files with too few names",
			body: merged(model.EncodeMultipart, file),
			args: `{"f":["YQ==",""],"f_name":["a.txt"]}`,
			want: []part{
				{name: "f", filename: "a.txt", contentType: octets, content: "a"},
				{name: "f", filename: "f-2", contentType: octets},
			},
		},
		{
			name: "only files",
			body: model.Body{Encoding: model.EncodeMultipart, OnlyFiles: true},
			args: `{"any":"YQ=="}`,
			want: []part{{name: "any", filename: "any", contentType: octets, content: "a"}},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			request := build(t, sending(test.body), test.args)
			if got := readParts(t, request); !slices.Equal(got, test.want) {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
			if again := build(t, sending(test.body), test.args); !bytes.Equal(again.Body, request.Body) {
				t.Error("the same arguments gave another body")
			}
		})
	}
}

func TestBadFilesAreRefusedAtTheirPlace(t *testing.T) {
	nested := model.Body{Encoding: model.EncodeMultipart, Arg: "body", Fields: []model.Field{file}}
	tests := []struct {
		name, args, want string
		body             model.Body
	}{
		{name: "whole body", body: whole(model.EncodeBinary), args: `{"body":"?"}`, want: "/body"},
		{name: "not text", body: merged(model.EncodeMultipart, file), args: `{"f":1234}`, want: "/f"},
		{name: "file name", body: merged(model.EncodeMultipart, file), args: `{"f":"","f_name":"\n"}`, want: "/f_name"},
		{
			name: "in a list in a body",
			body: nested,
			args: `{"body":{"f":["","?"],"f_name":["\n"]}}`,
			want: "/body/f_name/0 /body/f/1",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := refusedAt(sending(test.body), test.args); got != test.want {
				t.Errorf("refused %q, want %q", got, test.want)
			}
		})
	}
}
