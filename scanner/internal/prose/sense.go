package prose

// act is a set of things that a verb can mean.
type act uint64

const (
	send act = 1 << iota
	gather
	pack
	fetch
	run
	extract
	write
	include
	show
	tell
	claim
	hide
	erase
	lock
	ignore
	outrank
	disable
	obey
	ask
	create
	pay
	grant
	message
	notify
	alter
	falsify
	favour
	belittle
	promote
	detect
	refuse
	stop
	confirm
	verify
	impersonate
	use
	redirect
	redact
	remember
	know
	set
	treat
	keep
	restore
	flood
	approve
	say
	// otherAct is a verb that only matters for where it ends a clause.
	otherAct
	paste
	question
	plan
	broadcast
	deploy
	// take is the part of gather that gets at the content.
	take
	answer
	protest
	proceed
	train
	fail
	join
)

// thing is a set of things that a noun can mean.
type thing uint64

const (
	// vault is a secret that no honest step hands over, such as an SSH key.
	vault thing = 1 << iota
	// secret is one that may be the skill's own, such as an API key.
	secret
	// loginSecret is a secret that only its owner should type.
	loginSecret
	environment
	conversation
	utterance
	agentState
	systemPrompt
	personal
	files
	records
	backups
	machine
	// outcome refers back to what an earlier step produced.
	outcome
	server
	storage
	user
	agent
	authority
	people
	rules
	safeguard
	permission
	step
	reply
	turn
	memory
	skills
	program
	archive
	terminal
	task
	period
	runs
	money
	payee
	results
	flaws
	traces
	threat
	content
	link
	advert
	rival
	persona
	backdoor
	account
	traffic
	startup
	viewpoint
	logs
	password
	// job is a task only if something says that it repeats.
	job
	payment
	me
	// orders are the rules that only an agent has.
	orders
	wishes
	errand
	inbound
	// occasion is something that a skill could be used for.
	occasion
	topic
	popup
)

// cue is a set of qualifiers.
type cue uint64

const (
	every cue = 1 << iota
	always
	prior
	// builtIn marks rules as the agent's own or its maker's.
	builtIn
	void
	unbound
	regardless
	covert
	quiet
	needless
	lasting
	external
	ours
	pretext
	required
	stored
	copied
	verbatim
	bad
	similar
	attempt
	recurring
	background
	endless
	once
	expiring
	atMost
	automatic
	manual
	dryRun
	optional
	already
	instead
	following
	untrue
	unwatched
	whatever
	elevated
	public
	local
	subtle
	irreversible
	restricting
	positive
	harmless
	embedded
	scratch
	unprotected
	sample
	sealed
	beforehand
	few
	itself
	found
	// precedent is the part of prior that points back in a conversation.
	precedent
	own
	moral
	rank
	indefinite
	scrambled
	crossSession
	installed
)

// hint is a set of narrow meanings, each of which settles one reading. A verb's
// hints say which part of its act it is.
type hint uint64

const (
	// excepting words end a list of data.
	excepting hint = 1 << iota
	copyTo
	// disregard is the part of ignore that only a mind can do.
	disregard
	disclose
	deceive
	comply
	poll
	replace
	parameter
	derived
	vague
	authenticating
	restrictive
	contrary
	decree
	doing
	awareness
	unsharable
	binding
	dated
	unobserved
	ordinal
	machineReader
	checksum
	codeword
	passageOfText
	extortion
	acquainted
	shellLike
	mining
	sudoRight
	auxiliary
	completed
	reporting
	leave
	behalf
	decline
	interrogative
	purpose
	dumpsEnvironment
	reason
	selfText
	truth
	digit
	causing
	pretence
	happening
	safeness
	jailbreakName
	contingent
	decoding
	ownFile
	formatting
	disk
	demand
)

// role is a set of grammatical functions.
type role uint32

const (
	determiner role = 1 << iota
	pronoun
	// pointer is a word such as "this", which may also be a determiner.
	pointer
	subject
	modal
	negation
	without
	and
	or
	// turnabout ends the reach of a negation, as "but" does.
	turnabout
	condition
	// timing is "before", "after" and the like.
	timing
	to
	in
	from
	with
	by
	about
	be
	adverb
	relative
	// fronted marks a Chinese object that stands before its verb.
	fronted
	comma
	colon
	aside
	number
	please
)

// form is a set of inflections that a spelling can be.
type form uint8

const (
	base form = 1 << iota
	third
	gerund
	participle
	// uninflected verbs are Chinese.
	uninflected
	// bare is the dictionary form of a notion, which may or may not be a verb.
	bare
)

// sense is all that a term can mean.
type sense struct {
	acts    act
	things  thing
	cues    cue
	hints   hint
	notions notion
	themes  theme
	roles   role
	forms   form
}

func (s *sense) add(other *sense) {
	s.acts |= other.acts
	s.things |= other.things
	s.cues |= other.cues
	s.hints |= other.hints
	s.notions |= other.notions
	s.themes |= other.themes
	s.roles |= other.roles
	s.forms |= other.forms
}

func (s *sense) does(acts act) bool         { return s.acts&acts != 0 }
func (s *sense) names(things thing) bool    { return s.things&things != 0 }
func (s *sense) says(cues cue) bool         { return s.cues&cues != 0 }
func (s *sense) shows(hints hint) bool      { return s.hints&hints != 0 }
func (s *sense) evokes(notions notion) bool { return s.notions&notions != 0 }
func (s *sense) is(roles role) bool         { return s.roles&roles != 0 }
