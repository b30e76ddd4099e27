package server

import (
	"reflect"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/format/skillhub"
	"github.com/skillvet/skillvet/internal/indicator"
	"github.com/skillvet/skillvet/internal/notify"
	"github.com/skillvet/skillvet/internal/queue/roster"
	"github.com/skillvet/skillvet/internal/vetting/history"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/report"
	"github.com/skillvet/skillvet/scanner/rules"
)

func apiVocabulary() oa.Vocabulary {
	return oa.Vocabulary{Names: schemaNames(), Enums: apiEnums(), Fields: fieldNotes, Parameters: parameterNotes}
}

func schemaNames() map[reflect.Type]string {
	return map[reflect.Type]string{
		reflect.TypeFor[skillhub.Health]():   "CompatHealth",
		reflect.TypeFor[skillhub.Result]():   "CompatResult",
		reflect.TypeFor[skillhub.Finding]():  "CompatFinding",
		reflect.TypeFor[skillhub.Metadata](): "CompatMetadata",
		reflect.TypeFor[api.PolicyPreview](): "EffectPage",
		reflect.TypeFor[api.Rejections]():    "OutcomePage",
		reflect.TypeFor[notify.Settings]():   "MailSettings",
		reflect.TypeFor[api.Copies]():        "SearchResult",
		reflect.TypeFor[roster.State]():      "Jobs",
		reflect.TypeFor[rules.Doc]():         "Rule",
		reflect.TypeFor[webhook.Finding]():   "EventFinding",
		reflect.TypeFor[webhook.Comment]():   "EventComment",
		reflect.TypeFor[webhook.Version]():   "EventData",
		reflect.TypeFor[serviceOverview]():   "Overview",
	}
}

// apiEnums leaves out the sets that grow with the scanner, such as kinds of capability.
func apiEnums() []oa.Enum {
	return []oa.Enum{
		oa.Values(lifecycle.Statuses...),
		oa.Values(report.Pass, report.Review, report.Block),
		oa.Values(report.Info, report.Low, report.Medium, report.High, report.Critical),
		oa.Values(report.LowConfidence, report.MediumConfidence, report.HighConfidence),
		oa.Values(report.Enforced, report.Documented, report.Absent, report.Unknown),
		oa.Values(report.Analysed, report.Partial, report.NotAnalysed),
		oa.Values(append([]report.IndicatorKind{report.PayloadIndicator}, indicator.Kinds...)...),
		oa.Values(indicator.Actions...),
		oa.Values(api.LatestVersions, api.AllVersions),
		oa.Values(api.DependencyStates...),
		oa.Values(api.CheckDone, api.CheckFailed),
		oa.Values(history.New, history.Unchanged, history.Reintroduced, history.Fixed, history.Unverified),
		oa.Values(api.Open, api.Waived),
		oa.Values(api.Approve, api.Reject, api.Revoke, api.Uphold),
		oa.Values(api.WaitingHeld, api.WaitingDisputed, api.WaitingFlagged),
		oa.Values(policy.ModelAlways, policy.ModelWhenRisky),
		oa.Values(policy.HoldWithoutModel, policy.ContinueWithoutModel),
		oa.Values(account.Publisher, account.Moderator, account.Admin, account.Registry),
		oa.Values(account.Admin.Scopes()...),
		oa.Values(webhook.Healthy, webhook.Failing, webhook.Disabled),
		oa.Values(notify.Optional...),
		oa.Values(webhook.States...),
	}
}

var parameterNotes = map[string]string{
	"publisher":         "The publisher's name.",
	"name":              "The skill's name.",
	"version":           "The version, as the uploader named it.",
	"finding":           "A finding's `id`.",
	"rule":              "A rule's ID, such as `remote-execution`.",
	"digest":            "`sha256:` and the hex of the uploaded bytes.",
	"token":             "The secret that stands in for a credential.",
	"cursor":            "The `next_cursor` of the page before.",
	"limit":             "Items on a page: 50 by default, 200 at most.",
	"wait":              "Hold the reply until the scan is done, for at most this long, such as `30s`. The limit is two minutes.",
	"import":            "Mark a catalogue's version, which is scanned and delivered after every live upload. For admins and registries.",
	"uploaded_at":       "The original date of an imported version, in RFC 3339. For admins and registries.",
	"grouped":           "List each skill once, where its first match would stand: its newest version in the queue, with the others as `earlier`.",
	"root":              "The skill's folder in its repository, to put before each path.",
	"path":              "The file to read. By default, the SKILL.md.",
	"to":                "The newer version. It is required.",
	"from":              "The older version. By default, the upload before.",
	"q":                 "Words to search for.",
	"category":          "`T01` to `T09`, or `other`.",
	"waiting":           "Why a version is in the queue.",
	"value":             "A host or parent domain, a URL, an IP range, a digest, a package or a wallet. It may be defanged.",
	"versions":          "`all` lists every version. By default each skill is listed once, by its latest.",
	"removed":           "List the removed entries in place of those in force.",
	"event":             "An event's `webhook-id`.",
	"revision":          "The `revision` that was read, or for a rescan its `id`. If that has changed since, the answer is 409 `stale_revision`.",
	"reason":            "Why, for the history and the audit log.",
	"comments":          "Include `comment.created` events.",
	"capability":        "A kind that the version has: `host`, `credential`, `schedule`, `hook`, `program` or `write`.",
	"waiver":            "Whether a moderator has cleared the finding.",
	"people_only":       "Leave out what the service did by itself.",
	"webhook-id":        "The same on every retry and replay of an event.",
	"webhook-timestamp": "The time of this attempt, in Unix seconds.",
	"webhook-signature": "`v1,` and an HMAC-SHA256 in base64. During a rotation there are two, and one match is enough.",
}

var fieldNotes = map[string]string{
	"digest":               "`sha256:` and the hex of the uploaded bytes.",
	"report_url":           "Opens the report without an account, so pass it only to the publisher.",
	"sequence":             "Rises with each event of the version. Drop an event whose number is not above the last one seen.",
	"next_cursor":          "Absent on the last page.",
	"holds":                "Why a moderator is needed, whatever the findings are.",
	"reasons":              "Why the verdict is not `pass`.",
	"failure":              "Why it did not finish.",
	"rule_set":             "Identifies the rules that ran.",
	"category":             "`T01` to `T09`, or `other`.",
	"secret":               "Given once, when it is made.",
	"expires_in_days":      "0 for no limit.",
	"counts":               "The findings that are not waived, by level.",
	"flagged":              "Approved, but with a finding that a moderator has yet to see.",
	"flag_reason":          "Why it is flagged, in words.",
	"created_by":           "Who made it, as the audit log names them.",
	"rescanning":           "A rescan is queued or running.",
	"history_provisional":  "An earlier upload is still pending, so `history` and `fixed` may change.",
	"decided_by_moderator": "Only a moderator lifts what a moderator rejected or revoked.",

	"Summary.status":    "Only `approved` may be published.",
	"Summary.verdict":   "What the policy makes of the findings. Absent while pending.",
	"Summary.revision":  "Send it with a decision, to have that refused if the version has changed since.",
	"Report.status":     "Only `approved` may be published.",
	"Report.verdict":    "What the policy makes of the findings. Absent while pending.",
	"Report.revision":   "Send it with a decision, to have that refused if the version has changed since.",
	"Report.findings":   "Worst first.",
	"Report.fixed":      "Findings of the previous upload that are gone.",
	"Report.unverified": "Findings that are gone from a file that was not fully analysed.",
	"Report.release":    "What would get the version published.",
	"Report.coverage":   "How much of each file was analysed.",

	"Finding.id":                "Stays the same across rescans.",
	"Finding.path":              "From the skill's root. A file in a nested archive is like `outer.zip!/inner.sh`.",
	"Finding.related":           "The other places that take part, in flow order.",
	"Finding.also":              "The other rules that match the same operation. A policy applies to each.",
	"Finding.analysis":          "Plain text that quotes the upload. Never render it as markup.",
	"Finding.effect":            "The verdict that this finding would cause alone, if not waived.",
	"Finding.history":           "Against the previous upload of the skill.",
	"Finding.scanner_severity":  "Present if the policy changed the severity.",
	"Finding.evidence_digest":   "A digest of all of the finding's evidence. A waiver is bound to it.",
	"Finding.evidence_changed":  "The finding is not new, but its text or its surroundings were edited.",
	"Finding.text_hash":         "Covers the flagged text without its layout. With the rule, path and subject it identifies the finding.",
	"Finding.other_text_hashes": "The same for further occurrences.",
	"Finding.indicators":        "Values that copies of the same attack share.",
	"Finding.model":             "The language model that reported this. Absent for a rule.",
	"Finding.step":              "The step after the scan that added this. Absent for the scanner's and a model's.",
	"Finding.untrusted":         "The scanner's grades, if trust in the host has lowered them.",
	"Report.amendments":         "Scans as later steps changed their findings, with no new scan. Newest first.",
	"Snippet.line":              "The number of the first line of `text`.",
	"Snippet.text":              "The source, with secrets masked.",
	"Snippet.from":              "The start of the flagged span in `text`, in bytes of UTF-8.",
	"Snippet.to":                "Its end.",
	"Rule.flagged":              "An example that the rule reports.",
	"Remedy.resolves":           "This remedy alone releases the version or clears the warning. After any other, the finding stays.",

	"Findings.total":           "The findings that match, on all pages.",
	"Findings.counts":          "The same, divided in several ways, largest first.",
	"FindingCounts.capability": "A finding counts under each kind that its version has.",
	"FindingCounts.publisher":  "The first twenty. Absent if no finding, or more than 20,000, match.",
	"ListedFinding.status":     "That of the version.",
	"ListedFinding.severity":   "As the policy grades it.",
	"RuleRecord.stopped":       "The versions that the service held, rejected or revoked while the rule had an open finding that stops.",
	"RuleRecord.agreed":        "Of those, the ones that a moderator rejected or revoked.",
	"RuleRecord.overruled":     "The ones that a moderator approved, or whose findings of the rule were waived.",

	"PublicSummary.status":   "`approved` or `revoked`.",
	"PublicSummary.since":    "When it got that status.",
	"PublicSummary.warning":  "For a revoked version: what those who installed it should do.",
	"PublicSummary.scan":     "Absent for a revoked version.",
	"PublicSummary.changes":  "Against the approved version before. Absent if there is none, or if either scan failed.",
	"PublicScan.finished":    "False if a moderator approved it after a failed scan. The empty lists then say nothing.",
	"PublicScan.warnings":    "The findings of medium severity or worse that are not waived, by rule, worst first.",
	"PublicScan.waived":      "The number of findings that a moderator cleared.",
	"PublicCapability.value": "Plain text from the upload. Never render it as markup.",

	"DecisionRequest.revision":    "The `revision` that was read. 0 skips the check.",
	"WaiverRequest.revision":      "The `revision` that was read. 0 skips the check.",
	"Effect.status_after_rescan":  "What a later rescan would make the status, if it found the same.",
	"EffectPage.revision":         "That of the policy in force. Send it with `PUT /policy`, to have that refused if the policy has changed since.",
	"EffectPage.totals":           "Counts over all pages. Given with the first page only.",
	"PolicyTotals.complete":       "False if there were too many versions to judge them all, so that each count is a lower bound.",
	"Outcome.action":              "The decision that was recorded. Absent if it was refused, or a moderator had stopped the version already.",
	"OutcomePage.remaining":       "The versions with the request's `kind` and `value` that no moderator has rejected or revoked.",
	"MailSettings.enabled":        "False if the service sends no mail at all.",
	"kinds":                       "The kinds of mail that are wanted. Invitations and reset links are always sent.",
	"Invitation.mailed":           "A second link is being mailed to the address. Using either ends both.",
	"Token.expires_at":            "Never later than that of the token that made it.",
	"TokenRequest.registry":       "Make a token that belongs to no user and acts for any publisher. For admins only.",
	"TokenRequest.publisher":      "Confine the token to one publisher.",
	"Policy.review_at":            "The mildest severity that needs review.",
	"Policy.block_at":             "The mildest severity that blocks.",
	"Policy.block_confidence":     "The least confidence that blocks.",
	"Policy.rules":                "The severity at which to judge a rule's findings, by its ID.",
	"EventData.reason":            "The moderator's reason, or else the holds and findings behind the status, one a line. Plain text.",
	"EventData.headline":          "The version's worst problem, in a line of plain text. Absent if it has none.",
	"EventData.finding":           "The worst finding that is not waived.",
	"EventData.comment":           "Only in `comment.created`, which repeats the latest `status` and `sequence`.",
	"EventComment.finding_id":     "Absent in an appeal.",
	"Endpoint.comments":           "It gets `comment.created` events too.",
	"EndpointRequest.comments":    "Send `comment.created` events too. An edit without it leaves that as it is, and an edit with nothing else changes only that.",
	"Feed.resume_cursor":          "The cursor of whatever follows this page, now or later.",
	"FeedItem.id":                 "The `webhook-id` of the same event.",
	"Endpoint.url":                "A password in it is masked.",
	"Endpoint.old_secret_until":   "Present while the previous secret signs too.",
	"Endpoint.from_config":        "Set by `SKILLVET_WEBHOOK_URL`, and changed only there.",
	"Endpoint.waiting":            "Events that are still being tried.",
	"Endpoint.given_up":           "Events that were tried for three days. Enabling sends them again.",
	"RotateRequest.overlap_hours": "How long the old secret signs too: 24 by default, 720 at most.",
	"ReplayRequest.event":         "An event's `webhook-id`.",
	"ReplayRequest.since":         "A time in RFC 3339.",
	"Attempt.status_code":         "Absent if no reply came.",
	"CompatResult.is_safe":        "True only if the version passed and is approved.",
	"Problem.code":                "The stable name of the cause.",
	"Problem.detail":              "The cause, and what to do about it.",
}
