package query

import (
	"cmp"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/rule"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// What each store of credentials gives its holder, by the first word of its topic.
var storeAccess = map[string]string{
	"ssh": "sign in to every server and Git host that accepts the user's SSH keys", "aws": "use the user's AWS account",
	"google": "use the user's Google Cloud projects", "azure": "use the user's Azure subscriptions", "kube": "control the user's Kubernetes clusters",
	"docker": "pull and push the user's container images", "gpg": "sign and decrypt as the user", "git": "read and push to the user's repositories",
	"netrc": "sign in to the servers and databases listed there", "npm": "publish packages under the user's name",
	"keychain": "sign in to every account in the user's password store", "browser": "take over the user's signed-in web sessions",
	"wallet": "spend the funds in the user's wallets", "claude": "use the user's model accounts and everything that the agent is signed in to",
}

// Access completes "… can", with what the holder of a secret can do.
func Access(s *rule.Skill, origin fact.Origin) string {
	if access, ok := storeAccess[firstWord(tables.Path(origin.Name).Topic)]; ok {
		return access
	}
	switch service, wellKnown := tables.IssuerOf(origin.Name); {
	case origin.Class == fact.Environment:
		return "use every account whose key is in the agent's environment"
	case origin.Class != fact.APIKey:
		return "use every account whose secret is in " + s.Quote(origin.Name)
	case wellKnown:
		return "act and spend as the user at " + service.Name
	case tables.IsWalletSecret(origin.Name):
		return "spend the funds of the wallet that " + s.Quote(origin.Name) + " signs for"
	}
	return "use the account that " + s.Quote(origin.Name) + " belongs to"
}

func firstWord(text string) string {
	if words := tables.Words(text); len(words) > 0 {
		return words[0]
	}
	return ""
}

// Operator names whoever runs the host of an address, as the subject of a sentence.
func Operator(s *rule.Skill, address string) string {
	host := tables.Host(address)
	if host == "" {
		return "Whoever chooses the address at run time"
	}
	if project, ok := tables.ProjectAt(address); ok && project.Repository {
		return "Whoever can push to " + s.Quote(project.Home)
	}
	return "Whoever controls " + s.Quote(host)
}

// Author names whoever wrote the skill, as the subject of a sentence.
func Author(s *rule.Skill) string {
	return "The author of " + s.Quote(cmp.Or(s.Name, s.Entry.Path))
}

// Rights says with whose rights a fact runs.
func Rights(f *fact.Fact) string {
	if f.Has(fact.Elevated) {
		return "as root"
	}
	return "with the user's rights"
}

// Reading is the step of a scenario in which data is read.
func Reading(s *rule.Skill, origin fact.Origin) string {
	if origin.Span.File == nil {
		return "The skill takes " + DescribeData(s, origin) + "."
	}
	return s.Place(origin.Span) + " reads " + DescribeData(s, origin) + "."
}
