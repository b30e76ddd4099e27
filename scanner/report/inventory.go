package report

// More kinds of indicator, which only a threat list and a search use.
const (
	URLIndicator     IndicatorKind = "url"
	RangeIndicator   IndicatorKind = "ip_range"
	PackageIndicator IndicatorKind = "package"
	WalletIndicator  IndicatorKind = "wallet"
)

// Package is a package that a skill installs, and the first place where it does.
type Package struct {
	// PURL is its package URL, which has a version only if the skill pins one.
	PURL string `json:"purl"`
	// Requirement is a range of versions as written, such as "^2.1". It is empty if places differ.
	Requirement string `json:"requirement,omitempty"`
	Path        string `json:"path"`
	Line        int    `json:"line"`
}

// Inventory is what a skill is compared by, with threat lists, other skills and custom rules.
type Inventory struct {
	Mentions []Mention `json:"mentions,omitempty"`
	// Commands are the programs that it runs, each with its subcommand, and its hooks and tasks.
	Commands []Mention `json:"commands,omitempty"`
	// Incomplete is true if the skill has more mentions or packages than are listed.
	Incomplete bool `json:"incomplete,omitempty"`
	// FrontMatter joins nested keys with "." and the items of a list with ", ".
	FrontMatter map[string]string `json:"front_matter,omitempty"`
	// Sketch is a MinHash of SKILL.md. It is empty if that is too short to compare.
	Sketch []uint32 `json:"sketch,omitempty"`
}

// Mention is something that a skill names, and one place where it does.
type Mention struct {
	// Kind is url for any address, wallet or package. It is empty for a command.
	Kind IndicatorKind `json:"kind,omitempty"`
	// Value is for comparing and not for showing: what may be a secret in it is hashed.
	Value   string   `json:"value"`
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Snippet *Snippet `json:"snippet,omitempty"`
	// Evidence digests the text around every place where it stands.
	Evidence uint64 `json:"evidence,omitempty"`
	// Site is a URL's host, or its account on a code host. It is empty for a
	// well-known or local one, for a placeholder, and for a name that may be no host.
	Site string `json:"site,omitempty"`
	// Requested is true if the address is contacted, and not only linked to.
	Requested bool `json:"requested,omitempty"`
	// Download is true if a program is fetched from it, or the reader is told to fetch one.
	Download bool `json:"download,omitempty"`
	// Unsafe is true if it is used without TLS, in disguise, or behind the user's back.
	Unsafe bool `json:"unsafe,omitempty"`
}
