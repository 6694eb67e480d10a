package document

import (
	"cmp"
	"math/big"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

var (
	yamlDecimal = lazyregexp.New(`^([-+]?)(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$`)
	yamlRadix   = lazyregexp.New(`^0(x[0-9a-fA-F]{1,64}|o[0-7]{1,64})$`)
)

// scalar applies YAML 1.2's core schema: NO and 2031-04-01 are strings, and 010 is ten.
func scalar(y *yaml.Node) (tree.Kind, string) {
	text := y.Value
	if isMarkedAsString(y) {
		return tree.String, text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return tree.Null, ""
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return tree.Bool, strings.ToLower(text)
	}
	if digits, ok := jsonNumber(text); ok {
		return tree.Number, digits
	}
	return tree.String, text
}

// isMarkedAsString reports whether a scalar has the tag !!str, or has no tag and is quoted or a block.
func isMarkedAsString(y *yaml.Node) bool {
	if y.Style&yaml.TaggedStyle != 0 {
		return y.Tag == "!!str"
	}
	return y.Style != 0
}

// jsonNumber returns a YAML number as JSON spells it: +1. gives 1, and 0x1F gives 31.
func jsonNumber(text string) (digits string, ok bool) {
	// Most scalars are words, which need not meet a regular expression.
	if !strings.ContainsAny(text[:1], "+-.0123456789") {
		return "", false
	}
	if tree.IsNumber(text) {
		return text, true
	}
	if yamlRadix.MatchString(text) {
		n, _ := new(big.Int).SetString(text, 0)
		return n.String(), true
	}
	match := yamlDecimal.FindStringSubmatch(text)
	if match == nil {
		return "", false
	}
	sign, whole, fraction, exponent := match[1], match[2], match[3], match[4]
	if whole == "" && fraction == "" {
		return "", false
	}
	digits = strings.TrimPrefix(sign, "+") + cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if fraction != "" {
		digits += "." + fraction
	}
	return digits + exponent, true
}
