package tree

import (
	"cmp"
	"math"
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
	whole, fraction = splitAtPoint(whole+fraction, len(whole)+exponent)

	plain := cmp.Or(strings.TrimLeft(whole, "0"), "0")
	if negative {
		plain = "-" + plain
	}
	if fraction == "" {
		return plain
	}
	return plain + "." + fraction
}

// splitAtPoint parts digits after the first point of them, and adds zeros if that lies outside.
func splitAtPoint(digits string, point int) (whole, fraction string) {
	switch {
	case point <= 0:
		return "", strings.Repeat("0", -point) + digits
	case point >= len(digits):
		return digits + strings.Repeat("0", point-len(digits)), ""
	default:
		return digits[:point], digits[point:]
	}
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

// Int64 returns the node's value if it is an integer that fits in 64 bits.
func (n *Node) Int64() (int64, bool) {
	if !n.Is(Number) {
		return 0, false
	}
	i, err := strconv.ParseInt(Canonical(n.Text), 10, 64)
	return i, err == nil
}

// Int is Int64 for a count or a limit. It accepts the same numbers on every
// target, and where an int has only 32 bits, it gives the nearest one. A number
// that is to be written out again must be read with Int64.
func (n *Node) Int() (int, bool) {
	i, ok := n.Int64()
	return int(min(max(i, math.MinInt), math.MaxInt)), ok
}

// Rat returns the exact value of a Reasonable number, and nil for anything else.
func (n *Node) Rat() *big.Rat {
	if !n.Is(Number) || !Reasonable(n.Text) {
		return nil
	}
	r, _ := new(big.Rat).SetString(n.Text)
	return r
}

// Count returns a number of things however it is spelt, 5e6 too. Anything that is not a positive
// number gives 0, and the result is at most 2^53, which leaves room to add and multiply.
func (n *Node) Count() int64 {
	exact := n.Rat()
	if exact == nil {
		return 0
	}
	value, _ := exact.Float64()
	return int64(min(max(value, 0), 1<<53))
}

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool {
	return text != "" && numberLength(text) == len(text)
}

// numberLength returns the length of the JSON number that text starts with, or 0.
func numberLength(text string) int {
	s := numberScanner{text: text}
	s.takeAny("-")
	if !s.takeAny("0") && !s.takeDigits() {
		return 0
	}
	if s.takeAny(".") && !s.takeDigits() {
		return 0
	}
	if s.takeAny("eE") {
		s.takeAny("+-")
		if !s.takeDigits() {
			return 0
		}
	}
	return s.at
}

type numberScanner struct {
	text string
	at   int
}

// takeAny passes the next byte if it is one of those in set.
func (s *numberScanner) takeAny(set string) bool {
	if s.at == len(s.text) || strings.IndexByte(set, s.text[s.at]) < 0 {
		return false
	}
	s.at++
	return true
}

func (s *numberScanner) takeDigits() bool {
	start := s.at
	for s.at < len(s.text) && '0' <= s.text[s.at] && s.text[s.at] <= '9' {
		s.at++
	}
	return s.at > start
}
