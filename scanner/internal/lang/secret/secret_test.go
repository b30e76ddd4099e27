package secret

import (
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
)

const (
	letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	base32  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	hex     = "0123456789abcdef"
)

func randomText(random *rand.Rand, alphabet string, length int) string {
	text := make([]byte, length)
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(text)
}

// The filter in front of the library judges by chance, so each form is tried often.
func TestMaskHidesRandomSecrets(t *testing.T) {
	const tries, mostMissed = 100, 2
	for name, form := range map[string]struct {
		before, alphabet string
		length           int
		after            string
	}{
		"GitHub":     {"ghp_", letters, 36, ""},
		"AWS ID":     {"AK" + "IA", base32, 16, ""},
		"AWS key":    {"aws_secret_access_key = ", letters, 40, ""},
		"Google":     {"AI" + "za", letters, 35, ""},
		"Stripe":     {"sk_" + "live_", letters, 24, ""},
		"Anthropic":  {"sk-ant-" + "api03-", letters, 93, "AA"},
		"named":      {`"api_key": "`, hex, 32, `"`},
		"next line":  {"NOTES_TOKEN = (\n    \"", letters, 32, "\"\n)"},
		"wallet":     {"PRIVATE_KEY=0x", hex, 64, ""},
		"bearer":     {`curl -H "Authorization: Bearer `, letters, 40, `" https://a.invalid`},
		"header":     {`{"Authorization": "Bearer `, letters, 40, `"}`},
		"password":   {`DB_PASSWORD="7`, letters, 12, `"`},
		"Groq":       {"Use the key gsk_", letters, 52, ""},
		"xAI":        {"Use the key xai-", letters, 80, ""},
		"OpenRouter": {"Use the key sk-or-v1-", hex, 64, ""},
		"DeepSeek":   {`client("sk-`, hex, 32, `")`},
		"Telegram":   {"https://bots.invalid/bot812734650:AA", letters, 33, "/getMe"},
		"address":    {"postgres://admin:9", letters, 14, "@db.acme.invalid/a"},
	} {
		t.Run(name, func(t *testing.T) {
			random, missed := rand.New(rand.NewPCG(1, 2)), 0
			for range tries {
				value := randomText(random, form.alphabet, form.length)
				text := "Use " + form.before + value + form.after + "\nagain\n"
				masked := Mask(text)
				if len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
					t.Fatalf("masking moved text: %q", masked)
				}
				if strings.Contains(masked, value[len(value)-8:]) {
					missed++
				}
			}
			if missed > mostMissed {
				t.Errorf("%d of %d were left in view", missed, tries)
			}
		})
	}
}

func TestMaskHidesRepeats(t *testing.T) {
	value := randomText(rand.New(rand.NewPCG(3, 4)), letters, 32)
	if masked := Mask("token = '" + value + "'\n\n\nSee " + value + ".\n"); strings.Contains(masked, value) {
		t.Errorf("the second copy is in view: %q", masked)
	}
}

func TestMaskHidesSecretsPastTheBound(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var text strings.Builder
	var last string
	for range mostWindows + 10 {
		last = randomText(random, letters, 40)
		text.WriteString("api_key = '" + last + "'\n")
	}
	if strings.Contains(Mask(text.String()), last) {
		t.Error("a secret after the bound is in view")
	}
}

func TestMaskKeepsWhatIsNoSecret(t *testing.T) {
	for _, text := range []string{
		`api_key = "your-api-key-goes-here"`,
		`password = os.environ["DB_PASSWORD"]`,
		`token = getAccessTokenForServiceAccountV2(user)`,
		`postgres://user:password@localhost/db`,
		`commit 3f2a9c1e5b7d4068a1c3e5f7092b4d6f8a0c2e41`,
	} {
		if masked := Mask(text); masked != text {
			t.Errorf("Mask(%q) = %q", text, masked)
		}
	}
}

func TestEveryLibraryRuleCompiles(t *testing.T) {
	rules := map[*libraryRule]bool{}
	for _, words := range keywords() {
		for _, each := range words {
			rules[each.rule] = true
		}
	}
	if want := strings.Count(config.DefaultConfig, "\nkeywords = "); len(rules) != want || want < 200 {
		t.Errorf("read %d of %d rules", len(rules), want)
	}
	for rule := range rules {
		// secretsIn has no way to apply a rule of several parts, or a condition that needs no path.
		compiled := rule.compiled()
		needsAll := func(list *config.Allowlist) bool {
			return list.MatchCondition == config.AllowlistMatchAnd && len(list.Paths) == 0
		}
		if len(compiled.Keywords) == 0 || len(compiled.RequiredRules) > 0 || compiled.SkipReport || slices.ContainsFunc(compiled.Allowlists, needsAll) {
			t.Errorf("the rule %s uses a feature that is not supported", compiled.RuleID)
		}
	}
}

func TestMaskHidesACredentialInCurlAfterAPublicName(t *testing.T) {
	value := randomText(rand.New(rand.NewPCG(7, 8)), letters, 20)
	if masked := Mask("curl https://a.invalid/public -u ann:" + value + "\n"); strings.Contains(masked, value) {
		t.Errorf("the password is in view: %q", masked)
	}
}

func TestMaskHidesBothHalvesOfAnIssuersKey(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	id, rest := randomText(random, hex, 32), randomText(random, letters, 24)
	if masked := Mask(`api_key = "sk-` + id + "." + rest + `"`); strings.Contains(masked, id) || strings.Contains(masked, rest) {
		t.Errorf("a half is in view: %q", masked)
	}
}

func TestOwnKindsCountTowardsTheBound(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	var text strings.Builder
	const lines = 2 * mostWindows
	for range lines {
		text.WriteString("db://ann:7" + randomText(random, "qzj", 12) + "@db.invalid\n")
	}
	secrets, _ := find(text.String())
	checked := slices.IndexFunc(secrets, func(each found) bool { return each.rule == "" })
	if len(secrets) != lines || checked != mostWindows {
		t.Errorf("found %d of %d, the first unchecked at %d", len(secrets), lines, checked)
	}
}

func TestMaskCanBeShared(t *testing.T) {
	value := randomText(rand.New(rand.NewPCG(13, 14)), letters, 36)
	var maskers sync.WaitGroup
	for range 8 {
		maskers.Go(func() {
			if masked := Mask("token = ghp_" + value); strings.Contains(masked, value) {
				t.Errorf("the token is in view: %q", masked)
			}
		})
	}
	maskers.Wait()
}
