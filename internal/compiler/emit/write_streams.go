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
	events := jen.Qual("iter", "Seq2").Types(m.event.code(), jen.Error())
	params := append(m.params(), optionsParam("CallOption"))
	call := jen.Qual(bindPath, "Stream").Types(m.event.code()).
		Call(jen.Id("ctx"), jen.Id("c").Dot("tools"), jen.Id(m.constant), jen.Id("in"), jen.Id("options"))

	summary := m.stream.name + " gives the events of [Client." + t.GoName + "] as they come. " +
		"Leaving the loop closes the connection, and an error ends the loop."
	if path := t.Plan().Stream.Switch; len(path) > 0 {
		summary += " It sets " + path[len(path)-1] + " to true."
	}
	text := []string{summary}
	if t.Deprecated {
		text = append(text, deprecatedNote)
	}
	comment(g, text...)
	g.Func().Params(clientReceiver()).Id(m.stream.name).Params(params...).Add(events).Block(jen.Return(call))
}
