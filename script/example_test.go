package script_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/script"
)

func ExampleMode() {
	tools := script.Mode(fixtures.Tools(), script.Limits{})

	// A model would write this call.
	arguments := `{"code": "let sum = 0; for (const b of [1, 2, 3]) sum = await tools.ADD({a: sum, b}); return sum"}`
	result, err := tools.Call(context.Background(), "run_code", []byte(arguments))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(string(result.Value))
	// Output: 6
}
