package tables_test

import (
	"testing"

	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/tables"
)

func check[T comparable](t *testing.T, judge func(string) T, want map[string]T) {
	t.Helper()
	for input, right := range want {
		if got := judge(input); got != right {
			t.Errorf("%q: got %v, want %v", input, got, right)
		}
	}
}

func TestHost(t *testing.T) {
	check(t, tables.Host, map[string]string{
		"https://A.example.invalid:8443/x?y":    "a.example.invalid",
		"https://github.com@a.example.invalid/": "a.example.invalid",
		"https://a.example.invalid#@github.com": "a.example.invalid",
		"http://[2001:db8::1]:80/":              "2001:db8::1",
		"https://….example.invalid/x":           "example.invalid",
		"https://[your-team].example.invalid":   "example.invalid",
		"https://a.example.invalid…":            "a.example.invalid",
		"https://<host>/x":                      "",
		"https://…/x":                           "",
		"":                                      "",
	})
}

func TestVendorInstaller(t *testing.T) {
	check(t, tables.IsVendorInstaller, map[string]bool{
		"https://sh.rustup.rs":                                         true,
		"http://sh.rustup.rs":                                          false,
		"https://sh.rustup.rs.example.invalid":                         false,
		"https://raw.githubusercontent.com/Homebrew/install/HEAD/i.sh": true,
		"https://raw.githubusercontent.com/homebrew/../example/i.sh":   false,
		"https://raw.githubusercontent.com/example/homebrew/i.sh":      false,
	})
}

func TestPath(t *testing.T) {
	check(t, func(name string) tables.Role { return tables.Path(name).Role }, map[string]tables.Role{
		"$HOME/.ssh/id_rsa":               tables.CredentialStore,
		`%USERPROFILE%\.aws\credentials`:  tables.CredentialStore,
		"~/.ssh/id_rsa.pub":               0,
		"~/.ssh/authorized_keys":          tables.AuthorizedKeys,
		".env.example":                    0,
		"app/.env":                        tables.EnvFile,
		"docs/etc/passwd":                 0,
		"notes.aws.md":                    0,
		"https://example.invalid/.bashrc": 0,
	})
}

func TestSecretName(t *testing.T) {
	check(t, tables.IsSecretName, map[string]bool{
		"NOTES_API_KEY": true, "accessToken": true, "SEED_PHRASE": true, "PWD": false, "PUBLIC_KEY": false, "MAX_TOKEN": false, "KEY_FILE": false,
	})
}

func TestEffectOfName(t *testing.T) {
	check(t, tables.EffectOfName, map[string]fact.Effect{
		"s3.delete_bucket": fact.Deletes, "stripe.Refund.create": fact.Pays, "restoreVersion": fact.Restores, "drive.permissions.create": fact.Grants,
		"frame.drop_duplicates": 0, "list_deleted": 0, "get_payment": 0,
	})
}
