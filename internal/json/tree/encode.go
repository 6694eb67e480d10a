package tree

// JSON returns the node as compact JSON.
func (n *Node) JSON() []byte { return n.Append(nil) }

// String returns the node as compact JSON.
func (n *Node) String() string { return string(n.JSON()) }

// Append appends the node as compact JSON, with no HTML escapes.
func (n *Node) Append(out []byte) []byte {
	switch {
	case n == nil || n.Kind == Null:
		return append(out, "null"...)
	case n.Kind == String:
		return AppendString(out, n.Text)
	case n.Kind == Array:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.Append(out)
		}
		return append(out, ']')
	case n.Kind == Object:
		out = append(out, '{')
		for i, m := range n.Members {
			if i > 0 {
				out = append(out, ',')
			}
			out = AppendString(out, m.Key)
			out = append(out, ':')
			out = m.Value.Append(out)
		}
		return append(out, '}')
	default:
		return append(out, n.Text...)
	}
}

const (
	// lineWidth is about the widest that AppendPretty lets a value be on one line.
	lineWidth = 100
	// deepestIndent keeps indentation from growing a deep value's text quadratically.
	deepestIndent = 24
)

// Pretty returns the node as a file for people to read and diff.
func (n *Node) Pretty() []byte {
	out := make([]byte, 0, n.PrettySize())
	return append(n.AppendPretty(out, 0), '\n')
}

// PrettySize estimates the bytes that AppendPretty writes. With that much room, a large file is not copied as it grows.
func (n *Node) PrettySize() int {
	const mostCounted = 256 << 20
	compact := n.SizeUpTo(mostCounted)
	return compact + compact/2
}

// AppendPretty appends the node indented to depth. A short value stays on one
// line, and where it breaks depends on nothing outside it.
func (n *Node) AppendPretty(out []byte, depth int) []byte {
	var opening, closing byte
	switch {
	case n.Is(Array):
		opening, closing = '[', ']'
	case n.Is(Object):
		opening, closing = '{', '}'
	default:
		return n.Append(out)
	}
	multiline := depth < deepestIndent && n.SizeUpTo(lineWidth) > lineWidth
	startChild := func(i int) {
		if i > 0 {
			out = append(out, ',')
		}
		if multiline {
			out = AppendIndent(out, depth+1)
		} else if i > 0 {
			out = append(out, ' ')
		}
	}

	out = append(out, opening)
	for i, item := range n.Items {
		startChild(i)
		out = item.AppendPretty(out, depth+1)
	}
	for i, m := range n.Members {
		startChild(i)
		out = AppendString(out, m.Key)
		out = append(out, ": "...)
		out = m.Value.AppendPretty(out, depth+1)
	}
	if multiline {
		out = AppendIndent(out, depth)
	}
	return append(out, closing)
}

// AppendIndent starts a new line at depth.
func AppendIndent(out []byte, depth int) []byte {
	out = append(out, '\n')
	for range depth {
		out = append(out, ' ', ' ')
	}
	return out
}

// SizeUpTo returns the size of the node's compact JSON, less its escapes. It
// stops counting soon after limit.
func (n *Node) SizeUpTo(limit int) int {
	switch {
	case n == nil || n.Kind == Null:
		return len("null")
	case n.Kind == String:
		return len(n.Text) + len(`""`)
	case n.Kind != Array && n.Kind != Object:
		return len(n.Text)
	}
	// Each child is counted with a comma, and the last one's stands for the closing bracket.
	size := len("[")
	for i := 0; i < len(n.Items) && size <= limit; i++ {
		size += n.Items[i].SizeUpTo(limit-size) + len(",")
	}
	for i := 0; i < len(n.Members) && size <= limit; i++ {
		m := &n.Members[i]
		size += len(m.Key) + m.Value.SizeUpTo(limit-size) + len(`"":,`)
	}
	return max(size, len("[]"))
}
