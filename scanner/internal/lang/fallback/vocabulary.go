package fallback

import "strings"

// role is a set of things that a word does.
type role uint32

const (
	requests role = 1 << iota
	uploads
	// saves puts a download in a file.
	saves
	authenticates
	connects
	// evaluates runs text as code; spawns starts a program.
	evaluates
	spawns
	decodes
	reads
	writes
	readsVariable
	readsEnvironment
	setsVariable
	removes
	removesAll
	takesRequest
	sanitises
	schedules
	skipsTLS
)

// A name with a dot, or after one, matches that part of any dotted word. The
// others match only a whole word, so that `regex.exec` starts no program.
var vocabulary = map[role]string{
	requests: `curl curl.exe wget iwr irm invoke-webrequest invoke-restmethod .downloadstring .downloaddata .openread fetch .urlopen
		http.get http.newrequest http.newrequestwithcontext http.get_response http.start http.new uri.open http.request httparty.get faraday.get
		reqwest.get blocking.get ureq.get requests.get axios.get https.get https.request curl_init .getstringasync .getasync .datatask .openstream`,
	requests | uploads: `.uploadstring .uploaddata .uploadfile .uploadvalues http.post http.postform http.post_form httparty.post faraday.post
		ureq.post requests.post requests.put axios.post .postasync send-mailmessage`,
	requests | saves: `.downloadfile start-bitstransfer bitsadmin -urlcache .urlretrieve getstore .urldownloadtofile`,
	uploads:          `-body -infile -d --data --data-binary -f --form --upload-file --post-data --post-file`,
	saves:            `-outfile -o --output`,
	authenticates:    `-headers -h --header .header .bearer_auth .basic_auth .setbasicauth -u`,
	connects:         `.tcpclient .tcpsocket net.dial tcpstream.connect fsockopen socket.inet sockaddr_in socket.socket net.connect net.socket nc ncat`,
	evaluates:        `iex invoke-expression eval instance_eval class_eval loadstring execute executeglobal assembly.load .invokescript`,
	spawns: `system exec shell_exec passthru popen proc_open spawn qx start-process saps start invoke-item call exec.command exec.commandcontext
		command.new io.popen process.start kernel.system os.system os.execute os.popen syscall.exec .open3 .subprocess .execsync .processbuilder .shellexecute`,
	decodes: `.frombase64string .decode64 .strict_decode64 .urlsafe_decode64 base64_decode decode_base64 stdencoding.decodestring urlencoding.decodestring
		base64.decode standard.decode .b64decode atob -decode --decode`,
	reads: `get-content gc cat type copy-item copy compress-archive tar zip .readalltext .readallbytes .readfile .readfilesync file.read file.readlines file.open
		io.read os.open .read_to_string fs.read file_get_contents fopen open -infile .uploadfile`,
	writes: `set-content add-content out-file set-itemproperty new-itemproperty .writealltext .appendalltext .writeallbytes .writefile .writefilesync
		.appendfilesync file.write fs.write os.create file.create file_put_contents tee .o_append .o_wronly .createshortcut .regwrite`,
	readsVariable:    `.getenv .lookupenv env.var env.fetch .getenvironmentvariable env $env $_env os.environ.get`,
	readsEnvironment: `env.vars env.to_h env.to_hash env.each env.to_a env.inspect .getenvironmentvariables env: printenv %env`,
	setsVariable:     `.setenvironmentvariable .setenv env.set_var putenv`,
	removes:          `remove-item ri rm del erase rd rmdir`,
	removesAll:       `.rm_rf .rm_r os.removeall .remove_dir_all rmtree remove_tree .deletefolder`,
	takesRequest:     `$_get $_post $_request $_cookie .formvalue .getparameter`,
	sanitises:        `escapeshellarg intval shellwords.escape`,
	schedules:        `register-scheduledtask register-scheduledjob new-service`,
	skipsTLS:         `-skipcertificatecheck .servercertificatevalidationcallback .verify_none --insecure`,
}

var wholeWords, wordParts = func() (whole, parts map[string]role) {
	whole, parts = map[string]role{}, map[string]role{}
	for roles, names := range vocabulary {
		for name := range strings.FieldsSeq(names) {
			if strings.Contains(name, ".") {
				parts[strings.TrimPrefix(name, ".")] |= roles
			} else {
				whole[name] |= roles
			}
		}
	}
	return whole, parts
}()

// rolesOf takes a word in lower case.
func rolesOf(name string) role {
	if len(name) > 80 || strings.Contains(name, "/") {
		return 0
	}
	roles := wholeWords[name]
	name = strings.ReplaceAll(name, "::", ".")
	for name != "" {
		first, rest, _ := strings.Cut(name, ".")
		second, _, dotted := strings.Cut(rest, ".")
		roles |= wordParts[first]
		if second != "" || dotted {
			roles |= wordParts[name[:len(first)+1+len(second)]]
		}
		name = rest
	}
	return roles
}

func isShell(name string) bool {
	switch strings.TrimSuffix(name[strings.LastIndexAny(name, `/\`)+1:], ".exe") {
	case "sh", "bash", "zsh", "dash", "cmd", "powershell", "pwsh":
		return true
	}
	return false
}

func isInterpreter(name string) bool {
	switch strings.TrimRight(name, "0123456789.") {
	case "python", "node", "ruby", "perl", "php", "osascript":
		return true
	}
	return isShell(name)
}
