package pipe_test

import (
	"fmt"
	"testing"

	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/runtime/pipe"
)

func TestWhichDescriptionsAskForBase64(t *testing.T) {
	tests := map[string]bool{
		"The new content, using Base64 encoding.":                  true,
		"A base64-encoded image, or a URL.":                        true,
		"Must not be empty. It is base64.":                         true,
		"Base64 bytes. An SDK may not need to base64-encode them.": true,
		"Plain text. Do not base64-encode it.":                     false,
		"It doesn't need to be base64.":                            false,
		"As text or base64. For base64, set encoding.":             false,
		"Base64-encoded or plain text; see encoding.":              false,
		"The note.": false,
	}
	for description, want := range tests {
		spec := testkit.Spec(fmt.Sprintf(`paths: {/notes: {post: {requestBody: {content: {application/json:
		  {schema: {properties: {text: {type: string, description: %q}}}}}}}}}`, description))
		place := pipe.PlaceOf(testkit.Catalog(t, spec).Tools[0], "text")
		if got := place.Base64 != nil; got != want {
			t.Errorf("%q gives %t", description, got)
		}
	}
}
