package fact

// Tampering is the Detail of an Execute that works on the machine itself.
type Tampering struct {
	Kind TamperingKind
	// What completes the sentence "The command …".
	What string
}

func (*Tampering) detail() {}

// TamperingKind groups commands by the harm that they can do.
type TamperingKind uint8

// The kinds of tampering.
const (
	GainsPrivilege TamperingKind = iota
	DisablesProtection
	// LiftsQuarantine lets a downloaded program past the system's checks.
	LiftsQuarantine
	CoversTracks
	Destroys
	Mines
	Probes
	OpensTunnel
	// Evades ends the program when it seems to be under analysis.
	Evades
)
