package tree

import (
	"math/big"
	"strconv"
	"strings"
)

// Exact arithmetic on a number costs as much as writing it out, so numbers far
// past any double are refused before they reach a validator or a URL.
const (
	maxExponent = 400
	maxDigits   = 1000
)

// Reasonable reports whether a number is small enough to be written out in full.
func Reasonable(digits string) bool {
	if len(digits) > maxDigits {
		return false
	}
	at := strings.IndexAny(digits, "eE")
	if at < 0 {
		return true
	}
	exponent, err := strconv.Atoi(digits[at+1:])
	return err == nil && -maxExponent <= exponent && exponent <= maxExponent
}

// Plain writes a number without an exponent and keeps its digits: 1.50e2 gives 150.
// A number that is not Reasonable comes back as it is.
func Plain(digits string) string {
	at := strings.IndexAny(digits, "eE")
	if at < 0 || !Reasonable(digits) {
		return digits
	}
	exponent, _ := strconv.Atoi(digits[at+1:])
	mantissa, negative := strings.CutPrefix(digits[:at], "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	all, point := whole+fraction, len(whole)+exponent
	switch {
	case point <= 0:
		whole, fraction = "", strings.Repeat("0", -point)+all
	case point >= len(all):
		whole, fraction = all+strings.Repeat("0", point-len(all)), ""
	default:
		whole, fraction = all[:point], all[point:]
	}
	if whole = strings.TrimLeft(whole, "0"); whole == "" {
		whole = "0"
	}
	if negative {
		whole = "-" + whole
	}
	if fraction == "" {
		return whole
	}
	return whole + "." + fraction
}

// Canonical gives equal numbers the same text: 7.0 and 70e-1 give 7.
func Canonical(digits string) string {
	if !Reasonable(digits) {
		return digits
	}
	plain := Plain(digits)
	if strings.Contains(plain, ".") {
		plain = strings.TrimSuffix(strings.TrimRight(plain, "0"), ".")
	}
	if plain == "-0" {
		return "0"
	}
	return plain
}

// IsInteger reports whether the node is a number with no fraction; 2.0 is one.
func (n *Node) IsInteger() bool {
	return n.Is(Number) && !strings.ContainsAny(Canonical(n.Text), ".eE")
}

// Int returns the node's value if it is an integer that an int can hold.
func (n *Node) Int() (int, bool) {
	if !n.Is(Number) {
		return 0, false
	}
	i, err := strconv.Atoi(Canonical(n.Text))
	return i, err == nil
}

// Rat returns the exact value of a Reasonable number, and nil for anything else.
func (n *Node) Rat() *big.Rat {
	if !n.Is(Number) || !Reasonable(n.Text) {
		return nil
	}
	r, _ := new(big.Rat).SetString(n.Text)
	return r
}

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool {
	return text != "" && numberLength(text) == len(text)
}

// numberLength returns the length of the JSON number that s starts with, or 0.
func numberLength(s string) int {
	i := 0
	digits := func() bool {
		start := i
		for i < len(s) && '0' <= s[i] && s[i] <= '9' {
			i++
		}
		return i > start
	}
	next := func(set string) bool {
		if i < len(s) && strings.IndexByte(set, s[i]) >= 0 {
			i++
			return true
		}
		return false
	}
	next("-")
	if !next("0") && !digits() {
		return 0
	}
	if next(".") && !digits() {
		return 0
	}
	if next("eE") {
		if next("+-"); !digits() {
			return 0
		}
	}
	return i
}
