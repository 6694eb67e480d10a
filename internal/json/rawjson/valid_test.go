package rawjson

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

const everyToken = ` {"a\u00e9\n\\":[true,false,null,-0.5e+10,0,12E3,{},[]], "é" : "\/"} `

func agreesOnValidity(t *testing.T, text []byte) {
	t.Helper()
	if got, want := Valid(text), json.Valid(text); got != want {
		t.Fatalf("got %v for %.200q, and encoding/json gives %v", got, text, want)
	}
}

func TestValidAgreesWithTheStandardLibrary(t *testing.T) {
	t.Run("on every start of a text", func(t *testing.T) {
		for end := range len(everyToken) + 1 {
			agreesOnValidity(t, []byte(everyToken[:end]))
		}
	})
	t.Run("on every change of one byte", func(t *testing.T) {
		for at := range len(everyToken) {
			for b := range 256 {
				text := []byte(everyToken)
				text[at] = byte(b)
				agreesOnValidity(t, text)
			}
		}
	})
	t.Run("on random runs of tokens", func(t *testing.T) {
		tokens := strings.Split(`{ } [ ] , : "a" " \ 0 1 - . e null `+"\n \x00", " ")
		random := rand.New(rand.NewPCG(1, 2))
		for range 50_000 {
			var text []byte
			for range random.IntN(7) {
				text = append(text, tokens[random.IntN(len(tokens))]...)
			}
			agreesOnValidity(t, text)
		}
	})
	t.Run("at the limit of nesting", func(t *testing.T) {
		for _, depth := range []int{deepest, deepest + 1} {
			agreesOnValidity(t, []byte(strings.Repeat("[", depth)+strings.Repeat("]", depth)))
			agreesOnValidity(t, []byte(strings.Repeat(`{"":`, depth)+"1"+strings.Repeat("}", depth)))
		}
	})
}

func FuzzValid(f *testing.F) {
	f.Add([]byte(everyToken))
	f.Fuzz(agreesOnValidity)
}
