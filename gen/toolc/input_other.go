//go:build !unix

package main

import "os"

func polled(input *os.File, _ ...*os.File) (_ *os.File, restore func()) { return input, func() {} }
