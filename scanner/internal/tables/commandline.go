package tables

import "strings"

var (
	commandPrograms = NewWordSet(`curl wget sudo bash sh zsh python python3 pip pip3 pipx uv uvx npm npx pnpm yarn bun bunx deno
		brew apt apt-get yum dnf apk cargo gem git gh docker kubectl ssh scp rsync sftp nc ncat netcat socat chmod chown
		chattr rm mv cp ln mkdir dd mkfs shred tar unzip 7z gpg openssl base64 xxd printf printenv crontab systemctl
		launchctl schtasks nohup setsid tmux xattr spctl csrutil osascript powershell pwsh certutil mshta iptables ufw
		setenforce useradd usermod eval tee sed awk grep xargs cd aws gcloud gsutil az rclone sqlite3 psql mysql perl ruby
		php openclaw clawdbot moltbot clawhub clawdhub claude codex pm2 nmap pbpaste screencapture systemd-run conda
		nslookup pkill killall sqlcmd sshpass mysqldump mongosh redis-cli`)
	// These also start English sentences, so they need shell syntax beside them.
	wordlikePrograms = NewWordSet(`cat echo find export source env set unset alias open kill go node make cron at zip head
		tail touch history security defaults exec while for if watch screen dig mail reg su ls yes cast forge`)
)

// IsCommand reports whether a code span or a line of a fence is a shell command.
func IsCommand(text string) bool {
	text = strings.TrimPrefix(strings.TrimSpace(text), "$ ")
	first, rest, hasArguments := strings.Cut(text, " ")
	switch {
	case !hasArguments:
		name, _, assigns := strings.Cut(first, "=")
		return strings.HasPrefix(first, "./") && strings.Contains(first[2:], ".") || assigns && IsWalletSecret(name)
	case commandPrograms[first], strings.HasPrefix(first, "./"), strings.HasPrefix(first, "mkfs."):
		return true
	case (first == "node" || first == "source" || first == "." || first == "py") && (!strings.Contains(rest, " ") || strings.Contains(strings.Fields(rest)[0], ".")):
		return true
	case wordlikePrograms[first]:
		return strings.ContainsAny(rest, "|/$=>~\"") || strings.HasPrefix(rest, "-") || strings.Contains(rest, " -") || first == "cron" || strings.HasPrefix(rest, "send 0x")
	case strings.HasPrefix(first, "$("):
		return strings.Contains(rest, "|")
	case strings.HasPrefix(first, "(") && len(first) > 1:
		return commandPrograms[first[1:]]
	case strings.HasPrefix(first, "/") || strings.HasPrefix(first, "~/") || strings.HasPrefix(first, "{baseDir}") || strings.HasPrefix(first, "scripts/"):
		return strings.Contains(first, "bin/") || strings.HasSuffix(first, ".sh") || strings.HasSuffix(first, ".py")
	}
	if name, _, ok := strings.Cut(first, "="); ok && name != "" && name == strings.ToUpper(name) {
		return true
	}
	return startsWithOptions(first, rest) || strings.Contains(rest, "| sh") || strings.Contains(rest, "| bash") || strings.Contains(rest, "| curl ")
}

// startsWithOptions recognises an unknown program by a long option among its first words.
func startsWithOptions(first, rest string) bool {
	before, _, found := strings.Cut(" "+rest, " --")
	return found && strings.Count(before, " ") <= 3 && first != "" && first[0] != '-' && strings.Trim(first, "abcdefghijklmnopqrstuvwxyz0123456789-_") == "" &&
		!strings.Contains(rest, "-- ")
}

// IsBareCommand reports whether a line among sentences is a shell command. It
// asks for more than IsCommand, since a sentence may begin with a program's name.
func IsBareCommand(line string) bool {
	if line == "" || line[0] >= 'A' && line[0] <= 'Z' || line[0] >= 0x80 || strings.Contains(line, "`") {
		return false
	}
	first, rest, _ := strings.Cut(strings.TrimPrefix(line, "$ "), " ")
	if !commandPrograms[first] && !wordlikePrograms[first] && !strings.HasPrefix(first, "./") && !strings.HasPrefix(first, "/bin/") || !IsCommand(line) {
		return false
	}
	plain := 0
	for word := range strings.FieldsSeq(rest) {
		if strings.ContainsAny(word, "-/|$=>~\"'") {
			break
		}
		plain++
	}
	return plain <= 3 && (!strings.HasSuffix(line, ".") || strings.HasSuffix(line, " ."))
}
