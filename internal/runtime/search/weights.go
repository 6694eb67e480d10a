package search

// These weights were set by judgement, and three were then adjusted on the queries that docs/figures.md
// names. Run `make search` after changing one.

// How surely each part of a tool tells what it is for.
const (
	headlineStrength    = 0.9
	descriptionStrength = 0.5
	argumentStrength    = 0.4
	choiceStrength      = 0.5
	answerStrength      = 0.2
)

// How much each word of a request counts, beside the head noun of its object.
const (
	verbWeight      = 1.0
	plainVerbWeight = 0.1
	modifierWeight  = 0.8
	contextWeight   = 0.9
	// hintWeight is for "my", and for the "search" that "find" suggests.
	hintWeight = 0.3
)

// How well another word stands for the one that was asked.
const (
	synonymShare  = 0.7
	relativeShare = 0.7
	ownerShare    = 0.7
)

// How well a tool's action suits a request, where the same action has 1.
const (
	ownVerbFit        = 1.2
	madeThingFit      = 1.2
	otherReadFit      = 0.7
	otherWriteFit     = 0.5
	unstatedFit       = 0.6
	oppositeFit       = 0.3
	unaskedDestroyFit = 0.2
)

// How much it matters that a tool's resource is the thing asked about.
const (
	subjectBonus = 0.7
	headBonus    = 0.4
)

// What a tool loses for each thing that the request does not mention: a word of its
// path or its title, an id that it needs, or its own verb.
const (
	pathPenalty    = 0.05
	titlePenalty   = 0.02
	idPenalty      = 0.05
	specialPenalty = 0.2
)

const (
	deprecatedFit = 0.7
	// For a request that names a thing, unspecificFit is that of a tool which cannot be asked about
	// one, and lookupShare is the part of the best score that a tool which finds by text gains.
	unspecificFit = 0.5
	lookupShare   = 0.5
)
