package search

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/text/words"
)

// This file is all that search knows of words: general English, and the
// vocabulary of APIs at large. A word that only one API uses belongs in that
// API's config, under keywords.

// An action is a set of the things that a request can ask for, or a tool can do.
type action uint8

const (
	readOne action = 1 << iota
	list
	find
	create
	change
	destroy
	// perform is a write of some other kind, which only its own verb describes: merge, lock, restart.
	perform

	reads = readOne | list | find
)

func (a action) has(other action) bool { return a&other != 0 }

// plainVerbs say no more than their action. They are the ones that the names of tools use.
var plainVerbs = verbTable(map[action]string{
	readOne | list: "get retrieve fetch read show view see display describe inspect return give tell check look",
	list:           "list enumerate browse",
	find:           "search find lookup query locate",
	create:         "create add make new insert",
	change:         "update edit change modify patch alter amend adjust replace set put",
	destroy:        "delete remove destroy erase purge prune wipe",
})

// tellingVerbs suggest an action, and are worth looking for as words too. Any other verb is taken to ask for a change.
var tellingVerbs = verbTable(map[action]string{
	readOne | list: "download preview count compare print export",
	create: `open start begin write compose draft post publish send submit upload register record report log file
		schedule book place generate issue invite provision launch define initiate trigger attach save import
		request build grant buy purchase`,
	change: `rename move close reopen mark archive enable disable activate deactivate toggle switch reset resize
		scale increase decrease raise lower extend fix correct configure complete finish assign suspend`,
	destroy: `drop discard trash cancel revoke terminate kill kick clear forget detach dismiss withdraw leave
		uninstall unsubscribe unregister deregister unassign unlink expel evict flush scrap eliminate empty`,
})

func verbTable(verbs map[action]string) map[string]action {
	table := map[string]action{}
	for a, spelt := range verbs {
		for verb := range strings.FieldsSeq(spelt) {
			table[verb] = a
		}
	}
	return table
}

// idioms lists runs of words that mean something else together, with what they mean.
var idioms = [][2]string{
	{"who am i", "get my current user"}, {"whoami", "get my current user"},
	{"get rid of", "delete"}, {"throw away", "delete"}, {"tear down", "delete"}, {"clean up", "prune"},
	{"look up", "lookup"}, {"look for", "search"}, {"search for", "search"}, {"look at", "view"},
	{"set up", "create"}, {"spin up", "create"}, {"sign up", "register"}, {"kick off", "start"},
	{"how many", "list"}, {"list of", "list"},
	{"what is in", "list items in"}, {"what s in", "list items in"},
}

// particles gives the meaning of a verb whose second half may come after its object, as in "take a label off".
var particles = map[[2]string]string{
	{"take", "off"}: "remove", {"take", "out"}: "remove", {"take", "away"}: "remove", {"take", "down"}: "remove",
	{"turn", "on"}: "enable", {"turn", "off"}: "disable", {"turn", "up"}: "set", {"turn", "down"}: "set",
	{"switch", "on"}: "enable", {"switch", "off"}: "disable", {"bring", "back"}: "restore",
}

// The words of grammar that show how a request is built.
var (
	determiners  = words.Set("a an the my our your their his her its this that these those one all every each some any")
	prepositions = words.Set(`about after and as at before between by for from in inside into of off on onto or out over
		that to under using via when where which who with within without`)
	// adverbs follow a verb and complete it: "hang up", "roll back".
	adverbs       = words.Set("up down back out off on in")
	questionWords = words.Set("who whom whose what which when where why how is are was were does did has have")
	// courtesies may come before the verb: "please help me to", "how do I", "I would like to".
	courtesies = words.Set("please i we you me us d ll want need would like to can could should do help let s try just")
	negations  = words.Set("not t never without")
	// fillers say that a thing is wanted, and nothing about which.
	fillers = words.Set(`one single specific specified given existing particular new multiple several every each
		detail details info information something again now many much`)
)

// synonyms holds groups of words, one to a line, of which APIs choose one and requests may use another.
const synonyms = `
	repo repository
	org organization organisation
	app application
	config configuration setting preference
	hook webhook callback
	db database
	env environment
	auth authentication authorization
	admin administrator
	cert certificate
	spec specification
	stat statistic metric
	doc document file
	folder directory
	image picture photo avatar
	user person member people
	member teammate colleague collaborator participant attendee
	customer client
	company business organization
	email mail
	comment note remark reply
	label tag
	bug issue ticket
	task todo
	channel conversation room
	song track music
	film movie
	phone telephone
	invoice bill
	payment charge
	pay payment
	price cost
	server machine instance host vm
	log history
	state status
	version revision
	secret credential password
	permission privilege
	notification alert
	event appointment meeting
	link url
	copy duplicate clone
	start begin launch run trigger execute dispatch invoke
	stop end halt terminate shutdown
	restart reboot
	enable activate
	disable deactivate suspend
	restore recover undelete
	verify validate confirm
	approve accept
	reject decline deny
	complete finish done
	send post
	next upcoming
	latest recent newest last
	previous past older
	my me current authenticated self own`

// implications holds, one to a line, a word and then those by which an API may offer what it asks for.
const implications = `
	rename name title
	move parent destination position
	enable enabled active
	activate enabled active
	disable enabled active
	deactivate enabled active
	reopen open state
	reschedule start time date
	scale size count replica
	resize size
	assign assignee
	download content
	file content
	email message
	message chat
	skip next
	who user member participant`

// relatedTerms maps a term to those that may stand for it.
func relatedTerms() map[string][]string {
	related := map[string][]string{}
	for line := range strings.Lines(synonyms) {
		group := stems(strings.Fields(line))
		for _, term := range group {
			related[term] = append(related[term], group...)
		}
	}
	for line := range strings.Lines(strings.TrimSpace(implications)) {
		group := stems(strings.Fields(line))
		related[group[0]] = append(related[group[0]], group[1:]...)
	}
	for term, others := range related {
		related[term] = slices.DeleteFunc(distinct(others), func(other string) bool { return other == term })
	}
	return related
}
