package tree

import (
	"reflect"
	"runtime"
	"testing"
	"weak"
)

func TestSeparable(t *testing.T) {
	const text = "{\"kept\": \"a\",\n \"dropped\": [1, {\"b\": []}]}"
	parse := func(options ParseOptions) *Node {
		root, err := Parse(text, options)
		if err != nil {
			t.Fatal(err)
		}
		return root
	}
	t.Run("gives the same tree", func(t *testing.T) {
		got, want := parse(ParseOptions{File: 2, Separable: true}), parse(ParseOptions{File: 2})
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v, in the same places", got, want)
		}
	})
	t.Run("lets the rest be freed", func(t *testing.T) {
		root := parse(ParseOptions{Separable: true})
		kept, dropped := root.Get("kept"), weak.Make(root.Get("dropped"))
		runtime.GC()
		if dropped.Value() != nil {
			t.Error("a scalar keeps the array beside it alive")
		}
		runtime.KeepAlive(kept)
	})
}
