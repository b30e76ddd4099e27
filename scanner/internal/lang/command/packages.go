package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang"
)

// manager describes a package manager's command line.
type manager struct {
	ecosystem string
	// installs lists the subcommands whose operands are all packages, and runs
	// those whose first operand is; "+" joins words, and "." is no subcommand.
	installs, runs string
	// valued lists the other flags that take a value.
	valued string
}

const (
	indexFlags      = "-i --index-url --default-index --registry --source --index-server"
	extraIndexFlags = "--extra-index-url --index --find-links"
	pythonFlags     = "-r --requirement -c --constraint -t --target --prefix --root -p --python --trusted-host --platform --python-version " +
		"--only-binary --no-binary --cache-dir --proxy --timeout --group --extra --index-strategy --directory --project --env-file --upgrade-strategy -d --dest"
	nodeFlags = "--prefix -w --workspace --filter --tag --cache --cwd -C --loglevel --omit -c --call"
)

var managers = map[string]manager{
	"pip":        {"pypi", "install download", "", pythonFlags},
	"uv":         {"pypi", "pip+install add tool+install", "tool+run run", pythonFlags},
	"uvx":        {"pypi", "", ".", pythonFlags},
	"pipx":       {"pypi", "install", "run", pythonFlags + " --pip-args --suffix"},
	"poetry":     {"pypi", "add", "", "-G --group -E --extras --source"},
	"pdm":        {"pypi", "add", "", "-G --group"},
	"pipenv":     {"pypi", "install", "", pythonFlags},
	"conda":      {"conda", "install", "", "-n --name -p --prefix -c --channel --file"},
	"mamba":      {"conda", "install", "", "-n --name -p --prefix -c --channel --file"},
	"npm":        {"npm", "install i add", "exec x", nodeFlags},
	"pnpm":       {"npm", "install i add", "dlx", nodeFlags},
	"yarn":       {"npm", "add global+add", "dlx", nodeFlags},
	"bun":        {"npm", "install i add", "x", nodeFlags},
	"npx":        {"npm", "", ".", nodeFlags},
	"pnpx":       {"npm", "", ".", nodeFlags},
	"bunx":       {"npm", "", ".", nodeFlags},
	"go":         {"go", "install get", "run", "-tags -ldflags -o"},
	"cargo":      {"cargo", "install add binstall", "", "--version --path --features -F --root --bin --branch --tag --rev"},
	"gem":        {"gem", "install", "", "-v --version -n"},
	"composer":   {"composer", "require global+require", "", ""},
	"brew":       {"brew", "install reinstall tap", "", ""},
	"apt":        {"apt", "install", "", "-o -t"},
	"apt-get":    {"apt", "install", "", "-o -t"},
	"dnf":        {"rpm", "install", "", ""},
	"yum":        {"rpm", "install", "", ""},
	"apk":        {"apk", "add", "", ""},
	"snap":       {"snap", "install", "", "--channel"},
	"choco":      {"chocolatey", "install", "", "--version"},
	"scoop":      {"scoop", "install", "", ""},
	"winget":     {"winget", "install", "", "--version"},
	"clawhub":    {"skill", "install", "", "--version --dir"},
	"clawdhub":   {"skill", "install", "", "--version --dir"},
	"micromamba": {"conda", "install", "", "-n --name -p --prefix -c --channel --file"},
}

// The flags that name a package to fetch.
const packageFlags = "--with --from --package --spec --git -e --editable"

func packageManager(r run) {
	m := managers[r.Program]
	named, extra := packageFlags, extraIndexFlags
	switch m.ecosystem {
	case "npm":
		named = "-p --package"
	case "pypi":
		extra += " -f"
	}
	takesValue := among(strings.Join([]string{m.valued, indexFlags, extra, named}, " "))
	o := parse(r.words, takesValue, 0)
	if o.operand(0) == "config" && o.operand(1) == "set" {
		setting, value, _ := strings.Cut(o.operand(2), "=")
		r.Base.Verb += " config set"
		r.configure(setting, cmp.Or(value, o.operand(3)))
		return
	}
	skip, installs := subcommand(o, m.installs)
	specs := o.from(skip)
	if !installs {
		var runs bool
		if skip, runs = subcommand(o, m.runs); !runs {
			return
		}
		// The words after the package are its own arguments.
		o = parse(r.words, takesValue, skip+1)
		specs = o.from(skip)[:min(1, len(o.from(skip)))]
		if o.has("--from --spec -p --package") && m.ecosystem == "npm" || o.has("--from --spec") || r.Program == "uv" && o.operand(0) == "run" {
			specs = nil
		}
	}
	r.Base.Verb = strings.Join(append([]string{r.Program}, o.operands[:skip]...), " ")
	if o.has("--git") {
		specs = nil
	}
	common := fact.Package{Ecosystem: m.ecosystem, Index: address(o.value(indexFlags)), ExtraIndex: address(o.value(extra))}
	emitted := false
	for _, spec := range slices.Concat(specs, o.values(named)) {
		if p, ok := ParsePackage(m.ecosystem, spec); ok {
			p.Index, p.ExtraIndex = common.Index, common.ExtraIndex
			p.Version = cmp.Or(p.Version, o.value("--version --rev --tag"))
			Install(r.scan, r.Base, p)
			emitted = true
		}
	}
	if list := address(o.value("-r --requirement")); list != "" {
		common.Source = list
	}
	if !emitted && (common.Index != "" || common.ExtraIndex != "") || common.Source != "" {
		Install(r.scan, r.Base, common)
	}
}

// subcommand returns how many operands make up one of the listed subcommands.
func subcommand(o options, list string) (int, bool) {
	switch {
	case isAmong(o.operand(0)+"+"+o.operand(1), list):
		return 2, true
	case list == ".":
		return 0, true
	}
	return 1, isAmong(o.operand(0), list)
}

func address(value string) string {
	if !strings.Contains(value, "://") {
		return ""
	}
	return value
}

// Install emits the Install fact of a package.
func Install(scan *lang.Scan, base fact.Fact, p fact.Package) {
	base.Kind, base.Detail = fact.Install, &p
	base.Target = fact.Literal(cmp.Or(p.Name, p.Source))
	scan.Emit(base)
}

// ParsePackage reads a requirement as its package manager does. It reports
// false for a local path, a placeholder or a name known only at run time.
func ParsePackage(ecosystem, spec string) (fact.Package, bool) {
	p := fact.Package{Ecosystem: ecosystem}
	spec = strings.TrimSpace(spec)
	if isRemote(ecosystem, spec) {
		p.Source = spec
		return p, !strings.HasPrefix(spec, "file:")
	}
	if spec == "" || strings.ContainsAny(spec[:1], "./~$<{[-") {
		return p, false
	}
	end := strings.IndexAny(spec[1:], "@=<>!~^;[ (") + 1
	if end == 0 {
		end = len(spec)
	}
	p.Name, p.Version = spec[:end], spec[end:]
	if _, after, hasExtras := strings.Cut(p.Version, "]"); hasExtras {
		p.Version = after
	}
	p.Version, _, _ = strings.Cut(p.Version, ";")
	p.Version = strings.Trim(p.Version, "@ ()")
	if alias, ok := strings.CutPrefix(p.Version, "npm:"); ok && !strings.Contains(alias, "npm:") {
		return ParsePackage(ecosystem, alias)
	}
	if isRemote(ecosystem, p.Version) {
		p.Source, p.Version = p.Version, ""
	}
	isLocal := strings.HasPrefix(p.Source, "file:") || slices.ContainsFunc([]string{"file:", "link:", "workspace:", "catalog:", "./", "../"}, func(prefix string) bool { return strings.HasPrefix(p.Version, prefix) })
	return p, !isLocal && isPackageName(ecosystem, p.Name)
}

func isRemote(ecosystem, spec string) bool {
	scheme, _, hasScheme := strings.Cut(spec, ":")
	if hasScheme && !strings.ContainsAny(scheme, " @=") && (strings.HasPrefix(spec[len(scheme):], "://") || isAmong(scheme, "github gitlab bitbucket gist")) {
		return true
	}
	// npm reads "owner/name" as a repository on GitHub.
	return strings.HasPrefix(spec, "git@") && hasScheme ||
		ecosystem == "npm" && strings.Count(spec, "/") == 1 && !hasScheme && !strings.ContainsAny(spec, "@<>${. "+fact.Hole) && spec[0] != '/' && spec[0] != '~'
}

func isPackageName(ecosystem, name string) bool {
	for _, suffix := range []string{".whl", ".tgz", ".gz", ".zip", ".txt", ".deb", ".rpm", ".go", ".py", ".ts", ".sh"} {
		if strings.HasSuffix(name, suffix) {
			return false
		}
	}
	if ecosystem == "go" && !strings.Contains(name, ".") || ecosystem == "pypi" && strings.Contains(name, "/") {
		return false
	}
	return !strings.Contains(name, fact.Hole) && !strings.ContainsAny(name, "$<>{}*#,:|&\\\"'`")
}
