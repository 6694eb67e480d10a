package codec

import (
	"math"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
)

// A form is how the scalars under a field travel, where their Go type alone
// does not say. An int64 may stand for "7", and a time.Time for a date.
type form string

// The values of a wire tag.
const (
	formString form = "string"
	formNumber form = "number"
	formDate   form = "date"
	formUnix   form = "unix"
	// formUnixString is formUnix in quotes.
	formUnixString form = "unix-string"
)

func (f form) isUnix() bool { return f == formUnix || f == formUnixString }

// toWire converts the scalars in what a field's Go type has written.
func (f form) toWire(n *tree.Node) *tree.Node {
	switch {
	case n.Is(tree.Array) || n.Is(tree.Object):
		return n.Map(func(_ string, child *tree.Node) *tree.Node { return f.toWire(child) })
	case f == formString && n.Is(tree.Number):
		return tree.NewString(n.Text)
	case f == formNumber:
		return unquoted(n)
	case f == formDate && n.Is(tree.String):
		date, _, _ := strings.Cut(n.Text, "T")
		return tree.NewString(date)
	case f == formUnixString:
		return formString.toWire(formUnix.toWire(n))
	case f == formUnix:
		if moment, ok := parseTime(n.Str()); ok {
			return tree.NewInt64(moment.Unix())
		}
	}
	return n
}

// fromWire converts the scalars that a field's Go type could not read as they are.
func (f form) fromWire(n *tree.Node) *tree.Node {
	switch {
	case !f.isUnix() && f != formNumber:
		return n
	case n.Is(tree.Array) || n.Is(tree.Object):
		return n.Map(func(_ string, child *tree.Node) *tree.Node { return f.fromWire(child) })
	case f.isUnix():
		return fromUnix(n)
	case n.Is(tree.Number):
		// The type may read only text. One that reads only numbers is then tried with that.
		return tree.NewString(n.Text)
	}
	return n
}

// fromUnix returns a count of seconds as RFC 3339, and any other value as it is.
func fromUnix(n *tree.Node) *tree.Node {
	seconds, ok := floatOf(unquoted(n))
	if !ok || math.Abs(seconds) > lastUnixSecond {
		return n
	}
	moment := time.UnixMicro(int64(math.Round(seconds * 1e6)))
	return tree.NewString(moment.UTC().Format(time.RFC3339Nano))
}

// lastUnixSecond ends the year 9999. A greater number is in some other unit.
const lastUnixSecond = 253402300799

// unquoted returns the number that a string spells, as protobuf's JSON writes
// those of 64 bits. It returns any other value as it is.
func unquoted(n *tree.Node) *tree.Node {
	if n.Is(tree.String) && tree.IsNumber(n.Text) {
		return tree.NewNumber(n.Text)
	}
	return n
}

// timeLayouts has RFC 3339 and the near misses that APIs write. Go reads a fraction after the seconds in each.
var timeLayouts = []string{
	time.RFC3339,
	"2006-01-02T15:04:05Z0700",
	"2006-01-02T15:04:05Z07",
	"2006-01-02T15:04:05",
	"2006-01-02T15:04Z07:00",
	"2006-01-02T15:04",
	time.DateOnly,
}

// parseTime takes a time without a zone to be in UTC.
func parseTime(text string) (moment time.Time, ok bool) {
	// RFC 3339 allows small letters, and a space for the T.
	text = strings.Replace(strings.ToUpper(text), " ", "T", 1)
	for _, layout := range timeLayouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}
