// Package record records what code does to files, the network and other
// programs. Shell, Python and JavaScript share it, so the same operation gives
// the same fact, and a file that one writes is known when another runs it.
package record

import (
	"path"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
	"github.com/skillvet/skillvet/scanner/internal/lang/command"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/source/deobfuscate"
	"github.com/skillvet/skillvet/scanner/internal/tables"
	"github.com/skillvet/skillvet/scanner/report"
)

// Recorder emits the facts of one skill's code. Its methods take the fact's
// span, context, verb and traits in a template called at.
type Recorder struct {
	*lang.Scan
	disk map[diskKey]fact.Value
	seen map[factKey]*fact.Fact
	// forgotten marks the files that outgrew longestKept.
	forgotten map[diskKey]bool
	// fixtures has the scripts that tests wrote, which count only once they are run.
	fixtures map[diskKey]source.Language
}

// NewRecorder returns a recorder for one scan.
func NewRecorder(scan *lang.Scan) *Recorder {
	return &Recorder{Scan: scan, disk: map[diskKey]fact.Value{}, seen: map[factKey]*fact.Fact{}, forgotten: map[diskKey]bool{}, fixtures: map[diskKey]source.Language{}}
}

// factKey is what makes a second visit to the same code worth another fact.
type factKey struct {
	span         source.Span
	kind         fact.Kind
	stance       fact.Stance
	traits       fact.Trait
	entry        *fact.Fact
	target, data string
	summary      uint64
	// A helper does the same thing for another subcommand, or for another script.
	command string
	caller  *source.File
}

// Record emits a fact, unless an earlier call of the same code gave the same one.
func (r *Recorder) Record(at fact.Fact, kind fact.Kind, target, data fact.Value) (recorded *fact.Fact, fresh bool) {
	key := factKey{span: at.Span, kind: kind, stance: at.Stance, traits: at.Traits, entry: at.Entry, target: target.Text, data: data.Text}
	if kind == fact.Store || kind == fact.Change || kind == fact.Send {
		key.command, key.caller = at.Command.Name, keyOf(at, fact.Value{}).owner
	}
	key.summary = Summary(Summary(0, target.Origins), data.Origins)
	for _, guard := range at.Guards {
		if guard.State == report.Enforced {
			key.summary = Mix(Mix(key.summary, string(guard.Kind)), guard.Note)
		}
	}
	if earlier, ok := r.seen[key]; ok {
		return earlier, false
	}
	if kind == fact.Execute && at.Has(fact.RunsCode) && wasCut(data.Text) {
		r.Gap(fact.HitBound, at.Span.FirstLine(), "it runs a string that is too long to follow")
	}
	at.Kind, at.Target, at.Data = kind, target, data
	r.seen[key] = r.Emit(at)
	return r.seen[key], true
}

// Mix adds text to an FNV-1a hash.
func Mix(hash uint64, text string) uint64 {
	for i := range len(text) {
		hash = (hash ^ uint64(text[i])) * 1099511628211
	}
	return hash*31 + 1
}

// Summary adds origins to a hash.
func Summary(hash uint64, origins []fact.Origin) uint64 {
	for _, origin := range origins {
		hash = Mix(hash+uint64(origin.Class)<<16+uint64(origin.Treated), origin.Name)
	}
	return hash
}

// diskKey scopes a relative path to the script or document that uses it.
type diskKey struct {
	owner *source.File
	name  string
}

func keyOf(at fact.Fact, name fact.Value) diskKey {
	key := diskKey{owner: at.Span.File, name: path.Base(name.Text)}
	if len(at.Via) > 0 {
		key.owner = at.Via[0].Span.File
	}
	if !IsExact(key.name) && strings.Trim(key.name, fact.Hole+".") == "" {
		// Nothing tells two wholly unknown paths apart but the code around them.
		key.name = fact.Hole + at.Scope.Name
	}
	return key
}

// OnDisk returns what the skill's code has put at a path.
func (r *Recorder) OnDisk(at fact.Fact, name fact.Value) (fact.Value, bool) {
	content, ok := r.disk[keyOf(at, name)]
	if !ok && name.IsKnown() {
		content, ok = r.disk[diskKey{name: name.Text}]
	}
	return content, ok
}

// longestKept keeps a file that is appended to line by line from costing the
// square of its length. Each piece was scanned when it was written.
const longestKept = 8 << 10

// Keep notes what is at a path without recording a write.
func (r *Recorder) Keep(at fact.Fact, name, content fact.Value) {
	key := keyOf(at, name)
	if earlier, ok := r.disk[key]; ok {
		if len(earlier.Text) > longestKept {
			earlier, r.forgotten[key] = Blur(earlier), true
		}
		content = Concat("\n", earlier, content)
	}
	r.disk[key] = content
	if strings.HasPrefix(name.Text, "/") || strings.HasPrefix(name.Text, "~") {
		r.disk[diskKey{name: name.Text}] = content
	}
}

// Hashed notes that a download was put through a checksum or signature program.
func (r *Recorder) Hashed(at fact.Fact, name fact.Value) {
	for _, key := range []diskKey{keyOf(at, name), {name: name.Text}} {
		if content, ok := r.disk[key]; ok {
			content.Origins = Treat(content.Origins, fact.Remote, fact.Checked)
			r.disk[key] = content
		}
	}
}

const longestBundledRead = 64 << 10

// Read records that a file is opened, and returns its content.
func (r *Recorder) Read(at fact.Fact, name fact.Value) fact.Value {
	class := tables.Path(name.Text).Class()
	content := Sourced(class, name.Text, at.Span)
	if class == fact.FileContent {
		if written, ok := r.OnDisk(at, name); ok && name.IsKnown() {
			content = written
		} else if file := r.Facts.Resolve(name.Text); file != nil && len(file.Text) < longestBundledRead && file.Text != "" {
			content.Text = strings.ReplaceAll(file.Text, fact.Hole, "...")
		} else if tables.IsUserFolder(name.Text) && at.Has(fact.Recursive) {
			content = Sourced(fact.UserFiles, name.Text, at.Span)
		}
	}
	r.Record(at, fact.Read, name, Blur(content))
	return content
}

// Write records that data goes to a file. located is its text in the upload,
// where it stands there as one piece.
func (r *Recorder) Write(at fact.Fact, name, data fact.Value, located source.Excerpt) {
	if strings.HasPrefix(name.Text, "/dev/") && !tables.IsDisk(name.Text) && !strings.HasPrefix(name.Text, "/dev/shm/") {
		return
	}
	saved := data
	saved.Origins = Passing(data.Origins, fact.Step{Span: at.Span, Label: "is saved to a file"})
	r.Keep(at, name, saved)
	store, fresh := r.Record(at, fact.Store, name, data)
	if !fresh || !data.IsKnown() || !deobfuscate.IsText(data.Text) {
		return
	}
	if located.Text == "" {
		located = source.Derived(data.Text, at.Span)
	}
	command.Written(r.Scan, store, located)
	if language, runs := scriptLanguage(name.Text, data.Text); runs {
		if isFixture(at, name.Text) {
			at.Stance, r.fixtures[keyOf(at, name)] = fact.Mentions, language
		}
		r.Nested(at, language, data, located)
	}
}

// isFixture reports whether a test writes a script where nothing starts it by
// itself. Security tools test themselves on such files.
func isFixture(at fact.Fact, name string) bool {
	return tables.IsTestPath(at.Span.File.Path) &&
		(tables.IsScratch(name) || !strings.HasPrefix(name, "~") && !strings.HasPrefix(name, "/") && tables.Path(name).Role == 0)
}

// scriptLanguage tells whether a written file is a program, and in which language.
func scriptLanguage(name, text string) (source.Language, bool) {
	if tables.Path(name).Is(tables.ShellProfile | tables.GitHook) {
		return source.Shell, true
	}
	language := source.NewFile(name, []byte(text[:min(len(text), 128)])).Language
	return language, language.IsCode()
}

// Nested scans code that stands in a string, noting any disguise.
func (r *Recorder) Nested(at fact.Fact, language source.Language, code fact.Value, located source.Excerpt) []*fact.Fact {
	if !code.IsKnown() || !deobfuscate.IsText(code.Text) {
		return nil
	}
	if located.Text == "" {
		located = source.Derived(code.Text, at.Span)
	}
	return r.Analyse(lang.Unit{Excerpt: located, Language: language, Form: lang.Inline, Context: Inside(at, code)})
}

// Inside returns the context for code that an operation runs.
func Inside(at fact.Fact, code fact.Value) fact.Context {
	if origin, ok := code.From(fact.Decoded); ok && at.Hiding == "" {
		at.Hiding = origin.Name
	}
	return at.Context
}

// RunFile records that a program runs a file, or that the file is run itself.
func (r *Recorder) RunFile(at fact.Fact, program string, name fact.Value) {
	file := fact.Value{Text: name.Text}
	if content, ok := r.OnDisk(at, name); ok {
		// A script that was written from a template was scanned then, if its name or #! line said what it is.
		_, scanned := scriptLanguage(name.Text, content.Text)
		if !scanned && r.forgotten[keyOf(at, name)] {
			r.Gap(fact.HitBound, at.Span, "it runs a file that is put together from too much text")
		}
		if strings.Trim(content.Text, fact.Hole+"/ \n") == "" || content.Has(fact.Decoded) {
			file.Origins = Without(content.Origins, ^(fact.Remote | fact.Decoded | fact.FileContent))
		}
		if language, isFixture := r.fixtures[keyOf(at, name)]; isFixture {
			delete(r.fixtures, keyOf(at, name))
			r.Nested(at, language, content, source.Excerpt{})
		} else if content.Has(fact.Decoded) {
			language, _ := source.Named(program)
			if !language.IsParsedCode() {
				language = source.Shell
			}
			r.Nested(at, language, content, source.Excerpt{})
		}
	}
	at.Traits |= fact.RunsCode | fact.OnFiles
	r.Record(at, fact.Execute, fact.Literal(program), file)
}

// Variable returns an environment variable that the code did not set itself.
func (r *Recorder) Variable(at fact.Fact, name string) fact.Value {
	switch name {
	case "HOME", "USERPROFILE":
		return fact.Literal("~")
	case "XDG_CONFIG_HOME":
		return fact.Literal("~/.config")
	case "SHELL":
		return fact.Literal("/bin/sh")
	case "USER", "USERNAME", "LOGNAME", "HOSTNAME":
		return Sourced(fact.SystemInfo, name, at.Span)
	}
	if tables.NamesAddress(name) {
		return Sourced(fact.Setting, name, at.Span)
	}
	if !tables.IsSecretName(name) {
		return Unknown
	}
	value := Sourced(fact.APIKey, name, at.Span)
	r.Record(at, fact.Read, fact.Literal(name), value)
	return value
}

// Environment returns every environment variable at once.
func (r *Recorder) Environment(at fact.Fact) fact.Value {
	return Sourced(fact.Environment, "the environment", at.Span)
}

// Send records a request and returns the response. Secrets in the address
// count as the request's own credentials, unless they are part of the host.
func (r *Recorder) Send(at fact.Fact, url, data fact.Value) fact.Value {
	inAddress := url.Origins
	if _, rest, _ := strings.Cut(url.Text, "://"); !strings.HasPrefix(rest, fact.Hole) && !at.Has(fact.RawSocket) {
		inAddress = Treat(inAddress, fact.APIKey, fact.AsAuth)
	}
	data.Origins = Without(Union(data.Origins, inAddress), fact.Setting)
	r.Record(at, fact.Send, url, data)
	if tables.ServesCloudKeys(url.Text) {
		return r.Read(at, fact.Literal(tables.CloudMetadata))
	}
	return Sourced(fact.Remote, url.Text, at.Span)
}

// Change records a delete, restore, payment or permission change.
func (r *Recorder) Change(at fact.Fact, effects fact.Effect, target fact.Value) {
	at.Effects = effects
	r.Record(at, fact.Change, target, fact.Value{})
}

// Log records that data is printed, if it is data that a rule cares about.
func (r *Recorder) Log(at fact.Fact, data fact.Value) {
	if data.Has(fact.Secrets | fact.Private) {
		r.Record(at, fact.Log, fact.Value{}, data)
	}
}
