package lock_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/internal/compiler/lock"
	"github.com/toolc/toolc/internal/dev/testkit"
)

const (
	start    = "version 1\ncatalog c\n"
	changed  = " changed=2030-01-02T03:04:05.000Z\n"
	toolLine = "tool a id=a go=A" + changed
)

func parse(t *testing.T, text string) lock.Lock {
	t.Helper()
	l, err := lock.Parse("l", []byte(text))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return l
}

func TestEncodeSortsEverything(t *testing.T) {
	when := time.Date(2030, 1, 2, 4, 4, 5, 0, time.FixedZone("", 3600))
	l := lock.Lock{
		"z": {},
		"a b": {
			Source: "api.yaml",
			Files:  []string{"TOOLS.md", "tools.json"},
			Tools: []*lock.Entry{
				{Name: "y", ID: "y", GoName: "Y", Route: "GET /y", Base: "b", Asked: "c", Digest: "0a", Changed: when},
				{Name: "x", ID: "x", GoName: "X", Operation: "getX", Gone: true, Changed: when},
			},
			GoNames: map[string]string{"#b": "A", "#a": "É"},
		},
	}
	const want = "# Written by toolc generate. Commit it: it keeps names and times steady.\n" +
		"version 1\n\n" +
		"catalog \"a b\"\n" +
		"source api.yaml\n" +
		"files TOOLS.md tools.json\n" +
		"gone x id=x go=X operation=getX" + changed +
		`tool y id=y go=Y route="GET /y" base=b asked=c digest=0a` + changed +
		"go É #a\n" +
		"go A #b\n\n" +
		"catalog z\n"
	if got := string(l.Encode()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnyTextSurvives(t *testing.T) {
	for _, text := range append(testkit.Texts(), "tab\tand\nline", "=") {
		t.Run(text, func(t *testing.T) {
			entry := &lock.Entry{
				Name:      "a",
				ID:        "a",
				GoName:    "A",
				Operation: text,
				Route:     "GET /" + text,
				Changed:   time.UnixMilli(1500).UTC(),
			}
			want := lock.Lock{text: {
				Source:  text,
				Files:   []string{"a.json", text},
				Tools:   []*lock.Entry{entry},
				GoNames: map[string]string{"#" + text: "X色"},
			}}
			checkedOutOnWindows := strings.ReplaceAll(string(want.Encode()), "\n", "\r\n")
			if got := parse(t, checkedOutOnWindows); !reflect.DeepEqual(got, want) {
				t.Errorf("got\n%s\nwant\n%s", got.Encode(), want.Encode())
			}
		})
	}
}

func TestRandomLocksSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	text := func() string {
		const alphabet = "a \t\n\r\"\\#=<\x00\xff'`"
		out := make([]byte, random.IntN(6))
		for i := range out {
			out[i] = alphabet[random.IntN(len(alphabet))]
		}
		return string(out)
	}
	for range 200 {
		section := &lock.Section{Source: text(), GoNames: map[string]string{text(): "T"}}
		for i := range random.IntN(4) {
			section.Tools = append(section.Tools, &lock.Entry{
				Name:      fmt.Sprint("t", i),
				ID:        fmt.Sprint("t-", i),
				GoName:    fmt.Sprint("T", i),
				Gone:      random.IntN(2) == 0,
				Operation: text(),
				Route:     text(),
				Base:      text(),
				Asked:     text(),
				Changed:   time.UnixMilli(random.Int64N(1 << 42)).UTC(),
			})
		}
		want := lock.Lock{text(): section}
		if got := parse(t, string(want.Encode())); !reflect.DeepEqual(got, want) {
			t.Fatalf("got\n%s\nwant\n%s", got.Encode(), want.Encode())
		}
	}
}

func TestReadableLocks(t *testing.T) {
	tests := []struct {
		name, text string
		wantTools  int
	}{
		{"comments and blank lines", "# Ours.\n\n" + start + "  # Theirs.\n" + toolLine, 1},
		{"byte order mark", "\ufeff" + start + toolLine, 1},
		{"no last line end", start + strings.TrimSpace(toolLine), 1},
		{"a renamed tool shares its id and Go name", start + toolLine + "gone A id=a go=A" + changed, 2},
		{"catalogs share names", start + toolLine + "catalog d\n" + toolLine, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			if got := len(parse(t, test.text)["c"].Tools); got != test.wantTools {
				t.Errorf("got %d tools, want %d", got, test.wantTools)
			}
		})
	}
}

func TestUnreadableLocks(t *testing.T) {
	const invalid = "l:3:1: the lock cannot be read: this tool's names or time are not valid"
	tests := []struct{ name, text, want string }{
		{"empty", "", "it has no version"},
		{"newer format", "version 2\n", "l:1:1: the lock has format 2"},
		{"no format", "version 0\n", "l:1:1: the lock cannot be read"},
		{"version twice", start + "version 1\n", "l:3:1: the lock cannot be read"},
		{"catalog before the version", "catalog c\nversion 1\n", "l:1:1: the lock cannot be read"},
		{"catalog twice", start + "catalog c\n", "l:3:1: the lock cannot be read"},
		{"tool before a catalog", "version 1\n" + toolLine, "l:2:1: the lock cannot be read"},
		{"name twice", start + toolLine + toolLine, "l:4:1: the lock has the name a twice"},
		{"id twice", start + toolLine + "tool b id=a go=B" + changed, "l:4:1: the lock has the id a twice"},
		{"Go name twice", start + toolLine + "tool b id=b go=A" + changed, "l:4:1: the lock has the Go name A twice"},
		{"merge conflict", start + "<<<<<<< HEAD\n", "l:3:1: the lock holds a merge conflict"},
		{"code for a type's name", start + "go func(){} k", "l:3:1: the lock cannot be read"},
		{"open quote", start + `source "a`, "l:3:1: the lock cannot be read"},
		{"unknown attribute", start + "tool a colour=red\n", `l:3:1: the lock cannot be read: "colour" means nothing`},
		{"no time", start + "tool a id=a go=A\n", invalid},
		{"bad name", start + "tool 9 id=a go=A" + changed, invalid},
		{"bad id", start + "tool a id=../a go=A" + changed, invalid},
		{"unexported Go name", start + "tool a id=a go=a" + changed, invalid},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			_, err := lock.Parse("l", []byte(test.text))
			if err == nil || !strings.Contains(err.Error(), test.want) {
				t.Errorf("got %v, want %s", err, test.want)
			}
		})
	}
}

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), lock.FileName)
	if l, err := lock.Read(path); err != nil || !reflect.DeepEqual(l, lock.Lock{}) {
		t.Errorf("a missing file gave %v and %v, want an empty lock", l, err)
	}
	if err := os.WriteFile(path, []byte(start+toolLine), 0o666); err != nil {
		t.Fatal(err)
	}
	if l, err := lock.Read(path); err != nil || l["c"].Tools[0].Name != "a" {
		t.Errorf("got %v and %v, want the tool a", l, err)
	}
	if _, err := lock.Read(filepath.Dir(path)); err == nil {
		t.Error("a folder was read as a lock")
	}
}

func TestLatestCountsGoneTools(t *testing.T) {
	l := parse(t, start+toolLine+"gone b id=b go=B changed=2031-01-01T00:00:00Z\n")
	if got := l.Section("c").Latest().Year(); got != 2031 {
		t.Errorf("got the year %d, want 2031", got)
	}
	if got := l.Section("new").Latest().Unix(); got != 0 {
		t.Errorf("an empty section gave %d, want the epoch", got)
	}
}

func TestMovedCopiesOnlyTheNames(t *testing.T) {
	section := parse(t, start+"source api.yaml\nfiles tools.json\n"+toolLine+"go T #t\n")["c"]
	moved := section.Moved()
	want := &lock.Section{Tools: section.Tools, GoNames: section.GoNames}
	if !reflect.DeepEqual(moved, want) {
		t.Fatalf("got %+v, want %+v", moved, want)
	}
	moved.Tools[0].Name = "b"
	moved.GoNames["#t"] = "U"
	if section.Tools[0].Name != "a" || section.GoNames["#t"] != "T" {
		t.Error("a change to the copy reached the original")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("version 1\ncatalog \"a b\"\nfiles x.json\n" + toolLine + "go A \"#a b\"\n")
	f.Add(start + `files ""`)
	f.Fuzz(func(t *testing.T, text string) {
		first, err := lock.Parse("l", []byte(text))
		if err != nil {
			return
		}
		second := parse(t, string(first.Encode()))
		if !bytes.Equal(first.Encode(), second.Encode()) {
			t.Fatalf("got\n%s\nwant\n%s", second.Encode(), first.Encode())
		}
	})
}
