package emit

import "github.com/dave/jennifer/jen"

func eventHome(t *Tool) home {
	at := newHome(t.GoName+"/event", t.GoName+"Event")
	at.about = "an event of " + t.GoName
	return at
}

// addStreams gives a method for its events to each tool that has any. It must come after the
// Inputs and Outputs, so that a type which an event shares with one of those keeps its name.
func (t *typer) addStreams(methods []*method) {
	for _, m := range methods {
		if m.tool.Plan().Stream == nil {
			continue
		}
		m.stream = m.addCompanion("Stream")
		m.event = builtin(rawJSONType)
		if s := m.tool.EventSchema(); s != nil {
			t.spent = effort{}
			m.event = t.presentType(s, eventHome(m.tool)).standalone()
		}
	}
}

// streamsFile holds the method that reads the events, for each tool that has any.
func (d *design) streamsFile(options Options) *file {
	f := d.newFile(streamsFile, options)
	for _, m := range d.methods {
		if m.stream != nil {
			f.add(m.writeStream)
		}
	}
	return f
}

func (m *method) writeStream(g *jen.Group) {
	t := m.tool
	summary := m.stream.name + " gives the events of [Client." + t.GoName + "] as they come. " +
		"Leaving the loop closes the connection, and an error ends the loop."
	if path := t.Plan().Stream.Switch; len(path) > 0 {
		summary += " It sets " + path[len(path)-1] + " to true."
	}
	m.writeIterator(g, m.stream, m.event, summary)
}
