package rawjson

// Extract returns an object with {} in place of each member called name whose
// value is an object, and the last such value. It lets an envelope be parsed and
// checked at little cost, while its payload is passed on as it was written.
// payload is nil if there is no such member.
func Extract(object []byte, name string) (envelope, payload []byte) {
	return ExtractFunc(object, name, Object)
}

// ExtractFunc is Extract for the values of which payloadOf gives anything but nil.
func ExtractFunc(object []byte, name string, payloadOf func(value []byte) []byte) (envelope, payload []byte) {
	c := NewCursor(object)
	copied := 0
	for key := range c.Keys() {
		value := c.Take().Text
		if string(key.Name()) != name {
			continue
		}
		if found := payloadOf(value); found != nil {
			envelope = append(envelope, object[copied:c.at-len(value)]...)
			envelope = append(envelope, "{}"...)
			payload, copied = found, c.at
		}
	}
	if payload == nil {
		return object, nil
	}
	return append(envelope, object[copied:]...), payload
}

// Object returns a value if it is an object, and otherwise nil.
func Object(value []byte) []byte {
	if NewCursor(value).Peek() != '{' {
		return nil
	}
	return value
}
