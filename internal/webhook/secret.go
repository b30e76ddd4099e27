package webhook

import (
	"encoding/base64"
	"strings"
)

// minSecretBytes is the least that Standard Webhooks allows.
const minSecretBytes = 24

// WeakSecret reports whether the operator's secret is too short. It still signs, as receivers have it.
func WeakSecret(secret string) bool {
	key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, secretPrefix))
	return len(key) < minSecretBytes
}
