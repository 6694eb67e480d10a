package diff

import "github.com/toolc/toolc/internal/catalog/model"

// comparePaging compares the plans by which a tool's pages are read.
func (c *comparer) comparePaging(old, now *model.Tool) {
	was, is := old.Paging(), now.Paging()
	plain := func(name string) string { return name }
	switch {
	case was == nil && is == nil:
	case was == nil:
		c.add(Safe, "", "it now pages %s", is.Describe(plain))
	case is == nil:
		c.add(Breaking, "", "it no longer pages, so nothing reads all of its records")
	case was.Records.String() != is.Records.String():
		c.add(Breaking, "", "its records are now others: it pages %s", is.Describe(plain))
	case was.Describe(plain) != is.Describe(plain):
		c.compareText(Safe, "", "how it pages", was.Describe(plain), is.Describe(plain))
	case !sameJSON(was, is):
		c.add(Safe, "", "its pages are counted, or its last page is recognised, in another way")
	}
}
