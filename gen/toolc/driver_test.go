package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/toolc/toolc/internal/dev/scratch"
)

const driverProgram = "driver.exe"

// driverSource is the program "driver PACKAGE URL TOOL ARGUMENTS". It reads the arguments
// into the tool's Input, prints that as JSON, and makes the typed call. The verbs take
// the imports of the generated packages, and their constructors.
const driverSource = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"reflect"
	"strings"

	"github.com/toolc/toolc"
%s)

var clients = map[string]func(toolc.Option) (any, error){
%s}

func main() {
	pkg, url, tool, arguments := os.Args[1], os.Args[2], os.Args[3], os.Args[4]
	client, err := clients[pkg](toolc.WithBaseURL(url))
	check(err)
	method := methodFor(client, tool)

	input := reflect.New(method.Type().In(1))
	check(json.Unmarshal([]byte(arguments), input.Interface()))
	check(json.NewEncoder(os.Stdout).Encode(input.Interface()))

	results := method.Call([]reflect.Value{reflect.ValueOf(context.Background()), input.Elem()})
	err, _ = results[1].Interface().(error)
	check(err)
}

func methodFor(client any, tool string) reflect.Value {
	for method, bound := range reflect.ValueOf(client).Methods() {
		if strings.EqualFold(method.Name, strings.ReplaceAll(tool, "_", "")) {
			return bound
		}
	}
	panic("no method for " + tool)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
`

// buildDriver generates each case's package in a scratch module, and builds one driver for them all.
func buildDriver(t *testing.T, cases []wireCase) scratch.Module {
	module, err := scratch.New(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var imports, constructors strings.Builder
	for _, c := range cases {
		if output, code := run(t, c.spec, "generate", "-", "--out", module.Join(c.pkg)); code != 0 {
			t.Fatal(c.name, output)
		}
		fmt.Fprintf(&imports, "\t%q\n", scratch.Path+"/"+c.pkg)
		fmt.Fprintf(&constructors, "\t%q: func(o toolc.Option) (any, error) { return %[1]s.New(o) },\n", c.pkg)
	}
	if err := module.Write("driver/main.go", fmt.Sprintf(driverSource, &imports, &constructors)); err != nil {
		t.Fatal(err)
	}
	build := module.Go(t.Context(), "build", "-trimpath", "-o", driverProgram, "./driver")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return module
}
