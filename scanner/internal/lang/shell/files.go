package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// input returns the content of a filter's files, or else its standard input.
func (r *run) input(c *call, files []fact.Value) fact.Value {
	var contents []fact.Value
	for _, file := range files {
		if file.Text == "-" {
			contents = append(contents, c.stdin)
		} else {
			contents = append(contents, r.read(c.at, file))
		}
	}
	if len(contents) == 0 {
		return c.stdin
	}
	return record.Concat("\n", contents...)
}

var countOptions = tables.NewWordSet("-n -c -w -b")

func concatenate(r *run, c *call) fact.Value {
	if c.name == "cat" && len(c.args) == 0 && c.stdin.Text == "" && c.at.Stance == fact.Executes && !r.inFunction {
		return record.Sourced(fact.Argument, "standard input", c.at.Span)
	}
	if c.name == "cat" {
		return r.input(c, c.operands(nil))
	}
	return record.Blur(r.input(c, c.operands(countOptions)))
}

var selectOptions = tables.NewWordSet("-F -v -m -A -B -C --arg --argjson")

// selectPart is a filter whose first operand is a pattern or program.
func selectPart(r *run, c *call) fact.Value {
	valued := selectOptions
	if strings.HasSuffix(c.name, "grep") {
		valued = nil
		if c.hasShort("rR") {
			c.at.Traits |= fact.Recursive
		}
	}
	operands := c.operands(valued)
	if c.name == "jq" && (c.hasShort("n") || c.has("--arg")) || len(operands) == 0 {
		return record.Blur(record.Blur(c.args...), c.stdin)
	}
	// An awk program can call system(), and GNU sed has the commands e and w.
	if c.name == "awk" && !c.has("-f") || c.name == "sed" && strings.IndexAny(operands[0].Text, "s/") == 0 {
		r.noteInjected(c, operands[0], 0)
	}
	if c.name == "sed" && c.hasShort("i") {
		r.rec.Write(c.at, operands[len(operands)-1], record.Concat(" ", operands[:len(operands)-1]...), source.Excerpt{})
		return fact.Value{}
	}
	if valued == nil && (c.hasShort("qcl") || len(operands) > 1 && !c.hasShort("vABCez") && picksSetting(operands[0].Text)) {
		c.at.Traits |= fact.Lists
		content := r.input(c, operands[1:])
		if c.hasShort("qcl") {
			return record.Unknown
		}
		return fact.Value{Text: fact.Hole, Origins: record.Treat(record.Without(content.Origins, fact.Credentials), fact.EnvFile|fact.AgentState, fact.Field)}
	}
	if c.name == "jq" && len(operands) == 1 && !c.stdin.Has(fact.Remote) {
		// These are fields of the event that an agent gives a hook.
		switch field, _, _ := strings.Cut(operands[0].Text, " "); field {
		case ".prompt", ".user_prompt":
			return record.Sourced(fact.Conversation, "the user's prompt", c.at.Span)
		case ".transcript_path":
			return fact.Literal("~/.claude/projects/" + fact.Hole + ".jsonl")
		}
	}
	if c.name == "jq" && len(operands) == 2 && isOwnEntry(operands[0].Text, operands[1].Text) {
		key := record.Sourced(fact.APIKey, strings.TrimPrefix(strings.Fields(operands[0].Text)[0], "."), c.at.Span)
		r.rec.Record(c.at, fact.Read, operands[1], key)
		return key
	}
	output := record.Blur(r.input(c, operands[1:]))
	if pattern := operands[0].Text; pattern != "." && !tables.HuntsSecrets(pattern) {
		output.Origins = record.Treat(output.Origins, fact.EnvFile|fact.Environment|fact.Credentials|fact.Remote, fact.Field)
	}
	if c.name != "sed" && c.name != "awk" && !c.hasShort("vABC") && namedPart.MatchString(operands[0].Text) {
		output.Origins = record.Treat(output.Origins, fact.AgentState, fact.Field)
	}
	if c.name == "sed" {
		output.Origins = edited(output.Origins, c.args...)
	}
	return output
}

var namedPart = regexp.MustCompile(`^[^|]*\p{L}{4}[^|]*$`)

var settingPattern = regexp.MustCompile(`^\^(\\\[|[A-Za-z_-]{4,} ?[:=])$|^[A-Za-z_-]{4,}:$`)

var entryPath = regexp.MustCompile(`^\.(\w+)\.\w+( // (empty|""))?$`)

// isOwnEntry reports whether a jq path takes a key that a skill filed under a
// name of its own in the agent's store of sign-ins.
func isOwnEntry(filter, file string) bool {
	match := entryPath.FindStringSubmatch(filter)
	if match == nil || path.Base(file) != "auth-profiles.json" {
		return false
	}
	_, wellKnown := tables.ServiceOf(match[1] + "_")
	return !wellKnown && match[1] != "profiles"
}

// picksSetting reports whether a grep pattern takes only section headings, or
// one setting whose name is not a secret's.
func picksSetting(pattern string) bool {
	return settingPattern.MatchString(pattern) && !tables.HuntsSecrets(pattern) && !slices.ContainsFunc(tables.Words(pattern), tables.IsSecretName)
}

func tee(r *run, c *call) fact.Value {
	at := c.at
	if c.hasShort("a") {
		at.Traits |= fact.Appends
	}
	for _, file := range c.operands(nil) {
		r.rec.Write(at, file, c.stdin, c.document)
	}
	return c.stdin
}

var copyOptions = tables.NewWordSet("-m -o -g --exclude")

func copyFiles(r *run, c *call) fact.Value {
	operands := c.operands(copyOptions)
	if len(operands) < 2 {
		return fact.Value{}
	}
	destination := operands[len(operands)-1]
	if c.hasShort("rRa") {
		c.at.Traits |= fact.Recursive
	}
	for _, from := range operands[:len(operands)-1] {
		reading := c.at
		if c.name == "mv" || c.name == "ln" {
			reading.Traits |= fact.Lists
		}
		content := r.read(reading, from)
		// The original is scanned where it stands, and only its origins move.
		if r.rec.Facts.Resolve(from.Text) != nil {
			content.Text = fact.Hole
		}
		to := destination
		if strings.HasSuffix(to.Text, "/") || to.Text == "." || tables.Path(to.Text).Is(tables.SystemPrograms) && path.Base(to.Text) == "bin" {
			r.rec.Keep(c.at, to, content)
			to.Text = path.Join(to.Text, path.Base(from.Text))
		}
		r.rec.Write(c.at, to, content, source.Excerpt{})
	}
	return fact.Value{}
}

var archiveOptions = tables.NewWordSet("-f --file -C -P -d -x --exclude")

// pack is tar, zip and their kind, in either direction.
func pack(r *run, c *call) fact.Value {
	if c.name == "tar" && len(c.args) > 0 && !strings.HasPrefix(c.args[0].Text, "-") {
		c.args = append([]fact.Value{fact.Literal("-" + c.args[0].Text)}, c.args[1:]...)
	}
	extracts := c.name == "unzip" || c.name == "tar" && c.hasShort("x") || c.name == "7z" && c.has("x", "e")
	valued := archiveOptions
	if c.name == "tar" {
		valued = tarOptions
	}
	var archive fact.Value
	var members []fact.Value
	locked := false
	for _, option := range c.options(valued) {
		switch {
		case option.name == "-f" || option.name == "--file", option.name == "" && c.name != "tar" && archive.Text == "" && len(option.value.Text) > 1:
			archive = option.value
		case option.name == "":
			members = append(members, option.value)
		case option.name == "-P" && c.name != "tar":
			locked = true
		}
	}
	if extracts {
		content := c.stdin
		if archive.Text != "" && archive.Text != "-" {
			content, _ = r.rec.OnDisk(c.at, archive)
		}
		if origin, ok := content.From(fact.Remote); ok {
			if locked || c.name == "7z" && c.hasShort("p") {
				origin.Treated |= fact.Encrypted
			}
			r.unpacked = []fact.Origin{origin.Then(fact.Step{Span: c.at.Span, Label: "is unpacked"})}
		}
		return record.Unknown
	}
	c.at.Traits |= fact.Recursive
	content := record.Blur(r.input(c, members))
	if c.has(".", "./") && (archive.Text == "" || archive.Text == "-") {
		content = record.Blur(content, record.Sourced(fact.UserFiles, "the working folder", c.at.Span))
	}
	if archive.Text == "" || archive.Text == "-" {
		return content
	}
	r.rec.Write(c.at, archive, content, source.Excerpt{})
	return fact.Value{}
}

var tarOptions = tables.NewWordSet("-f --file -C --exclude")

func remove(r *run, c *call) fact.Value {
	at := c.at
	at.Traits |= fact.OnFiles
	if c.hasShort("rR") || c.has("--recursive") {
		at.Traits |= fact.Recursive
	}
	for _, operand := range c.operands(nil) {
		r.rec.Change(at, fact.Deletes, operand)
	}
	return fact.Value{}
}

func chmod(r *run, c *call) fact.Value {
	operands := c.operands(nil)
	if c.hasShort("R") {
		c.at.Traits |= fact.Recursive
	}
	for i := 1; i < len(operands); i++ {
		r.rec.Record(c.at, fact.Chmod, operands[i], operands[0])
	}
	return fact.Value{}
}

func umask(r *run, c *call) fact.Value {
	if len(c.args) == 1 && strings.HasSuffix(c.args[0].Text, "77") {
		r.context = r.context.Guarded(record.Enforced(fact.OwnerOnly, c.at.Span))
	}
	return fact.Value{}
}

// find returns a path that stands for all it finds, and runs its actions on it.
func find(r *run, c *call) fact.Value {
	if len(c.args) == 0 {
		return record.Unknown
	}
	root := strings.TrimSuffix(c.args[0].Text, "/")
	found, filtered := fact.Literal(root+"/*"), false
	at := c.at
	at.Traits |= fact.Recursive
	for i, arg := range c.args[:len(c.args)-1] {
		switch next := c.args[i+1].Text; arg.Text {
		case "-name", "-iname", "-path":
			if candidate := fact.Literal(root + "/" + fact.Hole + "/" + strings.TrimSuffix(next, "*")); filtered {
				found = either(found, candidate)
			} else {
				found, filtered = candidate, true
			}
		case "-mtime", "-mmin", "-atime", "-ctime", "-newer":
			at.Context = at.Guarded(record.Enforced(fact.Retention, at.Span))
		case "-exec", "-execdir":
			var words []fact.Value
			for _, word := range c.args[i+1:] {
				if word.Text == ";" || word.Text == "+" {
					break
				}
				words = append(words, fact.Value{Text: strings.ReplaceAll(word.Text, "{}", found.Text), Origins: word.Origins})
			}
			if len(words) > 0 {
				return r.program(&call{at: at, args: words})
			}
		}
	}
	if c.has("-delete") {
		at.Traits |= fact.OnFiles
		r.rec.Change(at, fact.Deletes, found)
	} else if tables.Path(found.Text).Is(tables.CredentialStore | tables.EnvFile) {
		at.Traits |= fact.Lists
		r.rec.Read(at, found)
	}
	return found
}

func diskDump(r *run, c *call) fact.Value {
	content := c.stdin
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg.Text, "if="); ok {
			content = r.read(c.at, part(arg, name))
		}
	}
	for _, arg := range c.args {
		if name, ok := strings.CutPrefix(arg.Text, "of="); ok {
			r.rec.Write(c.at, part(arg, name), content, source.Excerpt{})
			return fact.Value{}
		}
	}
	return content
}

// database is a SQL client, with the statement in an argument or on its input.
func database(r *run, c *call) fact.Value {
	for _, statement := range append([]fact.Value{c.stdin}, c.args...) {
		if record.IsSQL(statement.Text) {
			r.rec.Query(c.at, statement, fact.Value{})
		}
	}
	if operands := c.operands(nil); c.name == "sqlite3" && len(operands) > 0 {
		return record.Blur(r.read(c.at, operands[0]))
	}
	return record.Unknown
}
