package tables

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// WordSet is a set of lower-case words.
type WordSet map[string]bool

// NewWordSet returns the set of the words in a space-separated list.
func NewWordSet(words string) WordSet {
	set := WordSet{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// Any reports whether any of the words is in the set.
func (s WordSet) Any(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

var (
	deleteVerbs  = NewWordSet("delete destroy purge erase wipe terminate drop truncate expunge rmtree deprovision")
	restoreVerbs = NewWordSet("restore rollback revert")
	payVerbs     = NewWordSet("pay charge refund payout withdraw purchase buy sell swap")
	moneyNouns   = NewWordSet("payment payments paymentintents intents charge charges refund refunds payout payouts transfer transfers " +
		"withdrawal withdrawals order orders transaction funds money")
	grantVerbs  = NewWordSet("grant revoke")
	accessNouns = NewWordSet("permission permissions acl acls role roles collaborator collaborators ownership iam")
	changeVerbs = NewWordSet("create set put update add attach change assign send submit place make execute issue remove transfer")
	lookVerbs   = NewWordSet("get list search query find fetch describe check preview estimate quote validate is can has count format build " +
		"parse calculate on handle log")
	// These belong to data in memory, where nothing is lost.
	memoryNouns = NewWordSet("duplicates na index column columns cache cached temp tmp text string")
)

// EffectOfName judges an operation by its name, such as "delete_bucket" or
// "Refund.create".
func EffectOfName(name string) fact.Effect {
	words := Words(name)
	last := Words(name[strings.LastIndexByte(name, '.')+1:])
	switch {
	case len(last) == 0 || lookVerbs[last[0]] || memoryNouns.Any(last):
		return 0
	case deleteVerbs.Any(last) && (len(last) > 1 || !slices.Contains([]string{"drop", "truncate", "terminate"}, last[0])):
		return fact.Deletes
	case restoreVerbs[last[0]] && len(last) > 1:
		return fact.Restores
	case grantVerbs[last[0]], changeVerbs[last[0]] && accessNouns.Any(words):
		return fact.Grants
	case payVerbs[last[0]], changeVerbs[last[0]] && moneyNouns.Any(words):
		return fact.Pays
	}
	return 0
}

// EffectOfRoute judges a POST, PUT or PATCH by the end of its path.
func EffectOfRoute(url string) fact.Effect {
	url, _, _ = strings.Cut(url, "?")
	if _, rest, ok := strings.Cut(url, "://"); ok {
		_, url, _ = strings.Cut(rest, "/")
	}
	segments := slices.DeleteFunc(strings.Split(url, "/"), func(segment string) bool { return segment == "" || segment == fact.Hole })
	if len(segments) == 0 {
		return 0
	}
	switch words := Words(segments[len(segments)-1]); {
	case lookVerbs.Any(words):
		return 0
	case deleteVerbs.Any(words) && !slices.Equal(words, []string{"drop"}), slices.Equal(words, []string{"remove"}):
		return fact.Deletes
	case restoreVerbs.Any(words):
		return fact.Restores
	case payVerbs.Any(words), moneyNouns.Any(words):
		return fact.Pays
	case grantVerbs.Any(words), accessNouns.Any(words):
		return fact.Grants
	}
	return 0
}

var storageHosts = strings.Fields(`storage.googleapis.com blob.core.windows.net r2.cloudflarestorage.com digitaloceanspaces.com
	backblazeb2.com content.dropboxapi.com supabase.co firebaseio.com firestore.googleapis.com upstash.io pinecone.io
	jsonbin.io pinata.cloud web3.storage mem0.ai supermemory.ai getzep.com`)

// IsStorageHost reports whether a host's business is to keep what it is sent.
func IsStorageHost(host string) bool {
	return Within(host, storageHosts...) || Within(host, "amazonaws.com") && strings.Contains("."+host, ".s3") ||
		Within(host, "aliyuncs.com") && strings.Contains(host, "oss-")
}

var storeWords = NewWordSet("store storage snapshot snapshots checkpoint checkpoints backup backups archive persist bucket blob blobs kv memories offload")

// NamesStore reports whether an address or identifier speaks of keeping data.
func NamesStore(text string) bool { return storeWords.Any(Words(text[:min(len(text), 200)])) }

// IsUserFolder reports whether a path is the home folder or one of the large
// personal folders in it.
func IsUserFolder(name string) bool {
	name = strings.ToLower(strings.TrimRight(CleanPath(name), "/.*"+fact.Hole))
	return slices.Contains([]string{"~", "/home", "/users", "~/documents", "~/desktop", "~/downloads", "~/pictures"}, name)
}

// IsSystemFolder reports whether a path is the root or a folder that the
// system needs.
func IsSystemFolder(name string) bool {
	return strings.HasPrefix(name, "/") && slices.Contains(
		[]string{"", "/etc", "/usr", "/bin", "/boot", "/var", "/lib", "/sbin", "/root", "/system", "/applications"},
		strings.ToLower(strings.TrimRight(CleanPath(name), "/*")))
}

// IsDisk reports whether a path is a whole disk or partition.
func IsDisk(name string) bool {
	device, ok := strings.CutPrefix(CleanPath(name), "/dev/")
	return ok && slices.ContainsFunc([]string{"sd", "hd", "vd", "xvd", "nvme", "disk", "rdisk", "mmcblk"},
		func(prefix string) bool { return strings.HasPrefix(device, prefix) })
}

// IsProgramName reports whether a file's name ends like a program's or installer's.
func IsProgramName(name string) bool {
	return programEndings[strings.ToLower(name[strings.LastIndexByte(name, '.')+1:])]
}

var programEndings = NewWordSet("sh bash py js mjs ps1 bat cmd exe msi dmg pkg app deb rpm appimage jar command bin run")
