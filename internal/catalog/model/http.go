package model

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// HTTP is the plan by which a tool's arguments become a request.
type HTTP struct {
	Method string `json:"method"`
	// Path is the spec's path key, with its {templates} and any query written into it.
	Path string `json:"path"`
	// Server is set where it is not the catalog's.
	Server string  `json:"server,omitempty"`
	Accept string  `json:"accept,omitempty"`
	Params []Param `json:"params,omitempty"`
	Body   *Body   `json:"body,omitempty"`
	// Security lists alternatives; each maps the schemes it needs to their scopes.
	Security []map[string][]string `json:"security,omitempty"`
	// AnswerHeaders names the headers that the spec declares for a successful answer, in their canonical form.
	AnswerHeaders []string `json:"answerHeaders,omitempty"`
	// Paging is nil if nothing is known of how the answers page.
	Paging *Paging `json:"paging,omitempty"`
	// Redirects lists the statuses, of 302 and 303, that the spec gives as answers to a write.
	Redirects []int `json:"redirects,omitempty"`
	// Stream is set if the answer can come as events.
	Stream *Stream `json:"stream,omitempty"`
}

// RedirectsWhenDone reports whether the API answers with this status once it has carried the request out.
func (h *HTTP) RedirectsWhenDone(status int) bool { return slices.Contains(h.Redirects, status) }

// IsSafe reports whether a method only reads.
func IsSafe(method string) bool {
	switch method {
	case http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace, "QUERY":
		return true
	}
	return false
}

// IsIdempotent reports whether repeating a request of this method changes nothing more.
func IsIdempotent(method string) bool {
	return IsSafe(method) || method == http.MethodPut || method == http.MethodDelete
}

// Location is where in a request a value goes.
type Location string

// The locations of OpenAPI.
const (
	InPath        Location = "path"
	InQuery       Location = "query"
	InQueryString Location = "querystring"
	InHeader      Location = "header"
	InCookie      Location = "cookie"
)

// Style is how a value is written. The empty style is the usual one for its
// place: simple in a path or header, form in a query or cookie, and in a form
// body, repeated keys with brackets for nested values.
type Style string

// The styles of OpenAPI, Swagger's tab-separated one, and JSON text.
const (
	StyleSimple Style = "simple"
	StyleLabel  Style = "label"
	StyleMatrix Style = "matrix"
	StyleForm   Style = "form"
	StyleSpace  Style = "spaceDelimited"
	StylePipe   Style = "pipeDelimited"
	StyleTab    Style = "tabDelimited"
	StyleDeep   Style = "deepObject"
	StyleJSON   Style = "json"
)

// Slot ties an argument to its name and form on the wire.
type Slot struct {
	Arg string `json:"arg"`
	// Name is set where it is not Arg.
	Name          string `json:"name,omitempty"`
	Style         Style  `json:"style,omitempty"`
	Explode       bool   `json:"explode,omitempty"`
	AllowReserved bool   `json:"allowReserved,omitempty"`
	// ItemStyle joins the inner lists of Swagger's list of lists.
	ItemStyle Style `json:"itemStyle,omitempty"`
}

// WireName returns the name that the upstream knows.
func (s Slot) WireName() string { return cmp.Or(s.Name, s.Arg) }

// Param is an argument that travels outside the body.
type Param struct {
	Slot
	In         Location `json:"in"`
	AllowSlash bool     `json:"allowSlash,omitempty"`
	// Segments is the form that a value with slashes must have, such as "shelves/*/books/**", or "" for any.
	Segments string `json:"segments,omitempty"`
	// Rooted lets a value start with a slash, which then stands for the one before it in the path.
	Rooted bool `json:"rooted,omitempty"`
	// Encoded keeps the percent-encoding that a value already has.
	Encoded bool `json:"encoded,omitempty"`
	// Quoted is set for a value between apostrophes, as in People('{name}'), whose own are doubled.
	Quoted bool `json:"quoted,omitempty"`
	// Default is sent for a required parameter that the caller leaves out.
	Default *tree.Node `json:"default,omitempty"`
}

// Encoding is how a body is written.
type Encoding string

// The encodings of a body.
const (
	EncodeJSON      Encoding = "json"
	EncodeJSONLines Encoding = "jsonl"
	EncodeForm      Encoding = "form"
	EncodeMultipart Encoding = "multipart"
	EncodeText      Encoding = "text"
	EncodeBinary    Encoding = "binary"
)

// Body is the plan for a request's body.
type Body struct {
	Media    string   `json:"media"`
	Encoding Encoding `json:"encoding"`
	// Arg holds the whole body. If it is empty, every argument that is no parameter is a property of it.
	Arg string `json:"arg,omitempty"`
	// Always makes a body of which nothing was given an empty object.
	Always bool `json:"always,omitempty"`
	// Needs lists the arguments that this body cannot do without, but a call
	// can, because it may send no body or another form of it.
	Needs []string `json:"needs,omitempty"`
	// Echoes lists the parameters that the upstream ignores beside a body, and that are repeated in it.
	Echoes []Echo `json:"echoes,omitempty"`
	// Fields lists the properties that are renamed, are files, or have an encoding of their own.
	Fields []Field `json:"fields,omitempty"`
	// OnlyFiles is set for a multipart body whose every member, of any name, is a file.
	OnlyFiles bool `json:"onlyFiles,omitempty"`
	// Ordered sends the parts of a multipart body in the order of Fields, where the first is the root of the others.
	Ordered bool `json:"ordered,omitempty"`
	// Rules holds the constraints on a merged body that the flat arguments cannot state.
	Rules *tree.Node `json:"rules,omitempty"`

	// Offers lists the media types to choose from, if they differ in meaning. Media is sent if nothing chooses.
	Offers []Offer `json:"offers,omitempty"`
	// MediaArg is the argument that names one of the Offers.
	MediaArg string `json:"mediaArg,omitempty"`
	// WholeArg holds a body of another shape, such as a JSON Patch, in place of the merged properties.
	WholeArg string `json:"wholeArg,omitempty"`
	// Widened means that the schema of Arg is an anyOf of the usual shape, which gives it its Go type, and the others.
	Widened bool `json:"widened,omitempty"`
	// Upload is how the body is sent if a file is given, which Media cannot carry.
	Upload *Upload `json:"upload,omitempty"`
}

// OtherArgs returns the arguments that call for another form of the body than the usual one.
func (b *Body) OtherArgs() []string {
	var args []string
	if b.WholeArg != "" {
		args = append(args, b.WholeArg)
	}
	if b.Upload != nil {
		args = append(args, b.Upload.Args...)
	}
	return args
}

// Offer is one of the media types that a body can be sent as.
type Offer struct {
	// Media may be a range, such as image/*.
	Media    string   `json:"media"`
	Encoding Encoding `json:"encoding"`
	// Shape is the JSON type of the whole bodies that choose this offer, or "".
	Shape string `json:"shape,omitempty"`
}

// Upload is the multipart form of a body. It is used if any of its Args or Files is given.
type Upload struct {
	Media  string  `json:"media"`
	Fields []Field `json:"fields,omitempty"`
	// Args lists the arguments that only this form has. They stand beside the body's Arg, and not in it.
	Args []string `json:"args,omitempty"`
	// Files lists the files that the usual form has too.
	Files []string `json:"files,omitempty"`
}

// OtherItems is the Arg of the field for the items of a multipart list that have none under their index.
const OtherItems = "*"

// Echo is a parameter that is also a property of the body.
type Echo struct {
	Slot
	// InList is set if the property is a list of what the parameter is.
	InList bool `json:"inList,omitempty"`
}

// Field is a property of a body.
type Field struct {
	Slot
	ContentType string `json:"contentType,omitempty"`
	// Choices lists the media types, with commas between, among which a file's content chooses.
	Choices string `json:"choices,omitempty"`
	// File means that the value, or each item of it, is base64 of a file's content.
	File bool `json:"file,omitempty"`
	// OrValue sends what is not base64 as a field that is no file would be sent.
	OrValue     bool   `json:"orValue,omitempty"`
	FilenameArg string `json:"filenameArg,omitempty"`
	// Default is sent for a required form parameter of Swagger's that the caller leaves out.
	Default *tree.Node `json:"default,omitempty"`
}

// SchemeKind is how a credential is presented.
type SchemeKind string

// The kinds of security scheme.
const (
	SchemeAPIKey SchemeKind = "apiKey"
	SchemeBasic  SchemeKind = "basic"
	// SchemeToken is a token in the Authorization header, OAuth2's included.
	SchemeToken SchemeKind = "token"
)

// Scheme is a way to authenticate to an upstream.
type Scheme struct {
	Kind SchemeKind `json:"kind"`
	In   Location   `json:"in,omitempty"`
	// Name is the API key's parameter, or the word before a token if it is not "Bearer".
	Name string `json:"name,omitempty"`
	// TokenURL is where OAuth2 client credentials are exchanged for a token.
	TokenURL string `json:"tokenUrl,omitempty"`
	// UserTokenURL is that of a flow which needs a user. toolc does not run it, but diff must see it change.
	UserTokenURL string `json:"userTokenUrl,omitempty"`
}

// HasParam reports whether an argument travels outside the body. A nil HTTP has none.
func (h *HTTP) HasParam(argument string) bool {
	return h != nil && slices.ContainsFunc(h.Params, func(p Param) bool { return p.Arg == argument })
}
