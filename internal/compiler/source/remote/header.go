package remote

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"

	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Header is a header for fetching a spec. Its value is a secret.
type Header struct {
	Name string
	// Value is empty if Variable names the environment variable that holds it.
	Value, Variable string
}

// ParseHeader reads "NAME: VALUE". Its errors repeat none of the text.
func ParseHeader(text string) (Header, error) {
	name, value, hasColon := strings.Cut(text, ":")
	h := Header{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
	switch {
	case !hasColon || !httpsyntax.ValidHeaderName(h.Name):
		return Header{}, errors.New("takes 'NAME: VALUE'")
	case h.Value == "":
		return Header{}, errors.New("has no value after its colon; put 'NAME: VALUE' in quotes")
	case !httpsyntax.ValidHeaderValue(h.Value):
		return Header{}, errors.New("has a line break or a control character in its value")
	}
	return h, nil
}

// withHeaders returns a copy of a request that has the headers, in place of any of the same name.
func withHeaders(request *http.Request, headers []Header) (*http.Request, error) {
	request = request.Clone(request.Context())
	for _, h := range headers {
		request.Header.Del(h.Name)
	}
	for _, h := range headers {
		value, err := h.value()
		if err != nil {
			return nil, err
		}
		request.Header.Add(h.Name, value)
	}
	// net/http takes this one from a field.
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

func (h Header) value() (string, error) {
	if h.Variable == "" {
		return h.Value, nil
	}
	// A variable that was filled from a file often ends with a line break.
	value := strings.TrimSpace(os.Getenv(h.Variable))
	switch {
	case value == "":
		return "", fmt.Errorf("%s is not set; set it to the header's whole value", h.origin())
	case !httpsyntax.ValidHeaderValue(value):
		return "", fmt.Errorf("%s has a line break or a control character in it", h.origin())
	}
	return value, nil
}

var usualVariable = regexp.MustCompile(`^[A-Z_][A-Z0-9_]*$`)

// origin says where the value comes from. An unusual name is not repeated, since it may be the token itself.
func (h Header) origin() string {
	if usualVariable.MatchString(h.Variable) {
		return fmt.Sprintf("the environment variable %s, which specHeaders names for %s,", h.Variable, h.Name)
	}
	return "the environment variable that specHeaders names for " + h.Name
}
