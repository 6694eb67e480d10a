package lazyregexp_test

import (
	"testing"

	"github.com/toolc/toolc/internal/text/lazyregexp"
)

func TestAPatternIsCompiledAtItsFirstUse(t *testing.T) {
	t.Run("a valid one", func(t *testing.T) {
		if got := lazyregexp.New(`(\d)x`).ReplaceAllString("1x 2x", "<$1>"); got != "<1> <2>" {
			t.Errorf("got %q", got)
		}
	})
	t.Run("one that is not valid", func(t *testing.T) {
		broken := lazyregexp.New(`(`)
		defer func() {
			if recover() == nil {
				t.Error("its use did not panic")
			}
		}()
		broken.MatchString("")
	})
}
