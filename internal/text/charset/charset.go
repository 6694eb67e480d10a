// Package charset turns a text file, however an editor saved it, into UTF-8.
package charset

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const (
	byteOrderMark = "\ufeff"
	// endOfFile is the Ctrl-Z with which some Windows tools end a file.
	endOfFile = "\x1a"
)

// Decode returns the text without a byte order mark and with "\n" line ends.
// UTF-16 and UTF-32 are told by their mark or their zero bytes. Other bytes
// that are not UTF-8 are read as Windows-1252, and guessed is the line of the first.
func Decode(data []byte) (text string, guessed int) {
	if wide, ok := detectWide(data); ok {
		text = wide.decode(data)
	} else {
		text, guessed = Mend(data)
	}
	text = strings.TrimLeft(text, byteOrderMark)
	text = strings.TrimRight(text, endOfFile)
	return withLineFeeds(text), guessed
}

// Mend keeps what is UTF-8 in data and reads every other byte as Windows-1252.
// It also returns the line of the first such byte, or 0.
func Mend(data []byte) (text string, line int) {
	if utf8.Valid(data) {
		return string(data), 0
	}
	var mended strings.Builder
	mended.Grow(len(data))
	for at := 0; at < len(data); {
		r, size := utf8.DecodeRune(data[at:])
		isStray := r == utf8.RuneError && size == 1
		if isStray {
			r = charmap.Windows1252.DecodeByte(data[at])
		}
		if isStray && line == 0 {
			line = 1 + bytes.Count(data[:at], []byte("\n"))
		}
		mended.WriteRune(r)
		at += size
	}
	return mended.String(), line
}

// wideEncoding is UTF-16 or UTF-32 in one byte order.
type wideEncoding struct {
	encoding.Encoding
	unitBytes int
}

func wide16(order unicode.Endianness) wideEncoding {
	return wideEncoding{Encoding: unicode.UTF16(order, unicode.IgnoreBOM), unitBytes: 2}
}

func wide32(order utf32.Endianness) wideEncoding {
	return wideEncoding{Encoding: utf32.UTF32(order, utf32.IgnoreBOM), unitBytes: 4}
}

// detectWide looks for a byte order mark. Without one, it relies on the first
// character being ASCII, as it is in JSON and nearly all YAML: "{" is 7B 00 in UTF-16LE.
func detectWide(data []byte) (wideEncoding, bool) {
	hasMark := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	isZero := func(i int) bool { return i < len(data) && data[i] == 0 }
	switch {
	case hasMark("\xff\xfe\x00\x00"), !isZero(0) && isZero(1) && isZero(2) && isZero(3):
		return wide32(utf32.LittleEndian), true
	case isZero(0) && isZero(1) && !isZero(3):
		return wide32(utf32.BigEndian), true
	case hasMark("\xff\xfe"), !isZero(0) && isZero(1):
		return wide16(unicode.LittleEndian), true
	case hasMark("\xfe\xff"), isZero(0) && !isZero(1):
		return wide16(unicode.BigEndian), true
	}
	return wideEncoding{}, false
}

// decode leaves out an incomplete last unit, such as the single byte of a line
// feed that a shell has added to a UTF-16 file.
func (w wideEncoding) decode(data []byte) string {
	wholeUnits := data[:len(data)-len(data)%w.unitBytes]
	// These decoders never fail. They write U+FFFD for what they cannot read.
	text, _ := w.NewDecoder().Bytes(wholeUnits)
	return string(text)
}

// withLineFeeds also mends "\r\r\n", which is left when a file's line ends are converted twice.
func withLineFeeds(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
}

// DecodeWide returns text in UTF-16 or UTF-32 as UTF-8, with its line ends as
// they are. label is the charset that a header declares, in lower case, or "".
// A byte order mark wins over the label, and the label over the zero bytes.
// ok is false if nothing says that the text is wide.
func DecodeWide(data []byte, label string) (text string, ok bool) {
	wide, ok := chooseWide(data, label)
	if !ok {
		return "", false
	}
	return strings.TrimPrefix(wide.decode(data), byteOrderMark), true
}

func chooseWide(data []byte, label string) (wideEncoding, bool) {
	hasMark := bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
	switch {
	case hasMark:
	case label == "utf-16le":
		return wide16(unicode.LittleEndian), true
	case label == "utf-16be":
		return wide16(unicode.BigEndian), true
	case label == "utf-16":
		return wide16(likelyOrder(data)), true
	}
	return detectWide(data)
}

// likelyOrder guesses the order of UTF-16 from where its zero bytes stand. With none, RFC 2781 makes it big-endian.
func likelyOrder(data []byte) unicode.Endianness {
	var zeros [2]int
	for i, b := range data {
		if b == 0 {
			zeros[i%2]++
		}
	}
	if zeros[1] > zeros[0] {
		return unicode.LittleEndian
	}
	return unicode.BigEndian
}
