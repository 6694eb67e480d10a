package lock

import "strings"

// methodPrefix starts the keys of GoNames that are for a tool's further methods.
const methodPrefix = "method:"

// MethodKey returns the key of GoNames for a further method of a tool, such as the "All" of "ListOrders".
func MethodKey(goName, suffix string) string { return methodPrefix + goName + "/" + suffix }

// Methods returns the names of the tools' further methods, which no new tool may take. A nil section has none.
func (s *Section) Methods() []string {
	if s == nil {
		return nil
	}
	var names []string
	for key, name := range s.GoNames {
		if strings.HasPrefix(key, methodPrefix) {
			names = append(names, name)
		}
	}
	return names
}
