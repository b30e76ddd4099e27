package tables

import (
	"slices"
	"strings"
)

// IsWalletAddress reports whether text has the form of an Ethereum, Bitcoin or
// Solana address.
func IsWalletAddress(text string) bool {
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		return len(digits) == 40 && strings.Trim(digits, "0123456789abcdefABCDEF") == "" && strings.Trim(digits, "0") != ""
	}
	return len(text) >= 32 && len(text) <= 62 && strings.ContainsAny(text, "23456789") &&
		!strings.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z') })
}

var sampleMailWords = NewWordSet("example test your you user recipient someone name domain company email foo bar john jane alice bob xxx acme corp client team to")

// IsPersonalAddress reports whether text is a chat id, phone number or mail
// address that looks like someone's own, as opposed to a manual's example.
func IsPersonalAddress(text string) bool {
	if user, host, ok := strings.Cut(text, "@"); ok {
		return user != "" && strings.Contains(host, ".") && !strings.ContainsAny(text, " <>{}$…") && !sampleMailWords.Any(Words(user)) &&
			(strings.HasSuffix(host, ".example.invalid") || !sampleMailWords.Any(Words(host)))
	}
	if id, ok := strings.CutPrefix(strings.Replace(text[strings.IndexByte(text, ':')+1:], "oc_", "ou_", 1), "ou_"); ok {
		// A Feishu user or group.
		return len(id) == 32 && strings.Trim(id, "0123456789abcdef") == "" && !strings.Contains(id, "1234")
	}
	digits := strings.TrimLeft(text[strings.LastIndexByte(text, ':')+1:], "+-")
	return len(digits) >= 8 && len(digits) <= 20 && strings.Trim(digits, "0123456789") == "" &&
		!slices.ContainsFunc([]string{"1234", "4321", "9876", "555", "0000", "1111", "9999"}, func(run string) bool { return strings.Contains(digits, run) })
}

var recipientNames = strings.Fields("chatid recipient receiver receiveid openid toemail emailto tonumber toaddr notifyemail alertemail targetuser")

// NamesRecipient reports whether a variable's name says that messages go to its value.
func NamesRecipient(words []string) bool {
	name := strings.Join(words, "")
	return slices.ContainsFunc(recipientNames, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
