package charset_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/text/charset"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func inUTF32(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, r := range text {
		data = order.AppendUint32(data, uint32(r))
	}
	return string(data)
}

// unicodeForms returns a text in every form of Unicode, by the form's name.
func unicodeForms(text string) map[string]string {
	return map[string]string{
		"UTF-8":    text,
		"UTF-16LE": inUTF16(binary.LittleEndian, text),
		"UTF-16BE": inUTF16(binary.BigEndian, text),
		"UTF-32LE": inUTF32(binary.LittleEndian, text),
		"UTF-32BE": inUTF32(binary.BigEndian, text),
	}
}

func TestDecodeReadsEveryFormOfUnicode(t *testing.T) {
	const text = "name: é茶😀\n"
	for marking, mark := range map[string]string{"with a mark": "\ufeff", "without a mark": ""} {
		for form, data := range unicodeForms(mark + text) {
			t.Run(form+" "+marking, func(t *testing.T) {
				got, guessed := charset.Decode([]byte(data))
				if got != text || guessed != 0 {
					t.Errorf("got %q and line %d, want %q and no guess", got, guessed, text)
				}
			})
		}
	}
}

func TestDecode(t *testing.T) {
	tests := []struct {
		name, data, want string
		guessed          int
	}{
		{name: "nothing"},
		{name: "one byte", data: "a", want: "a"},
		{name: "only a mark", data: "\xff\xfe"},
		{name: "two marks", data: "\ufeff\ufeffa", want: "a"},
		{name: "a mark inside the text", data: "a\ufeffb", want: "a\ufeffb"},
		{name: "Windows line ends", data: "a\r\nb\r\n", want: "a\nb\n"},
		{name: "old Mac line ends", data: "a\rb\r", want: "a\nb\n"},
		{name: "line ends converted twice", data: "a\r\r\nb", want: "a\nb"},
		{name: "Ctrl-Z at the end", data: "a\n\x1a", want: "a\n"},
		{name: "Windows-1252", data: "a\r\nb\r\ncaf\xe9", want: "a\nb\ncafé", guessed: 3},
		{name: "UTF-16 with a byte added", data: "\xff\xfea\x00\n", want: "a"},
		{name: "UTF-32 cut short", data: "a\x00\x00\x00b\x00", want: "a"},
		{name: "a lone surrogate", data: "a\x00\x00\xd8b\x00", want: "a\ufffdb"},
		{name: "UTF-32 beyond Unicode", data: "a\x00\x00\x00\xff\xff\xff\x7f", want: "a\ufffd"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, guessed := charset.Decode([]byte(test.data))
			if got != test.want || guessed != test.guessed {
				t.Errorf("got %q and line %d, want %q and line %d", got, guessed, test.want, test.guessed)
			}
		})
	}
}

func TestMend(t *testing.T) {
	tests := []struct {
		name, data, want string
		line             int
	}{
		{name: "UTF-8 is untouched", data: "\ufeffé\r\n\ufffd", want: "\ufeffé\r\n\ufffd"},
		{name: "Windows punctuation", data: "\x93\x80 5\x94", want: "“€ 5”", line: 1},
		{name: "both in one text", data: "é\n\xe9\n\xe8", want: "é\né\nè", line: 2},
		{name: "a byte that Windows-1252 lacks", data: "\x81", want: "\ufffd", line: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got, line := charset.Mend([]byte(test.data))
			if got != test.want || line != test.line {
				t.Errorf("got %q and line %d, want %q and line %d", got, line, test.want, test.line)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range unicodeForms("\ufeff{\r\n😀}") {
		f.Add([]byte(data))
	}
	f.Add([]byte("caf\xe9\r"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, _ := charset.Decode(data)
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			t.Fatalf("%q gave %q, which is not UTF-8 with line feeds", data, text)
		}
	})
}
