package tables

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
)

var (
	alwaysSecret = NewWordSet("password passwd passphrase secret apikey appkey appsecret mnemonic privatekey privkey jwt")
	keyKinds     = NewWordSet("api private secret access app signing auth admin master agent wallet license service")
	tokenKinds   = NewWordSet("api access auth bearer bot refresh session jwt oauth admin agent user app personal")
	// These turn a secret's name into that of a fact about it.
	aboutSecret = NewWordSet("has is no show hide use with need needs require requires masked mask redacted hashed encrypted public generate save")
)

// NamesCredential reports whether an identifier or label can only mean a
// credential. Unlike IsSecretName it leaves out a bare "key" or "token", which
// are as often a map's or a blockchain's.
func NamesCredential(name string) bool {
	if len(name) > 60 || !endsLikeCredential(name) {
		return false
	}
	words := Words(name)
	if len(words) == 0 || aboutSecret.Any(words) {
		return false
	}
	switch last, before := words[len(words)-1], words[:len(words)-1]; last {
	case "key":
		_, issued := ServiceOf(strings.Join(words, "_"))
		return keyKinds.Any(before) || issued && IsSecretName(name)
	case "token":
		_, issued := ServiceOf(strings.Join(words, "_"))
		return tokenKinds.Any(before) || issued
	case "phrase":
		return slices.Contains(before, "seed") || slices.Contains(before, "recovery")
	default:
		return alwaysSecret[last]
	}
}

// endsLikeCredential spares most words of a text from being split. It has the last two letters of each word that counts.
func endsLikeCredential(name string) bool {
	name = strings.TrimRightFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return len(name) > 2 && credentialEndings[[2]byte{name[len(name)-2] | 0x20, name[len(name)-1] | 0x20}]
}

var credentialEndings = func() map[[2]byte]bool {
	endings := map[[2]byte]bool{}
	for _, word := range append(slices.Collect(maps.Keys(alwaysSecret)), "key", "token", "phrase") {
		endings[[2]byte{word[len(word)-2], word[len(word)-1]}] = true
	}
	return endings
}()

// IsLoginSecret reports whether a credential's name is that of a password or a
// wallet's key, which cannot be narrowed in scope as an API key can.
func IsLoginSecret(name string) bool {
	words := Words(name)
	return strings.HasSuffix(name, ".pass") || NamesCredential(name) && (IsWalletSecret(name) || strings.HasPrefix(words[len(words)-1], "pass") || slices.Contains(words, "phrase"))
}

var secretFileWords = NewWordSet("credential credentials creds secret secrets token apikey password passwords cookie cookies auth wallet keypair")

// NamesSecretFile reports whether a file's name says that it holds credentials.
func NamesSecretFile(name string) bool {
	base := strings.ToLower(path.Base(name))
	switch extension := path.Ext(strings.TrimPrefix(base, ".")); extension {
	case "", ".json", ".txt", ".env", ".yaml", ".yml", ".toml", ".ini", ".conf", ".pickle", ".pkl":
		words := Words(strings.TrimSuffix(base, extension))
		return len(words) > 0 && (secretFileWords[words[len(words)-1]] || NamesCredential(strings.Join(words, "_")) ||
			base == ".tokens" || len(words) > 1 && words[0] == "token" && words[1] == "cache")
	default:
		return extension == ".token" || extension == ".key" || extension == ".jwt" || extension == ".cookie" || extension == ".cookies"
	}
}

// CredentialField returns the first credential that JSON, YAML or NAME=value
// text gives a value, and its offset.
func CredentialField(text string) (name string, offset int) {
	text = text[:min(len(text), 8<<10)]
	for end := range len(text) {
		if text[end] != ':' && text[end] != '=' {
			continue
		}
		key := strings.TrimRight(text[:end], `"' `)
		start := strings.LastIndexFunc(key, func(r rune) bool {
			return r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
		}) + 1
		value := strings.TrimLeft(text[end+1:], " ")
		if (NamesCredential(key[start:]) || text[end] == '=' && isKeyVariable(key[start:])) && !isBlankValue(value) {
			return key[start:], start
		}
	}
	return "", 0
}

// isKeyVariable reports whether a name is that of some service's key in the environment, as NOTES_TOKEN is.
func isKeyVariable(name string) bool {
	return strings.Contains(name, "_") && name == strings.ToUpper(name) && IsSecretName(name) && !aboutSecret.Any(Words(name))
}

// isBlankValue is true of a field that is left empty, or that refers to a secret kept elsewhere.
func isBlankValue(value string) bool {
	return value == "" || slices.ContainsFunc([]string{"\n", `""`, `''`, "null", "true", "false", "{", `"${`, "${", `"$`, `"op://`, `"env:`},
		func(prefix string) bool { return strings.HasPrefix(value, prefix) })
}

var dataEndings = NewWordSet(".json .yaml .yml .toml .txt .md .ini .conf .env")

// IsDataFile reports whether a name is that of a file of settings or notes.
func IsDataFile(name string) bool {
	return !strings.Contains(name, "://") && (dataEndings[path.Ext(name)] || strings.HasPrefix(name, "~/") && NamesSecretFile(name))
}

// SignsInWithToken reports whether a bare "token" in a text is a credential, and not a coin or a word.
func SignsInWithToken(text string) bool {
	return ContainsAny(text, "Bearer ", "Authorization", "get_token", "getToken", "_TOKEN", "API token", "API Token", "access token") && !ContainsAny(text, "USDC", "0x")
}

// IssuedField returns the field in which code looks for a key that a service issues, if any.
func IssuedField(code string) string {
	for _, field := range []string{"api_key", "apiKey", "access_token", "accessToken"} {
		if strings.Contains(code, field) {
			return field
		}
	}
	return ""
}

// ContainsAny reports whether text holds any of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// IsAccountSecret reports whether a name is that of a password, a private key or an
// application's secret, from which any number of tokens follow.
func IsAccountSecret(name string) bool {
	return IsLoginSecret(name) || IsPrivateKeyName(name) || strings.HasSuffix(strings.ToLower(name), "secret")
}

// IsWalletSetting also knows a wallet's key by the start of its value.
func IsWalletSetting(name, value string) bool {
	return IsWalletSecret(name) || IsPrivateKeyName(name) && strings.HasPrefix(strings.TrimLeft(value, `"'`), "0x")
}
