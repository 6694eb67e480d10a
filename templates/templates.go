// Package templates holds toolc's embedded text that is not Go: starter files,
// editor schemas, TOOLS.md and the web page. It is not for use outside toolc.
package templates

import "embed"

//go:embed *.tmpl *.json web
var files embed.FS

// Text returns one of the files. Their names are not part of toolc's API.
func Text(name string) string {
	data, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return string(data)
}

// Has reports whether [Text] has a file of that name.
func Has(name string) bool {
	_, err := files.ReadFile(name)
	return err == nil
}
