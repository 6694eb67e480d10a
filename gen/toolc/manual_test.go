package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// checkout is the root of the repository.
const checkout = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// manualPages returns the paths of the Markdown files at the root and under docs.
func manualPages(t *testing.T) []string {
	t.Helper()
	atRoot, _ := filepath.Glob(checkout + "/*.md")
	underDocs, _ := filepath.Glob(checkout + "/docs/*.md")
	if len(atRoot) == 0 || len(underDocs) == 0 {
		t.Fatal("the manual was not found")
	}
	return append(atRoot, underDocs...)
}

func forEachPage(t *testing.T, test func(t *testing.T, path, page string)) {
	for _, path := range manualPages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			test(t, path, readText(t, path))
		})
	}
}

func TestManualLinksResolve(t *testing.T) {
	forEachPage(t, func(t *testing.T, path, page string) {
		prose := codeSpan.ReplaceAllString(fencedBlock.ReplaceAllString(page, ""), "")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(match[1], "#")
			target := path
			if file != "" {
				target = filepath.Join(filepath.Dir(path), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: there is no such file", match[1])
			} else if anchor != "" && !slices.Contains(anchorsOf(readText(t, target)), anchor) {
				t.Errorf("%s: there is no such heading", match[1])
			}
		}
	})
}

// anchorsOf returns the anchors that GitHub gives to a page's headings.
func anchorsOf(page string) []string {
	var anchors []string
	for _, match := range heading.FindAllStringSubmatch(fencedBlock.ReplaceAllString(page, ""), -1) {
		words := notInAnchor.ReplaceAllString(strings.ToLower(match[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}

// A snippet may leave out lines of its file, such as the handling of errors, but not change or reorder any.
// A block that names a file in its first line is compiled by TestManualCommandsWork instead.
func TestManualSnippetsComeFromGoFiles(t *testing.T) {
	sources := goSources(t)
	forEachPage(t, func(t *testing.T, _, page string) {
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			language, text := block[1], block[2]
			if language != "go" || namesFile.MatchString(text) {
				continue
			}
			snippet := codeLines(text)
			if !slices.ContainsFunc(sources, func(source []string) bool { return hasInOrder(source, snippet) }) {
				t.Errorf("no Go file has these lines; add them to an Example:\n%s", text)
			}
		}
	})
}

// goSources returns the lines of each Go file that the go command compiles.
func goSources(t *testing.T) [][]string {
	var sources [][]string
	err := fs.WalkDir(os.DirFS(checkout), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		if strings.HasSuffix(path, ".go") {
			sources = append(sources, codeLines(readText(t, filepath.Join(checkout, path))))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

// codeLines returns the lines of Go code without their comments and their spacing.
func codeLines(code string) []string {
	var lines []string
	for line := range strings.Lines(code) {
		line, _, _ = strings.Cut(" "+strings.Join(strings.Fields(line), " "), " //")
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func hasInOrder(lines, wanted []string) bool {
	for _, line := range lines {
		if len(wanted) > 0 && line == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func TestManualMentionsEveryName(t *testing.T) {
	var manual strings.Builder
	for _, path := range manualPages(t) {
		manual.WriteString(readText(t, path))
	}
	mentioned := map[string]bool{}
	for _, word := range regexp.MustCompile(`--[a-z-]+|\w+`).FindAllString(manual.String(), -1) {
		mentioned[word] = true
	}
	for kind, names := range map[string][]string{
		"commands and flags":   commandsAndFlags(t),
		"keys of toolc.yaml":   schemaKeys(t, "toolc.schema.json"),
		"keys of catalog YAML": schemaKeys(t, "catalog.schema.json"),
		"exported names":       exportedNames(t),
	} {
		t.Run(kind, func(t *testing.T) {
			if len(names) == 0 {
				t.Fatal("none were found")
			}
			slices.Sort(names)
			for _, name := range slices.Compact(names) {
				if !mentioned[name] {
					t.Errorf("the manual does not mention %s", name)
				}
			}
		})
	}
}

// captures returns what the pattern's one group matches in the text.
func captures(pattern, text string) []string {
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func commandsAndFlags(t *testing.T) []string {
	help := func(args ...string) string {
		printed, err := exec.CommandContext(t.Context(), "toolc", append(args, "--help")...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(printed)
	}
	commands := captures(`(?m)^  ([a-z]+)  `, help())
	names := slices.Clone(commands)
	for _, command := range commands {
		names = append(names, captures(`(?m)^ +(?:-\w, )?(--[a-z-]+)`, help(command))...)
	}
	return names
}

// schemaKeys returns every property that one of the schemas for editors declares.
func schemaKeys(t *testing.T, name string) []string {
	var schema any
	if err := json.Unmarshal([]byte(readText(t, checkout+"/templates/"+name)), &schema); err != nil {
		t.Fatal(err)
	}
	// The key $schema is only for the editors themselves.
	return slices.DeleteFunc(propertiesOf(schema), func(key string) bool { return key == "$schema" })
}

func propertiesOf(schema any) []string {
	object, _ := schema.(map[string]any)
	properties, _ := object["properties"].(map[string]any)
	var keys []string
	for key := range properties {
		keys = append(keys, key)
	}
	for _, inner := range object {
		keys = append(keys, propertiesOf(inner)...)
	}
	return keys
}

// exportedNames returns the declarations and fields in api.txt, apart from those that are only for generated code.
func exportedNames(t *testing.T) []string {
	const declaration = `(?m)^(?:\t|const |var |type |func (?:\(.*?\)\.)?)([A-Z]\w*)`
	// These methods are there for interfaces, and nobody calls them by name.
	forInterfaces := []string{"UnmarshalJSON", "String", "Shared"}
	var names []string
	for section := range strings.SplitSeq(readText(t, checkout+"/api.txt"), "\n\n") {
		title, _, _ := strings.Cut(section, "\n")
		if !strings.HasSuffix(title, "/bind") && !strings.Contains(title, "/generated/") {
			names = append(names, captures(declaration, section)...)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(forInterfaces, name) })
}
