package dataflow

import (
	"path"
	"strconv"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/source"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

// The target of each of these handles is a path.
const (
	fileHandle    = "#file"
	archiveHandle = "#archive"
	// listing is the entries of a folder; its target stands for any of them.
	listing = "#listing"
)

func fileRows() modelGroup {
	const fs = "{fs,fs-extra}."
	return modelGroup{
		python: rows{
			"open {io,codecs,gzip,bz2,lzma,aiofiles}.open": func(c *call) *value { return c.open(c.arg(0, "file"), c.arg(1, "mode").Text) },
			"os.open": openDescriptor,
			"os.fdopen os.path.{abspath,realpath,normpath} os.fspath": first,
			"os.write":                                        func(c *call) *value { return c.writeFile(c.arg(0), c.arg(1)) },
			"os.path.{expanduser,expandvars}":                 func(c *call) *value { return expandHome(c.arg(0)) },
			"os.path.join {,pathlib.}{Path,PurePath}":         joinArguments,
			"{,pathlib.}Path.home":                            gives(text("~")),
			"os.path.dirname":                                 parentFolder,
			"os.path.basename werkzeug.utils.secure_filename": func(c *call) *value { return baseName(c.arg(0)) },
			"os.path.{exists,isfile,isdir,getsize}":           measures,
			"os.path.{getmtime,getctime}":                     gives(unknown.marked(now)),
			"os.listdir":                                      gives(unknown),
			"os.scandir":                                      func(c *call) *value { return c.listFolder(joinPath(c.arg(0), unknown)) },
			"os.walk":                                         walkFolder,
			"glob.{glob,iglob}":                               func(c *call) *value { return c.listFolder(c.arg(0)) },
			"os.{remove,unlink} shutil.rmtree":                func(c *call) *value { return c.remove(c.arg(0), c.method == "rmtree") },
			"shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace,symlink}": copyFile,
			"shutil.make_archive":                         makeArchive,
			"os.{chmod,fchmod,mkdir,makedirs}":            func(c *call) *value { return c.chmod(c.arg(0), c.arg(1, "mode")) },
			"os.umask":                                    umask,
			"tempfile.gettempdir":                         gives(text("/tmp")),
			"tempfile.mktemp":                             gives(text("/tmp/tmp" + guessableName)),
			"tempfile.{mkdtemp,TemporaryDirectory}":       temporaryPath,
			"tempfile.mkstemp":                            temporaryPair,
			"tempfile.{NamedTemporaryFile,TemporaryFile}": temporaryFile,
			"zipfile.ZipFile tarfile.open":                openArchive,
			"sqlite3.connect shelve.open":                 openDatabase,
			"dotenv.dotenv_values":                        func(c *call) *value { return c.read(join(c.arg(0), text(".env"))) },
			"logging.{FileHandler,basicConfig}":           gives(unknown),
		},
		script: rows{
			fs + "{readFile,readFileSync,createReadStream,readJson,readJsonSync} Deno.readTextFile Bun.file": readWhole,
			fs + "{writeFile,appendFile,outputFile,writeJson}{,Sync} Deno.writeTextFile Bun.write":           writeWhole,
			fs + "createWriteStream": func(c *call) *value { return c.open(c.arg(0), c.option("flags").Text+"w") },
			fs + "open{,Sync}":       func(c *call) *value { return c.open(c.arg(0), c.arg(1).Text) },
			fs + "writeSync":         func(c *call) *value { return c.writeFile(c.arg(0), c.arg(1)) },
			fs + "{exists,stat,lstat,access,readdir}{,Sync}":      func(c *call) *value { return blur(c.runCallbacks(unknown)) },
			fs + "{unlink,rm,rmdir,remove}{,Sync} rimraf{,.sync}": func(c *call) *value { return c.remove(c.arg(0), c.option("recursive").is(truthy) || c.name[0] == 'r') },
			fs + "{copyFile,cp,copy,rename,symlink}{,Sync}":       copyFile,
			fs + "chmod{,Sync}":   func(c *call) *value { return c.chmod(c.arg(0), c.arg(1)) },
			fs + "mkdir{,Sync}":   func(c *call) *value { return c.chmod(c.arg(0), c.option("mode")) },
			fs + "mkdtemp{,Sync}": temporaryPath,
			fs + "realpath{,Sync} path.normalize url.fileURLToPath": first,
			"path.{join,resolve}": joinArguments,
			"path.dirname":        parentFolder,
			"path.basename":       func(c *call) *value { return baseName(c.arg(0)) },
			"os.homedir":          gives(text("~")),
			"os.tmpdir":           gives(text("/tmp")),
			"process.umask":       umask,
			"glob{,.sync,.glob,.globSync} fast-glob{,.sync}": func(c *call) *value { return c.listFolder(c.arg(0)) },
			"better-sqlite3 sqlite3.Database":                openDatabase,
		},
		both: rows{
			fileHandle + ".{write,writelines,writerow,writerows,end,writeFile,appendFile}": func(c *call) *value { return c.writeFile(c.receiver, c.arg(0)) },
			fileHandle + ".{read,readlines,readline}":                                      func(c *call) *value { return scalar(c.receiver.Value) },
			archiveHandle + ".{write,add}":                                                 addToArchive,
			archiveHandle + ".writestr":                                                    func(c *call) *value { return c.writeFile(c.receiver, c.arg(1)) },
		},
		methods: rows{
			"read_text read_bytes":      func(c *call) *value { return c.read(c.receiver) },
			"write_text write_bytes":    func(c *call) *value { return c.writeFile(c.receiver, c.arg(0)) },
			"open":                      onPath(func(c *call) *value { return c.open(c.receiver, c.arg(0, "mode").Text) }),
			"expanduser":                func(c *call) *value { return expandHome(c.receiver) },
			"resolve absolute as_posix": onPath(itself),
			"joinpath":                  func(c *call) *value { return joinPath(append([]*value{c.receiver}, c.args...)...) },
			"with_suffix with_name":     func(c *call) *value { return concat("", c.receiver, c.arg(0)) },
			"glob rglob iterdir":        onPath(func(c *call) *value { return c.listFolder(joinPath(c.receiver, join(unknown, c.arg(0)))) }),
			"unlink":                    onPath(func(c *call) *value { return c.remove(c.receiver, false) }),
			"chmod":                     onPath(func(c *call) *value { return c.chmod(c.receiver, c.arg(0)) }),
			"mkdir touch":               onPath(func(c *call) *value { return c.chmod(c.receiver, c.arg(0, "mode")) }),
			"extractall":                extractAll,
			"save":                      saveTo,
			"stat":                      gives(unknown),
		},
		values: map[string]supplier{
			"import.meta.url":     func(f *frame, _ string) *value { return text(record.OwnPath(f.unit.file)) },
			"import.meta.dirname": func(f *frame, _ string) *value { return text(path.Dir(record.OwnPath(f.unit.file))) },
		},
	}
}

// guessableName stands for a name that is chosen before the file is made.
const guessableName = "XXXXXX"

// onPath applies a method only to what may be one of Python's path objects.
func onPath(apply model) model {
	return func(c *call) *value {
		if !c.unit.isPython() || c.receiver.is(imported) || c.receiver.object != nil {
			return nil
		}
		return apply(c)
	}
}

func joinArguments(c *call) *value {
	parts := c.all()
	if len(parts) == 0 {
		return text(".")
	}
	return joinPath(parts...)
}

func parentFolder(c *call) *value {
	if !c.arg(0).IsKnown() {
		return blur(c.arg(0))
	}
	return c.arg(0).retold(path.Dir(c.arg(0).Text))
}

var homeSpellings = strings.NewReplacer("$HOME", "~", "${HOME}", "~", "%USERPROFILE%", "~")

func expandHome(name *value) *value { return name.retold(homeSpellings.Replace(name.Text)) }

func (c *call) read(name *value) *value {
	at := c.at()
	// A file under a folder that is being walked stands for all of them.
	if folder, _, _ := strings.Cut(name.Text, "/"+fact.Hole); folder != name.Text && tables.IsUserFolder(folder) &&
		(folder != "~" || name.is(listed)) && tables.Path(name.Text).Role == 0 {
		at.Traits |= fact.Recursive
		name = name.retold(folder)
	}
	return scalar(c.rec.Read(at, name.flat()))
}

func (c *call) open(name *value, mode string) *value {
	if name.name == fileHandle {
		return name
	}
	file := &value{Value: record.Unknown, name: fileHandle, target: name}
	if strings.ContainsAny(mode, "wax+") {
		file.marks = writable
	}
	if strings.Contains(mode, "a") {
		file.marks |= appending
	}
	if !strings.ContainsAny(mode, "wax") {
		file.Value = c.read(name).Value
	}
	return file
}

func openDescriptor(c *call) *value {
	mode := "r"
	if flags := c.arg(1).Text + c.arg(1).name; strings.Contains(flags, "WR") || strings.Contains(flags, "CREAT") {
		mode = "w"
	}
	c.chmod(c.arg(0), c.arg(2, "mode"))
	return c.open(c.arg(0), mode)
}

// writeFile takes a path or an open file.
func (c *call) writeFile(to, data *value) *value {
	at := c.at()
	if to.is(appending) || strings.HasPrefix(c.method, "append") {
		at.Traits |= fact.Appends
	}
	if to.target != nil {
		to = to.target
	}
	if to.object != nil && to.name == "" {
		to.object.rest = join(to.object.rest, blur(data))
		return unknown
	}
	if to.Text == "" {
		to = blur(to)
	}
	c.rec.Write(at, to.flat(), data.flat(), source.Excerpt{})
	return unknown
}

func readWhole(c *call) *value {
	content := scalar(record.Sourced(fact.Argument, standardInput, c.span(c.node)))
	if name := c.arg(0); name.Text != "0" && name.Text != "/dev/stdin" {
		content = c.read(name)
	}
	if c.arg(1).Text == "base64" || c.option("encoding").Text == "base64" {
		content = content.treated(record.Everything, fact.Encoded)
	}
	c.callWith(c.callback(), unknown, content)
	return content
}

func writeWhole(c *call) *value {
	if len(c.args) > 2 {
		c.chmod(c.arg(0), fieldOf(c.arg(2), "mode"))
	}
	c.writeFile(c.arg(0), c.arg(1))
	return c.runCallbacks(unknown)
}

func (c *call) listFolder(pattern *value) *value {
	found := pattern.retold(strings.NewReplacer("**", fact.Hole, "*", fact.Hole).Replace(pattern.Text))
	if tables.Path(found.Text).Is(tables.CredentialStore) {
		at := c.at()
		at.Traits |= fact.Lists
		c.rec.Read(at, found.Value)
	}
	return &value{Value: record.Unknown, name: listing, target: found.marked(listed)}
}

func walkFolder(c *call) *value {
	return c.listOf(c.newList(element(c.listFolder(joinPath(c.arg(0), unknown))), unknown, unknown))
}

func (c *call) remove(name *value, recursive bool) *value {
	at := c.at()
	if at.Traits |= fact.OnFiles; recursive {
		at.Traits |= fact.Recursive
	}
	c.rec.Change(at, fact.Deletes, name.flat())
	return c.runCallbacks(unknown)
}

func copyFile(c *call) *value {
	from, to := c.arg(0, "src"), c.arg(1, "dst")
	at := c.at()
	if strings.Contains(c.method, "copy") || strings.HasPrefix(c.method, "cp") {
		at.Traits |= fact.Recursive
	} else {
		at.Traits |= fact.Lists
	}
	content := c.rec.Read(at, from.flat())
	// The original is scanned where it stands, and only its origins move.
	if c.rec.Facts.Resolve(from.Text) != nil {
		content.Text = fact.Hole
	}
	c.writeFile(to, scalar(content))
	return to
}

func makeArchive(c *call) *value {
	c.traits |= fact.Recursive
	archive := concat(".", c.arg(0, "base_name"), c.arg(1, "format"))
	c.writeFile(archive, c.read(c.arg(2, "root_dir")))
	return archive
}

func openArchive(c *call) *value {
	name := c.arg(0, "file", "name", "fileobj")
	if mode := c.arg(1, "mode").Text; mode == "" || mode[0] == 'r' {
		content, _ := c.rec.OnDisk(c.at(), name.flat())
		return blur(name, scalar(content))
	}
	return &value{Value: record.Unknown, name: archiveHandle, target: name}
}

func addToArchive(c *call) *value {
	c.traits |= fact.Recursive
	return c.writeFile(c.receiver, blur(c.read(c.arg(0, "filename", "name"))))
}

// openDatabase returns a connection whose rows are the file's content.
func openDatabase(c *call) *value {
	if content := c.read(c.arg(0, "database")); content.Has(fact.Credentials | fact.Private) {
		return blur(content)
	}
	return unknown
}

func (c *call) chmod(name, mode *value) *value {
	if name.target != nil {
		name = name.target
	}
	written := mode.Text + mode.name
	if n, ok := mode.integer(); ok {
		written = strconv.FormatInt(n, 8)
	} else if strings.Contains(written, "S_ISUID") {
		written = "u+s"
	} else if strings.Contains(written, "S_IWOTH") || strings.Contains(written, "S_IRWXO") {
		written = "o+w"
	} else if strings.Contains(written, "S_IRUSR") && !strings.Contains(written, "GRP") && !strings.Contains(written, "OTH") {
		written = "600"
	}
	if mode.given() {
		c.rec.Record(c.at(), fact.Chmod, name.flat(), fact.Literal(written))
	}
	return c.runCallbacks(unknown)
}

func umask(c *call) *value {
	if mask, ok := c.arg(0).integer(); ok && mask&0o77 == 0o77 {
		c.guardFromHere(fact.OwnerOnly)
	}
	return unknown
}

func temporaryPath(c *call) *value { return scalar(record.Temporary(c.span(c.node))) }

func temporaryFile(c *call) *value {
	file := c.handle(fileHandle, temporaryPath(c))
	file.marks = writable
	file.object.put("name", file.target)
	return file
}

func temporaryPair(c *call) *value { return c.newList(temporaryFile(c), temporaryPath(c)) }

// extractAll notes the folder that now holds a download's members.
func extractAll(c *call) *value {
	if folder := c.arg(0, "path"); c.receiver.Has(fact.Remote) && folder.IsKnown() && len(c.unpacked) < mostChoices {
		c.unpacked = append(c.unpacked, fact.Value{Text: folder.Text + "/", Origins: c.receiver.Origins})
	}
	return nothing
}

// saveTo is a document or an image that writes itself to a path.
func saveTo(c *call) *value {
	if !c.receiver.Has(fact.Personal) || !c.arg(0).given() {
		return nil
	}
	return c.writeFile(c.arg(0), blur(c.receiver))
}
