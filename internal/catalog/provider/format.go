// Package provider speaks the tool formats of model providers, both ways:
// definitions out, calls in, replies out.
package provider

import (
	"fmt"
	"strings"

	"github.com/toolc/toolc/internal/text/suggest"
)

// StrictSuffix ends the name of a format's strict form.
const StrictSuffix = "-strict"

// Format is one provider's format. Get one from [Named].
type Format struct {
	api *api
	// strict is the API's strict mode if that was asked for, and otherwise nil.
	strict *strictMode
	// isDeferred is nil unless some tools are to be deferred.
	isDeferred      func(name string) bool
	withoutExamples bool
}

// Deferring returns the format with the chosen tools left for the provider's own search to find.
func (f Format) Deferring(isDeferred func(name string) bool) (Format, error) {
	if f.api.searchTool == "" {
		return f, fmt.Errorf("toolc defers tools only for anthropic; for %s, use search mode", f.api.name)
	}
	f.isDeferred = isDeferred
	return f, nil
}

// WithoutExamples returns the format without examples of arguments.
func (f Format) WithoutExamples() Format {
	f.withoutExamples = true
	return f
}

// Names lists the formats.
func Names() []string {
	var names []string
	for _, a := range apis {
		names = append(names, a.name)
		if a.strict != nil {
			names = append(names, a.name+StrictSuffix)
		}
	}
	return names
}

// Named returns the format of that name.
func Named(format string) (Format, error) {
	name, isStrict := strings.CutSuffix(format, StrictSuffix)
	for _, a := range apis {
		switch {
		case a.name != name:
		case !isStrict:
			return Format{api: a}, nil
		case a.strict != nil:
			return Format{api: a, strict: a.strict}, nil
		}
	}
	return Format{}, fmt.Errorf("there is no format called %q; %s", format, suggest.Hint(format, Names()))
}
