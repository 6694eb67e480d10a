// Package servers holds the end-to-end tests against real servers, and the
// scripts that install and start them. Run them with make servers; without the
// variables that a script prints, they are skipped.
package servers
