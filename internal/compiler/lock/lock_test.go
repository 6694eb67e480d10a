package lock_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const line = "tool a id=a go=A changed=2030-01-02T03:04:05.000Z\n"

func TestAnyTextSurvives(t *testing.T) {
	for _, text := range append(testkit.Texts(), "tab\tand\nline", "=") {
		entry := &lock.Entry{Name: "a", ID: "a", GoName: "A", Operation: text, Route: "GET /" + text, Changed: time.UnixMilli(1500).UTC()}
		want := lock.Lock{text: {Files: []string{"a.json"}, Tools: []*lock.Entry{entry}, GoNames: map[string]string{"#" + text: "X色"}}}
		if got, err := lock.Parse("l", bytes.ReplaceAll(want.Encode(), []byte("\n"), []byte("\r\n"))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %v\n%s", text, err, want.Encode())
		}
	}
}

func TestUnreadableLocks(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "it has no version",
		"version 2\n":                          "l:1:1: the lock has format 2",
		"version 1\n" + line:                   "l:2:1: the lock cannot be read",
		"version 1\ncatalog c\n" + line + line: "l:4:1: the lock has the name a twice",
		"version 1\ncatalog c\n<<<<<<< HEAD\n": "l:3:1: the lock holds a merge conflict",
		"version 1\ncatalog c\ngo func(){} k":  "l:3:1: the lock cannot be read",
	} {
		if _, err := lock.Parse("l", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version 1\ncatalog \"a b\"\nfiles x.json\n" + line + "go A \"#a b\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		first, err := lock.Parse("l", []byte(text))
		if err != nil {
			return
		}
		if second, err := lock.Parse("l", first.Encode()); err != nil || !bytes.Equal(first.Encode(), second.Encode()) {
			t.Fatalf("%v\n%s", err, first.Encode())
		}
	})
}
