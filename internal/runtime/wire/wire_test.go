package wire_test

import (
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// build makes a request that must have no faults.
func build(t *testing.T, plan *model.HTTP, args string) *wire.Request {
	t.Helper()
	request, faults := wire.NewEncoder(plan).Build(tree.MustParse(args))
	if faults != nil {
		t.Fatalf("%s: %v", args, faults)
	}
	return request
}

// refusedAt returns the paths of a request's faults.
func refusedAt(plan *model.HTTP, args string) string {
	_, faults := wire.NewEncoder(plan).Build(tree.MustParse(args))
	var paths []string
	for _, fault := range faults {
		paths = append(paths, fault.Path)
	}
	return strings.Join(paths, " ")
}

func param(in model.Location, arg string) model.Param {
	return model.Param{Slot: model.Slot{Arg: arg}, In: in}
}

func TestStyles(t *testing.T) {
	values := [3]string{`"a b"`, `["a",1e2]`, `{"r":1,"g":"x,y"}`}
	written := map[string][3]string{
		"in: path":                               {"/a%20b", "/a,100", "/r,1,g,x%2Cy"},
		"in: path, explode: true":                {"/a%20b", "/a,100", "/r=1,g=x%2Cy"},
		"in: path, style: label":                 {"/.a%20b", "/.a,100", "/.r,1,g,x%2Cy"},
		"in: path, style: label, explode: true":  {"/.a%20b", "/.a.100", "/.r=1.g=x%2Cy"},
		"in: path, style: matrix":                {"/;p=a%20b", "/;p=a,100", "/;p=r,1,g,x%2Cy"},
		"in: path, style: matrix, explode: true": {"/;p=a%20b", "/;p=a;p=100", "/;r=1;g=x%2Cy"},
		"in: query":                              {"p=a%20b", "p=a&p=100", "r=1&g=x%2Cy"},
		"in: query, explode: false":              {"p=a%20b", "p=a,100", "p=r,1,g,x%2Cy"},
		"in: query, style: spaceDelimited":       {"p=a%20b", "p=a%20100", "p=r%201%20g%20x%2Cy"},
		"in: query, style: pipeDelimited":        {"p=a%20b", "p=a%7C100", "p=r%7C1%7Cg%7Cx%2Cy"},

		"in: query, style: deepObject": {"p=a%20b", "p%5B0%5D=a&p%5B1%5D=100", "p%5Br%5D=1&p%5Bg%5D=x%2Cy"},

		"in: query, allowReserved: true":            {"p=a%20b", "p=a&p=100", "r=1&g=x,y"},
		"in: header, explode: true":                 {"a b", "a,100", "r=1,g=x,y"},
		"in: cookie":                                {"p=a%20b", "p=a; p=100", "r=1; g=x%2Cy"},
		"in: header, content: {application/json: }": values,
	}
	for declared, want := range written {
		t.Run(declared, func(t *testing.T) {
			path := "/x"
			if strings.Contains(declared, "in: path") {
				path = "/{p}"
			}
			spec := fmt.Sprintf("paths: {%q: {get: {parameters: [{name: p, %s}]}}}", path, declared)
			plan := testkit.Catalog(t, testkit.Spec(spec)).Tools[0].HTTP
			for i, value := range values {
				r := build(t, plan, `{"p":`+value+`}`)
				got := strings.TrimPrefix(r.Path, "/x") + r.Query + r.Header.Get("P") + r.Header.Get("Cookie")
				if got != want[i] {
					t.Errorf("%s gave %s, want %s", value, got, want[i])
				}
			}
		})
	}
}

func TestQueryValues(t *testing.T) {
	tests := []struct {
		name, value, want string
		slot              model.Slot
	}{
		{name: "null sends nothing", value: `null`},
		{name: "nor does an empty list", value: `[]`},
		{name: "empty text is sent", value: `""`, want: "p="},
		{name: "null items", value: `[1,null,2]`, want: "p=1,2"},
		{name: "name on the wire", slot: model.Slot{Name: "$top"}, value: `1`, want: "%24top=1"},
		{name: "tabs", slot: model.Slot{Style: model.StyleTab}, value: `[1,2]`, want: "p=1%092"},
		{name: "JSON", slot: model.Slot{Style: model.StyleJSON}, value: `["a"]`, want: "p=%5B%22a%22%5D"},
		{name: "list of lists", slot: model.Slot{ItemStyle: model.StylePipe}, value: `[[1,2],[3]]`, want: "p=1%7C2,3"},
		{name: "list of objects", slot: model.Slot{Name: "p[]"}, value: `[{"a":1}]`, want: "p%5B0%5D%5Ba%5D=1"},
		{
			name:  "containers in an exploded object",
			slot:  model.Slot{Explode: true},
			value: `{"a":[1,2],"b":{"c":3}}`,
			want:  "a=1&a=2&b%5Bc%5D=3",
		},
		{
			name:  "reserved characters that would end the value",
			slot:  model.Slot{AllowReserved: true},
			value: `"/a?b=%2F 5%&c#+"`,
			want:  "p=/a?b=%2F%205%25%26c%23%2B",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			test.slot.Arg = "p"
			plan := &model.HTTP{Params: []model.Param{{Slot: test.slot, In: model.InQuery}}}
			if got := build(t, plan, `{"p":`+test.value+`}`).Query; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestWholeQuery(t *testing.T) {
	tests := []struct {
		name, value, want string
		style             model.Style
	}{
		{name: "object", value: `{"a":1,"b":[2,3]}`, want: "a=1&b=2&b=3"},
		{name: "text", value: `"a&b"`, want: "a%26b"},
		{name: "JSON", style: model.StyleJSON, value: `{}`, want: "%7B%7D"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			p := param(model.InQueryString, "p")
			p.Style = test.style
			plan := &model.HTTP{Params: []model.Param{p}}
			if got := build(t, plan, `{"p":`+test.value+`}`).Query; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestPathKeys(t *testing.T) {
	params := []model.Param{param(model.InPath, "id"), param(model.InQuery, "type")}
	tests := []struct{ name, key, args, path, query string }{
		{name: "literal text is escaped once", key: "a b/%2F/{other}", args: `{}`, path: "/a%20b/%2F/%7Bother%7D"},
		{name: "fragment", key: "/a#v2", args: `{}`, path: "/a"},
		{name: "literal query", key: "/?type=user&&all", args: `{}`, path: "/", query: "type=user&all"},
		{name: "an argument replaces it", key: "/?type=user", args: `{"type":"org"}`, path: "/", query: "type=org"},
		{name: "placeholder for an absent argument", key: "/?type={type}", args: `{}`, path: "/"},
		{name: "path variable in the query", key: "/?x={id}&y={no}", args: `{"id":"&"}`, path: "/", query: "x=%26&y="},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := build(t, &model.HTTP{Path: test.key, Params: params}, test.args)
			if got.Path != test.path || got.Query != test.query {
				t.Errorf("got %s and %s, want %s and %s", got.Path, got.Query, test.path, test.query)
			}
		})
	}
}

func TestPathValuesCannotClimb(t *testing.T) {
	rest := param(model.InPath, "rest")
	rest.AllowSlash = true
	rest.AllowReserved = true
	plan := &model.HTTP{
		Path:   "/files/{a}.{b}/{rest}",
		Params: []model.Param{param(model.InPath, "a"), param(model.InPath, "b"), rest},
	}
	tests := []struct{ name, args, path, refused string }{
		{name: "slashes where allowed", args: `{"a":"x","b":"y","rest":"d/e f"}`, path: "/files/x.y/d/e%20f"},
		{name: "reserved where allowed", args: `{"a":":","b":"y","rest":":?"}`, path: "/files/%3A.y/:%3F"},
		{name: "slashes elsewhere", args: `{"a":"../x","b":"y","rest":"z"}`, path: "/files/..%2Fx.y/z"},
		{name: "dots among slashes", args: `{"a":"x","b":"y","rest":"d/../e"}`, refused: "/rest"},
		{name: "leading slash", args: `{"a":"x","b":"y","rest":"/d"}`, refused: "/rest"},
		{name: "empty lists", args: `{"a":[],"b":[""],"rest":"z"}`, refused: "/a /b"},
		{name: "null", args: `{"a":null,"b":"y","rest":"z"}`, refused: "/a"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := refusedAt(plan, test.args); got != test.refused {
				t.Fatalf("refused %q, want %q", got, test.refused)
			}
			if test.refused != "" {
				return
			}
			if got := build(t, plan, test.args).Path; got != test.path {
				t.Errorf("got %s, want %s", got, test.path)
			}
		})
	}
}

func TestHeader(t *testing.T) {
	version := param(model.InHeader, "x-version")
	version.Default = tree.NewInt(2)
	encoded := param(model.InCookie, "encoded")
	encoded.AllowReserved = true
	plan := &model.HTTP{Accept: "text/csv", Params: []model.Param{version, param(model.InCookie, "token"), encoded}}

	request := build(t, plan, `{"x-version":null,"token":"a+/=;%","encoded":"%3B"}`)
	if request.Accept != "text/csv" {
		t.Errorf("it accepts %q", request.Accept)
	}
	got := request.Header
	wire.AddCookie(got, "key=secret")
	want := http.Header{
		"X-Version": {"2"},
		"Cookie":    {"token=a+/=%3B%25; encoded=%3B; key=secret"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if refused := refusedAt(plan, `{"x-version":"a\r\nb"}`); refused != "/x-version" {
		t.Errorf("a line break was refused at %q", refused)
	}
}

func TestWideRequestsGrowInProportion(t *testing.T) {
	testkit.AllocatesLinearly(t, 500, func(size int) func() {
		plan := &model.HTTP{Body: &model.Body{Encoding: model.EncodeForm, Always: true}}
		args := tree.NewObject()
		for i := range size {
			cookie, field := fmt.Sprint("c", i), fmt.Sprint("f", i)
			plan.Params = append(plan.Params, param(model.InCookie, cookie))
			args.AddText(cookie, "value")
			withDefault := model.Field{Slot: model.Slot{Arg: field}, Default: tree.NewInt(i)}
			plan.Body.Fields = append(plan.Body.Fields, withDefault)
		}
		return func() {
			request, _ := wire.NewEncoder(plan).Build(args)
			cookies := strings.Count(request.Header.Get("Cookie"), "=value")
			fields := strings.Count(string(request.Body), "=")
			if cookies != size || fields != size {
				t.Errorf("got %d cookies and %d fields, want %d of each", cookies, fields, size)
			}
		}
	})
}
