// Ranking scores search on short requests: how often the right tool is first, and in the top three.
//
//	go run ./internal/dev/ranking SPECS QUERIES.json...
//
// A file of queries maps the path of a spec under SPECS to its queries, and
// each query to the routes that would do. Those in testdata are model-labelled.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/toolc/toolc/internal/compiler/compile"
	"github.com/toolc/toolc/internal/compiler/config"
	"github.com/toolc/toolc/internal/runtime/search"
)

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: ranking SPECS QUERIES.json...")
	}
	for _, file := range os.Args[2:] {
		if err := score(os.Args[1], file); err != nil {
			log.Fatal(err)
		}
	}
}

func score(specs, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var queriesOf map[string]map[string][]string
	if err := json.Unmarshal(text, &queriesOf); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	var total, first, topThree int
	for _, spec := range slices.Sorted(maps.Keys(queriesOf)) {
		source := &config.Catalog{Source: filepath.Join(specs, spec), Name: "api"}
		result, err := compile.Catalog(context.Background(), source, nil, compile.Env{})
		if err != nil {
			return err
		}
		index := search.New(result.Catalog.Tools)
		for _, query := range slices.Sorted(maps.Keys(queriesOf[spec])) {
			wanted, got := queriesOf[spec][query], routesOf(index.Search(query, 3))
			place := slices.IndexFunc(got, func(route string) bool { return slices.Contains(wanted, route) })
			total++
			if place >= 0 {
				topThree++
			}
			if place == 0 {
				first++
			} else {
				fmt.Printf("  %q: wanted %s, got %q\n", query, wanted[0], got)
			}
		}
	}
	fmt.Printf("%s: of %d queries, %d first and %d in the top three\n", file, total, first, topThree)
	return nil
}

func routesOf(hits []search.Hit) []string {
	routes := make([]string, len(hits))
	for i, hit := range hits {
		method, path := hit.Tool.Route()
		routes[i] = method + " " + path
	}
	return routes
}
