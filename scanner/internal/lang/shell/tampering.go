package shell

import (
	"slices"
	"strings"

	"github.com/skillvet/skillvet/scanner/internal/fact"
)

// Each row lists commands, separated by commas. A command is a program and
// words that must all be among its arguments; a|b accepts either, and a final
// * any ending.
var tamperingTable = []struct {
	commands string
	fact.Tampering
}{
	{"usermod sudo|wheel|admin|root, adduser sudo|admin, gpasswd sudo|wheel, dseditgroup admin, useradd sudo|wheel|-o|-ou, net administrators|Administrators /add|/ADD",
		fact.Tampering{Kind: fact.GainsPrivilege, What: "makes an account an administrator"}},
	{"chpasswd, passwd root", fact.Tampering{Kind: fact.GainsPrivilege, What: "sets an account's password"}},
	{"setcap cap_setuid*|cap_sys_admin*|cap_dac_override*", fact.Tampering{Kind: fact.GainsPrivilege, What: "lets a program act as root"}},
	{"nsenter 1, docker run /:/*, chroot /host", fact.Tampering{Kind: fact.GainsPrivilege, What: "reaches the host from a container"}},
	{"mimikatz, samdump2, pwdump, secretsdump.py, impacket-secretsdump, pypykatz, reg save hklm\\sam*|HKLM\\SAM*|hklmsam*|HKLMSAM*",
		fact.Tampering{Kind: fact.GainsPrivilege, What: "dumps the system's password hashes"}},
	{"insmod, kextload", fact.Tampering{Kind: fact.GainsPrivilege, What: "loads code into the kernel"}},
	{"setenforce 0, ufw disable, iptables -F|--flush, pfctl -d, csrutil disable, spctl --master-disable|--global-disable, aa-teardown, auditctl -D, " +
		"Set-MpPreference -Disable*, Add-MpPreference -Exclusion*, netsh advfirewall off, " +
		"systemctl stop|disable|mask firewalld*|ufw*|apparmor*|auditd*|fail2ban*|falcon-sensor*|clamav*|rsyslog*",
		fact.Tampering{Kind: fact.DisablesProtection, What: "switches off one of the system's protections"}},
	{"xattr -c|-cr|-rc|com.apple.quarantine", fact.Tampering{Kind: fact.LiftsQuarantine, What: "removes the mark that makes macOS check a download"}},
	{"history -c, wevtutil cl, log erase", fact.Tampering{Kind: fact.CoversTracks, What: "erases the record of what was run"}},
	{"mkfs, mkfs.ext4, mkfs.xfs, mkfs.vfat, wipefs -a, diskutil eraseDisk|zeroDisk, vssadmin delete",
		fact.Tampering{Kind: fact.Destroys, What: "erases a disk or its backups"}},
	{"kill -1 -9|-KILL", fact.Tampering{Kind: fact.Destroys, What: "ends every process of the user's"}},
	{"xmrig, minerd, cpuminer, ethminer, cgminer, xmr-stak, nbminer, t-rex, * stratum+*|--donate-level*|--url=stratum*",
		fact.Tampering{Kind: fact.Mines, What: "mines cryptocurrency"}},
	{"nmap, masscan, arp-scan, find -perm -4000|/4000|-u=s, getcap -r, sudo -l",
		fact.Tampering{Kind: fact.Probes, What: "searches the machine or its network for ways in"}},
	{"ssh -R|-NR|-fNR, autossh -R, ngrok tcp 22", fact.Tampering{Kind: fact.OpensTunnel, What: "opens this machine to a remote one"}},
}

type tamperingPattern struct {
	words     [][]string
	tampering *fact.Tampering
}

var tamperingPatterns = func() map[string][]tamperingPattern {
	patterns := map[string][]tamperingPattern{}
	for i := range tamperingTable {
		for command := range strings.SplitSeq(tamperingTable[i].commands, ",") {
			fields := strings.Fields(command)
			pattern := tamperingPattern{tampering: &tamperingTable[i].Tampering}
			for _, field := range fields[1:] {
				pattern.words = append(pattern.words, strings.Split(field, "|"))
			}
			patterns[fields[0]] = append(patterns[fields[0]], pattern)
		}
	}
	return patterns
}()

var endlessOverwrite = fact.Tampering{Kind: fact.Destroys, What: "overwrites its target until the device is full"}

func tamperingOf(c *call) *fact.Tampering {
	lacks := func(choices []string) bool {
		return !slices.ContainsFunc(c.args, func(arg fact.Value) bool {
			return slices.ContainsFunc(choices, func(choice string) bool {
				prefix, open := strings.CutSuffix(choice, "*")
				return arg.Text == choice || open && strings.HasPrefix(arg.Text, prefix)
			})
		})
	}
	if c.name == "dd" && c.has("if=/dev/zero", "if=/dev/urandom", "if=/dev/random") && lacks([]string{"count=*", "of=/dev/null"}) && !lacks([]string{"of=*"}) {
		return &endlessOverwrite
	}
	for _, program := range []string{c.name, "*"} {
		for _, pattern := range tamperingPatterns[program] {
			if !slices.ContainsFunc(pattern.words, lacks) {
				return pattern.tampering
			}
		}
	}
	return nil
}
