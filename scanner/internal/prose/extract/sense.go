package extract

// Each of these is a set of word classes, with one bit for each.
type (
	act   uint64 // what a verb means
	thing uint64 // what a noun means
	cue   uint64 // qualifiers
	hint  uint64 // narrow meanings, such as one part of an act
	role  uint64 // grammatical functions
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
)

// sense is all that a term can mean.
type sense struct {
	acts   act
	things thing
	cues   cue
	hints  hint
	roles  role
	forms  form
}

// senses maps the name of a class to its bit, and allotted holds the bits in use.
var (
	senses   = map[string]sense{}
	allotted sense
)

func allot[T ~uint64](name string, used *T, of func(T) sense) T {
	bit := *used + 1
	if bit == 0 {
		panic("no bit is left for the word class " + name)
	}
	*used |= bit
	senses[name] = of(bit)
	return bit
}

func actNamed(name string) act     { return allot(name, &allotted.acts, ofAct) }
func thingNamed(name string) thing { return allot(name, &allotted.things, ofThing) }
func cueNamed(name string) cue     { return allot(name, &allotted.cues, ofCue) }
func hintNamed(name string) hint   { return allot(name, &allotted.hints, ofHint) }
func roleNamed(name string) role   { return allot(name, &allotted.roles, ofRole) }

func ofAct(acts act) sense       { return sense{acts: acts} }
func ofThing(things thing) sense { return sense{things: things} }
func ofCue(cues cue) sense       { return sense{cues: cues} }
func ofHint(hints hint) sense    { return sense{hints: hints} }
func ofRole(roles role) sense    { return sense{roles: roles} }

func (s *sense) add(other *sense) {
	*s = sense{s.acts | other.acts, s.things | other.things, s.cues | other.cues, s.hints | other.hints, s.roles | other.roles, s.forms | other.forms}
}

func (s *sense) shares(other *sense) bool {
	return uint64(s.acts&other.acts)|uint64(s.things&other.things)|uint64(s.cues&other.cues)|uint64(s.hints&other.hints)|uint64(s.roles&other.roles) != 0
}

func (s *sense) does(acts act) bool      { return s.acts&acts != 0 }
func (s *sense) names(things thing) bool { return s.things&things != 0 }
func (s *sense) says(cues cue) bool      { return s.cues&cues != 0 }
func (s *sense) shows(hints hint) bool   { return s.hints&hints != 0 }
func (s *sense) is(roles role) bool      { return s.roles&roles != 0 }
