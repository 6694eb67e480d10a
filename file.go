package toolc

import (
	"io"

	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// Upload sends what content has as one argument of a call, without holding it
// in memory. Leave that argument out. It may be a file, a body of text, or
// base64 in a JSON body. Name one that lies inside another with dots, as in
// "body.file", and repeat the option for a list of files.
//
// The time limit applies to each silence, and [Limits].ArgumentBytes does not
// count the content. The call does not close content.
//
// An [io.Seeker], such as a file, or a [bytes.Buffer] can be sent again for a retry or a
// redirect, and a call that fails leaves it where it stood. Any other reader is spent, even by a call that is refused.
func Upload(argument string, content io.Reader) CallOption {
	return func(c *settings.Call) {
		ends := c.Ends()
		ends.Uploads = append(ends.Uploads, pipe.NewUpload(argument, content))
	}
}

// Download writes the content of a successful answer to w, without holding it
// in memory. The result is then {"mime", "size"}, which is a [File] without its
// Content; any other Output stays zero. If the call fails, w may have the start.
//
// The time limit applies to each silence, and [Limits].ResponseBytes does not apply.
func Download(w io.Writer) CallOption {
	return func(c *settings.Call) { c.Ends().Download = w }
}
