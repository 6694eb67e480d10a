// Package charset turns a text file, however an editor saved it, into UTF-8.
package charset

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode returns the text without a byte order mark and with "\n" line ends.
// UTF-16 and UTF-32 are told by their mark or their zero bytes. Other bytes
// that are not UTF-8 are read as Windows-1252, and guessed is the line of the first.
func Decode(data []byte) (text string, guessed int) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	zero := func(i int) bool { return i < len(data) && data[i] == 0 }
	switch {
	case starts("\xff\xfe\x00\x00") || !zero(0) && zero(1) && zero(2) && zero(3):
		text = fromUTF32(data, binary.LittleEndian)
	case zero(0) && zero(1) && !zero(3):
		text = fromUTF32(data, binary.BigEndian)
	case starts("\xff\xfe") || !zero(0) && zero(1):
		text = fromUTF16(data, binary.LittleEndian)
	case starts("\xfe\xff") || zero(0) && !zero(1):
		text = fromUTF16(data, binary.BigEndian)
	case utf8.Valid(data):
		text = string(data)
	default:
		text, guessed = Mend(data)
	}
	text = strings.TrimRight(strings.TrimLeft(text, "\ufeff"), "\x1a")
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	return text, guessed
}

// Mend keeps what is UTF-8 in data and reads every other byte as Windows-1252.
// It also returns the line of the first such byte, or 0.
func Mend(data []byte) (text string, line int) {
	high := []rune("€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ")
	var b strings.Builder
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			if r = rune(data[i]); r < 0xa0 {
				r = high[r-0x80]
			}
			if line == 0 {
				line = 1 + bytes.Count(data[:i], []byte("\n"))
			}
		}
		b.WriteRune(r)
		i += size
	}
	return b.String(), line
}

func fromUTF16(data []byte, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

func fromUTF32(data []byte, order binary.ByteOrder) string {
	runes := make([]rune, len(data)/4)
	for i := range runes {
		runes[i] = rune(order.Uint32(data[4*i:]))
	}
	return string(runes)
}
