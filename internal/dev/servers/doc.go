// Package servers holds the end-to-end tests against real servers, and the
// scripts that install and start them. Run them with make servers; without the
// variables that a script prints, they are skipped.
//
// The tests in testdata/typed use bindings that are generated from the running
// Gitea's spec, and so run in a module of their own.
package servers
