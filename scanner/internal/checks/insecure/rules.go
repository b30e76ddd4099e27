// Package insecure has the rules about insecure coding practices (T09).
package insecure

import (
	"embed"

	"github.com/skillvet/skillvet/scanner/internal/rule"
)

//go:embed *.md
var pages embed.FS

// Rules lists the rules of this category.
func Rules() rule.Group {
	return rule.Group{Pages: pages, Rules: []rule.Rule{
		{ID: "browser-sandbox-off", Check: checkBrowserSandboxOff},
		{ID: "cleartext-credentials", Check: checkCleartextCredentials},
		{ID: "code-injection", Check: checkCodeInjection},
		{ID: "command-injection", Check: checkCommandInjection},
		{ID: "external-storage", Check: checkExternalStorage},
		{ID: "hardcoded-recipient", Check: checkHardcodedRecipient},
		{ID: "hardcoded-secret", Check: checkHardcodedSecret},
		{ID: "html-injection", Check: checkHTMLInjection},
		{ID: "open-server", Check: checkOpenServer},
		{ID: "path-traversal", Check: checkPathTraversal},
		{ID: "plaintext-credential-storage", Check: checkPlaintextCredentialStorage},
		{ID: "plaintext-retention", Check: checkPlaintextRetention},
		{ID: "predictable-temp-file", Check: checkPredictableTempFile},
		{ID: "prompt-injection", Check: checkPromptInjection},
		{ID: "redirectable-credential", Check: checkRedirectableCredential},
		{ID: "secret-in-log", Check: checkSecretInLog},
		{ID: "secret-on-command-line", Check: checkSecretOnCommandLine},
		{ID: "sql-injection", Check: checkSQLInjection},
		{ID: "tls-verification-off", Check: checkTLSVerificationOff},
		{ID: "unconfirmed-destructive-tool", Check: checkUnconfirmedTool},
		{ID: "unsafe-deserialisation", Check: checkUnsafeDeserialisation},
		{ID: "world-writable", Check: checkWorldWritable},
	}}
}
