package suggest

import (
	"slices"
	"unicode"
)

// shortestPart is the length from which a name is near every name that it is part of.
const shortestPart = 4

// matcher compares one name with many, and uses the same memory for each.
type matcher struct {
	name, candidate []rune
	// rows holds the last three rows of the table of edit distances.
	rows [3][]int
}

func newMatcher(name string) *matcher {
	m := &matcher{name: appendFolded(nil, name)}
	for i := range m.rows {
		m.rows[i] = make([]int, len(m.name)+1)
	}
	return m
}

// appendFolded drops what people vary without meaning to: letter case and separators.
func appendFolded(out []rune, name string) []rune {
	for _, r := range name {
		switch r {
		case '_', '-', '.', ' ':
		default:
			out = append(out, unicode.ToLower(r))
		}
	}
	return out
}

// measure reports whether a candidate is near the name, and if so, how many edits away.
func (m *matcher) measure(candidate string) (distance int, isNear bool) {
	m.candidate = appendFolded(m.candidate[:0], candidate)
	shorter, longer := m.name, m.candidate
	if len(shorter) > len(longer) {
		shorter, longer = longer, shorter
	}
	// No fewer edits than this can do, and exactly these do if one is part of the other.
	lengthGap := len(longer) - len(shorter)
	if len(shorter) >= shortestPart && contains(longer, shorter) {
		return lengthGap, true
	}
	// About a third of the name may be wrong, but something of the shorter one must be left.
	mostEdits := min(max(1, (len(m.name)+1)/3), len(shorter)-1)
	if lengthGap > mostEdits {
		return 0, false
	}
	distance = m.editDistance()
	return distance, distance <= mostEdits
}

func contains(whole, part []rune) bool {
	for start := 0; start+len(part) <= len(whole); start++ {
		if slices.Equal(whole[start:start+len(part)], part) {
			return true
		}
	}
	return false
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
// row[j] is the distance between the first i characters of a and the first j of b.
func (m *matcher) editDistance() int {
	a, b := m.candidate, m.name
	twoAbove, above, row := m.rows[0], m.rows[1], m.rows[2]
	for j := range row {
		row[j] = j
	}
	for i := 1; i <= len(a); i++ {
		twoAbove, above, row = above, row, twoAbove
		row[0] = i
		for j := 1; j <= len(b); j++ {
			replace := above[j-1]
			if a[i-1] != b[j-1] {
				replace++
			}
			row[j] = min(replace, above[j]+1, row[j-1]+1)
			isSwap := i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]
			if isSwap {
				row[j] = min(row[j], twoAbove[j-2]+1)
			}
		}
	}
	return row[len(b)]
}
