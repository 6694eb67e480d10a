package httpsyntax_test

import (
	"net/url"
	"testing"

	"github.com/toolc/toolc/internal/text/httpsyntax"
)

func TestSameOrigin(t *testing.T) {
	home := &url.URL{Scheme: "https", Host: "shop.example", Path: "/a"}
	for other, want := range map[string]bool{
		"https://SHOP.example:443/b?c": true,
		"http://shop.example:443":      false,
		"https://shop.example:8443":    false,
		"https://api.shop.example":     false,
	} {
		t.Run(other, func(t *testing.T) {
			u, _ := url.Parse(other)
			if got := httpsyntax.SameOrigin(home, u); got != want {
				t.Errorf("got %v", got)
			}
		})
	}
}
