package execute

// Progressed reports how far a run has come. An MCP client that asks for progress is notified of it.
type Progressed struct {
	// Done is in any unit, and Total is in the same or zero. If Done has not grown, the report counts as one more step.
	Done, Total float64
	Message     string
}

func (Progressed) event() {}
