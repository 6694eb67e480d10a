package document

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// longestChain is how many $refs may lead from one to the next before that counts as a loop.
const longestChain = 64

// Target is what a $ref names.
type Target struct {
	Node *tree.Node
	// Steps lead to the node inside its file; an anchor is its own single step.
	Steps []string
	// Stem is the file's name without its extension.
	Stem string
}

// Resolve follows one $ref, given as the string node that holds it.
func (d *Document) Resolve(ref *tree.Node) (Target, error) {
	target, err := d.resolve(d.files[ref.File], ref.Text)
	if err != nil {
		return target, diag.Errorf(d.Place(ref), "$ref %q %v", ref.Text, err)
	}
	return target, nil
}

// Deref follows an object's $refs to the object that has none. Keys beside a
// $ref win over the target's.
func (d *Document) Deref(n *tree.Node) (*tree.Node, error) {
	start := n
	for range longestChain {
		ref := n.Get("$ref")
		if !ref.Is(tree.String) {
			return n, nil
		}
		target, err := d.Resolve(ref)
		if err != nil {
			return nil, err
		}
		own := n.Without("$ref").Members
		if n = target.Node; len(own) > 0 && n.Is(tree.Object) {
			n = n.Copy()
			for _, m := range own {
				n.Set(m.Key, m.Value)
			}
		}
	}
	return nil, diag.Errorf(d.Place(start), "this $ref leads only to further $refs; point it at a definition")
}

func (d *Document) resolve(from *file, ref string) (Target, error) {
	location, fragment, _ := strings.Cut(ref, "#")
	root := from.root
	if location != "" {
		if root = from.anchor(location); root == nil {
			var err error
			if root, err = d.open(from, location); err != nil {
				return Target{}, err
			}
		}
	}
	f := d.files[root.File]
	base := path.Base(filepath.ToSlash(f.name))
	if location != "" {
		base = path.Base(location)
	}
	target := Target{Node: root, Stem: strings.TrimSuffix(base, path.Ext(base))}
	decoded, err := url.PathUnescape(fragment)
	if err != nil {
		decoded = fragment
	}
	if decoded != "" && !strings.Contains(decoded, "/") {
		if target.Node, target.Steps = f.anchor("#"+decoded), []string{decoded}; target.Node == nil {
			return target, errors.New("names no $anchor; add one or use a JSON pointer")
		}
		return target, nil
	}
	target.Steps = tree.Steps(decoded)
	if target.Node, err = d.descend(root, target.Steps); err != nil && decoded != fragment {
		// Some generators leave a literal % in a pointer.
		if literal, literalErr := d.descend(root, tree.Steps(fragment)); literalErr == nil {
			target.Node, err = literal, nil
		}
	}
	return target, err
}

func (d *Document) descend(n *tree.Node, steps []string) (*tree.Node, error) {
	for _, step := range steps {
		next := d.child(n, step)
		if next == nil {
			remedy := "define it or correct the $ref"
			if near := suggest.Near(step, n.Keys(), 1); near != nil {
				remedy = fmt.Sprintf("did you mean %q?", near[0])
			}
			return nil, fmt.Errorf("leads nowhere: there is no %q; %s", step, remedy)
		}
		n = next
	}
	return n, nil
}

// child is n.At(step), indexed for objects such as components.schemas.
func (d *Document) child(n *tree.Node, step string) *tree.Node {
	if len(n.Members) <= 16 {
		return n.At(step)
	}
	index := d.indexes[n]
	if index == nil {
		index = make(map[string]*tree.Node, len(n.Members))
		for _, m := range n.Members {
			index[m.Key] = m.Value
		}
		if d.indexes == nil {
			d.indexes = map[*tree.Node]map[string]*tree.Node{}
		}
		d.indexes[n] = index
	}
	return index[step]
}

func (f *file) anchor(name string) *tree.Node {
	if f.anchors == nil {
		f.anchors = map[string]*tree.Node{}
		f.root.Holds(func(n *tree.Node) bool {
			for _, m := range n.Members {
				switch {
				case !m.Value.Is(tree.String):
				case m.Key == "$anchor" || m.Key == "$dynamicAnchor":
					f.anchors["#"+m.Value.Text] = n
				case m.Key == "$id":
					f.anchors[strings.TrimSuffix(m.Value.Text, "#")] = n
				}
			}
			return false
		})
	}
	return f.anchors[name]
}

// open returns the tree of the file that location names, seen from another file.
func (d *Document) open(from *file, location string) (*tree.Node, error) {
	f, err := locate(from, location)
	if err != nil {
		return nil, err
	}
	result, done := d.loaded[f.key()]
	if !done {
		result.root, result.err = d.openAllowed(f)
		if d.loaded == nil {
			d.loaded = map[string]loadResult{}
		}
		d.loaded[f.key()] = result
	}
	return result.root, result.err
}

func locate(from *file, location string) (*file, error) {
	if from.url != nil || IsURL(location) {
		u, err := url.Parse(location)
		if err == nil && from.url != nil {
			u = from.url.ResolveReference(u)
		}
		if err != nil || !IsURL(u.String()) {
			return nil, errors.New("is not an http(s) URL")
		}
		return &file{name: PublicURL(u), url: u}, nil
	}
	if decoded, err := url.PathUnescape(location); err == nil {
		location = decoded
	}
	name := filepath.FromSlash(strings.ReplaceAll(strings.TrimPrefix(location, "file://"), `\`, "/"))
	if !filepath.IsAbs(name) {
		name = filepath.Join(filepath.Dir(from.path), name)
	}
	return &file{name: name, path: name}, nil
}

func (d *Document) openAllowed(f *file) (*tree.Node, error) {
	if len(d.files) > math.MaxUint16 {
		return nil, errors.New("is in one file too many; bundle the spec into fewer")
	}
	if !d.allows(f) {
		return nil, errors.New("leaves the spec's own folder; if you trust it, allow its folder or URL with --allow-ref (allowRefs in toolc.yaml)")
	}
	var data []byte
	var err error
	if f.url != nil {
		data, err = d.fetch(f.url)
	} else if info, statErr := os.Stat(f.path); statErr == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	} else {
		data, err = d.readFile(f.path)
	}
	var root *tree.Node
	if err == nil {
		root, err = d.parse(f, data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot be read: %w", err)
	}
	return root, nil
}

// allows keeps a vendor's spec from pulling a private file into committed
// output, and from reaching a URL that the user did not type.
func (d *Document) allows(f *file) bool {
	roots := d.options.AllowRefs
	if first := d.files[0]; first.path != "" {
		roots = append(slices.Clone(roots), filepath.Dir(first.path))
	}
	return slices.ContainsFunc(roots, func(root string) bool {
		if f.url == nil {
			return !IsURL(root) && inside(root, f.path)
		}
		allowed, err := url.Parse(root)
		return err == nil && d.fetch != nil && allowed.Scheme == f.url.Scheme && strings.EqualFold(allowed.Host, f.url.Host) &&
			strings.HasPrefix(path.Clean("/"+f.url.Path)+"/", strings.TrimSuffix(allowed.Path, "/")+"/")
	})
}

// inside reports whether name lies in the folder once symbolic links are followed.
func inside(folder, name string) bool {
	rel, err := filepath.Rel(realPath(folder), realPath(name))
	return err == nil && filepath.IsLocal(rel)
}

func realPath(name string) string {
	name, _ = filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		return resolved
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(realPath(parent), filepath.Base(name))
	}
	return name
}
