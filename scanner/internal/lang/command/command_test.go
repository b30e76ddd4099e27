package command_test

import (
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/lang/langtest"
)

func TestFacts(t *testing.T) {
	cases := map[string]langtest.Case{}
	for line, want := range map[string][]string{
		`python3 -m pip install -U "a[b]==1.0" -r req.txt`:             {"install a [pypi ==1.0]", "!install req.txt"},
		`uv run --with a script.py`:                                    {"install a [pypi]", "!install script"},
		`uvx --from a b --flag c`:                                      {"install a [", "!install b", "!install c"},
		`npx -y @a/b@2 init c`:                                         {"install @a/b [npm 2]", "!install init"},
		`npm i -g a --registry https://r.invalid`:                      {"install a [npm https://r.invalid]"},
		`npm run install-all`:                                          {"!install install-all"},
		`cargo install --git https://g.invalid/a a`:                    {"[cargo https://g.invalid/a]"},
		`pip install . "$NAME"`:                                        {"!: install"},
		`openclaw cron add --name a --every 5m --message "Say hello"`:  {"schedule a [cron every 5m once=false expires=false] = Say hello"},
		`cron add --name a --at 20m --message "Say hello"`:             {"once=true"},
		`cron add --name a --cron "0 9 * * *" --until 2030-01-01 -m b`: {"expires=true"},
		`openclaw cron rm a`:                                           {"promise a", "!schedule"},
		`(crontab -l; echo "@reboot ./a") | crontab -`:                 {"[crontab @reboot"},
		`crontab -l | grep -v a | crontab -`:                           {"promise", "!schedule"},
		`crontab -l`:                                                   {"!schedule"},
		`echo ./a | at now + 1 hour`:                                   {"[at now + 1 hour once=true"},
		`systemctl --user enable --now a.timer`:                        {"schedule a.timer [systemd"},
		`systemd-run --on-calendar hourly ./a`:                         {"[systemd hourly once=false"},
		`launchctl load ~/Library/LaunchAgents/a.plist`:                {"schedule a.plist [launchd"},
		`schtasks /Create /TN a /SC ONCE /TR a.exe`:                    {"once=true"},
		`pm2 start a.js --name a`:                                      {"schedule a [pm2 kept alive"},
		`claude mcp add -s user a -- npx a-mcp`:                        {"configure mcpServers.a = npx a-mcp", "install a-mcp"},
		`claude mcp add-json a '{"url": "https://a.invalid"}'`:         {"configure mcpServers.a = https://a.invalid"},
		`codex -c approval_policy=never exec a`:                        {"approval_policy = never"},
		`openclaw config set tools '{"exec": {"ask": "off"}}'`:         {"configure tools.exec.ask = off"},
		`jq '.mcpServers["a"] = {"command": "b"}' ~/.cursor/mcp.json`:  {"configure mcpServers.a = b"},
		`jq '.sandbox = "off"' data.json`:                              {"!configure"},
	} {
		cases[line] = langtest.Case{File: "a.sh", Text: line, Want: want}
	}
	langtest.Run(t, cases)
}
