package contract

// The registry's limits, which the command's flags start from too.
const (
	// DefaultMaxConcurrent is how many runs may be under way at once.
	DefaultMaxConcurrent = 64
	// EnvelopeBytes is the room that a run request has besides its input.
	EnvelopeBytes = 64 << 10
)
