package overlay

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/theory/jsonpath/registry"
	"github.com/theory/jsonpath/spec"
)

// functions returns the standard functions, with match and search of our own. The library's compile their
// pattern again for every value, panic if it is absent, and let match(@, 'get|put') accept "getter".
func functions() *registry.Registry {
	all := registry.New()
	for name, form := range map[string]string{"match": `\A(?:%s)\z`, "search": "%s"} {
		// A name cannot be registered twice, but each registry has functions of its own.
		function := all.Get(name)
		standard := *function
		m := &matcher{form: form, compiled: map[string]*regexp.Regexp{}}
		*function = *spec.Extension(name, spec.FuncLogical, m.validator(standard.Validate), m.evaluate)
	}
	return all
}

// matcher is a function of a text and a pattern.
type matcher struct {
	// form makes a regular expression of the pattern.
	form string
	// compiled holds nil for a pattern that is not valid.
	compiled map[string]*regexp.Regexp
}

// validator adds a check of a pattern that is written out, which would otherwise match nothing for no clear reason.
func (m *matcher) validator(standard spec.Validator) spec.Validator {
	return func(arguments []spec.FuncExprArg) error {
		if err := standard(arguments); err != nil {
			return err
		}
		literal, isLiteral := arguments[1].(*spec.LiteralArg)
		if !isLiteral {
			return nil
		}
		if pattern, isText := literal.Value().(string); isText && m.compile(pattern) == nil {
			return errors.New("has a pattern that is no regular expression")
		}
		return nil
	}
}

func (m *matcher) evaluate(arguments []spec.PathValue) spec.PathValue {
	text, hasText := stringOf(arguments[0])
	pattern, hasPattern := stringOf(arguments[1])
	if !hasText || !hasPattern {
		return spec.LogicalFalse
	}
	expression := m.compile(pattern)
	return spec.Logical(expression != nil && expression.MatchString(text))
}

func (m *matcher) compile(pattern string) *regexp.Regexp {
	expression, known := m.compiled[pattern]
	if !known {
		expression, _ = regexp.Compile(fmt.Sprintf(m.form, pattern))
		m.compiled[pattern] = expression
	}
	return expression
}

func stringOf(argument spec.PathValue) (string, bool) {
	value, _ := argument.(*spec.ValueType)
	if value == nil {
		return "", false
	}
	text, isText := value.Value().(string)
	return text, isText
}
