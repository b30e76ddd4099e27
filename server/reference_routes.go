package server

import (
	"net/http"
	"strings"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/compat"
	"github.com/skillvet/skillvet/internal/lifecycle"
	oa "github.com/skillvet/skillvet/internal/openapi"
	"github.com/skillvet/skillvet/internal/roster"
	"github.com/skillvet/skillvet/internal/store"
	"github.com/skillvet/skillvet/internal/vetting"
	"github.com/skillvet/skillvet/internal/webhook"
	"github.com/skillvet/skillvet/scanner/policy"
	"github.com/skillvet/skillvet/scanner/rules"
)

// describe is a row for a route under /api/v1, which is given as "METHOD path".
func describe(route, id, summary string, options ...oa.Option) oa.Route {
	method, path, _ := strings.Cut(route, " ")
	return oa.Describe(method, apiPrefix+path, id, summary, options...)
}

// apiGroups has a row for every API route. A test fails if one is missing.
func apiGroups() []oa.Group {
	return []oa.Group{
		versionOperations(), linkOperations(), skillOperations(), moderationOperations(), feedOperations(),
		endpointOperations(), policyOperations(), accountOperations(), compatOperations(), serviceOperations(),
	}
}

var (
	paged        = oa.Query[store.Paging]()
	givesReport  = oa.Gives[vetting.Report](http.StatusOK)
	givesList    = oa.Gives[store.Page[vetting.Summary]](http.StatusOK)
	takesComment = oa.Takes[commentRequest]("body")
	givesComment = oa.Gives[vetting.Comment](http.StatusCreated)
	exportNote   = oa.Note("409 while the version is pending. A held, rejected or revoked version never reads as a pass.")
)

func versionOperations() oa.Group {
	const v = versionPath
	return oa.Group{Name: "Versions", Description: "Upload a version and read its report. Only an `approved` version may be published.", Routes: []oa.Route{
		describe("PUT "+v, "uploadVersion", "Upload a version", oa.TakesArchive,
			oa.Note("Takes a zip, tar, tar.gz or lone SKILL.md. 409 if the version exists with other bytes; 413 or 422 names what is wrong with the archive."),
			oa.Gives[vetting.Summary](http.StatusAccepted, "Stored, and queued for its scan"), oa.Gives[vetting.Summary](http.StatusOK, "The same bytes were there already")),
		describe("GET "+v, "getVersion", "Read a version's status and findings", oa.Params("wait"), givesReport),
		describe("GET "+v+"/report.json", "downloadReport", "Download the report as JSON", givesReport),
		describe("GET "+v+"/report.sarif", "downloadSARIF", "Download the report as SARIF 2.1.0", exportNote, oa.Query[exportQuery](), oa.GivesFile(sarifType)),
		describe("GET "+v+"/report.md", "downloadMarkdown", "Download the report as a pull request comment", exportNote, oa.Query[exportQuery](), oa.GivesFile(markdownType)),
		describe("GET "+v+"/source", "getSource", "List the files and read one", oa.Params("path"), oa.Gives[vetting.Source](http.StatusOK)),
		describe("GET "+v+"/scans/:id", "getScan", "Read any one of a version's scans", oa.Gives[vetting.Checked](http.StatusOK)),
		describe("POST "+v+"/rescans", "rescanVersion", "Scan again with the current rules", oa.Gives[vetting.Summary](http.StatusAccepted)),
		describe("POST "+v+"/findings/:finding/comments", "commentOnFinding", "Dispute a finding, or answer a dispute", takesComment, givesComment),
		describe("POST "+v+"/appeal", "appeal", "Appeal against the decision, or answer an appeal", takesComment, givesComment),
		describe("POST /checks", "checkArchive", "Scan an archive and store nothing", oa.TakesArchive, oa.Gives[vetting.Checked](http.StatusOK)),
	}}
}

func linkOperations() oa.Group {
	const r = linkPath
	return oa.Group{Name: "Report links", Description: "The token at the end of a `report_url` opens that one report without an account.", Routes: []oa.Route{
		describe("GET "+r, "getLinkedReport", "Read the report", oa.Params("wait"), givesReport),
		describe("GET "+r+"/report.json", "downloadLinkedReport", "Download it as JSON", givesReport),
		describe("GET "+r+"/report.sarif", "downloadLinkedSARIF", "Download it as SARIF 2.1.0", exportNote, oa.Query[exportQuery](), oa.GivesFile(sarifType)),
		describe("GET "+r+"/report.md", "downloadLinkedMarkdown", "Download it as a pull request comment", exportNote, oa.Query[exportQuery](), oa.GivesFile(markdownType)),
		describe("POST "+r+"/findings/:finding/comments", "disputeLinkedFinding", "Dispute a finding", takesComment, givesComment),
	}}
}

func skillOperations() oa.Group {
	return oa.Group{Name: "Skills", Description: "Skills, publishers and history. A caller sees only the publishers that it acts for or moderates.", Routes: []oa.Route{
		describe("GET /skills", "listSkills", "Search the skills, by their latest versions", oa.Query[vetting.SkillFilter](), givesList),
		describe("GET "+skillPath, "getSkill", "Read a skill's history", paged, oa.Gives[vetting.Skill](http.StatusOK)),
		describe("GET "+skillPath+"/compare", "compareVersions", "Compare two versions", oa.Params("to", "from"), oa.Gives[vetting.Comparison](http.StatusOK)),
		describe("GET /publishers/:publisher", "getPublisher", "Read a publisher's record", paged, oa.Gives[vetting.Publisher](http.StatusOK)),
	}}
}

func moderationOperations() oa.Group {
	const v, waiver, suspension = versionPath, versionPath + "/findings/:finding/waiver", "/publishers/:publisher/suspension"
	return oa.Group{Name: "Moderation", Description: "Decide on what the scan held, and act on copies of an attack.", Routes: []oa.Route{
		describe("GET /queue", "listQueue", "List what needs a moderator, riskiest first", oa.Query[vetting.QueueFilter](), oa.Gives[store.Page[vetting.Queued]](http.StatusOK)),
		describe("GET "+v+"/review", "getReview", "Read a version with what changed since its last approval", oa.Gives[vetting.Review](http.StatusOK)),
		describe("GET "+v+"/archive", "downloadArchive", "Download the bytes that were uploaded", oa.GivesFile("application/octet-stream")),
		describe("POST "+v+"/decisions", "decide", "Approve, reject, revoke or uphold", oa.Takes[vetting.DecisionRequest]("action", "reason"), givesReport),
		describe("POST "+waiver, "waiveFinding", "Waive a finding, and apply the policy again", oa.Takes[vetting.WaiverRequest]("reason"), givesReport),
		describe("DELETE "+waiver, "withdrawWaiver", "Withdraw a waiver", givesReport),
		describe("GET /copies", "listCopies", "List the versions that share a host, payload or file", oa.Query[vetting.CopyFilter](), givesList),
		describe("POST /rejections", "rejectVersions", "Reject or revoke many versions",
			oa.Takes[rejectionsRequest]("reason", "versions"), oa.Gives[store.Page[vetting.Outcome]](http.StatusOK)),
		describe("PUT "+suspension, "suspendPublisher", "Hold all of a publisher's new uploads", oa.Takes[suspensionRequest]("reason"), oa.GivesNothing),
		describe("DELETE "+suspension, "reinstatePublisher", "End a suspension", oa.GivesNothing),
		describe("GET /overview", "getOverview", "Count versions, verdicts and waivers, and list failing webhooks", oa.Gives[serviceOverview](http.StatusOK)),
	}}
}

func feedOperations() oa.Group {
	return oa.Group{Name: "Feed", Description: "For a registry that missed webhooks, or does not take them.", Routes: []oa.Route{
		describe("GET /events", "listEvents", "List events, oldest first", paged, oa.Gives[webhook.Feed](http.StatusOK),
			oa.Note("Keep `resume_cursor` and pass it as `cursor` next time: no event is skipped.")),
		describe("GET /digests/:digest/versions", "listVersionsByDigest", "List the versions that have a digest", paged, givesList),
	}}
}

func endpointOperations() oa.Group {
	const one = "/webhooks/:id"
	givesEndpoint, takesEndpoint := oa.Gives[webhook.Endpoint](http.StatusOK), oa.Takes[webhook.EndpointRequest]("url")
	return oa.Group{Name: "Webhook endpoints", Description: "The addresses that are told of every status change.", Routes: []oa.Route{
		describe("GET /webhooks", "listEndpoints", "List the endpoints", oa.Gives[store.Page[webhook.Endpoint]](http.StatusOK)),
		describe("POST /webhooks", "addEndpoint", "Add an endpoint, and get its secret", takesEndpoint, oa.Gives[webhook.Endpoint](http.StatusCreated)),
		describe("GET "+one, "getEndpoint", "Read an endpoint's health", givesEndpoint),
		describe("PUT "+one, "editEndpoint", "Change its address and description", takesEndpoint, givesEndpoint),
		describe("DELETE "+one, "deleteEndpoint", "Delete it with its log", oa.GivesNothing),
		describe("POST "+one+"/disable", "disableEndpoint", "Stop sending, and keep its events", givesEndpoint),
		describe("POST "+one+"/enable", "enableEndpoint", "Send at once all that it has not had", givesEndpoint),
		describe("POST "+one+"/rotations", "rotateSecret", "Give it a new secret", oa.Takes[webhook.RotateRequest](), givesEndpoint),
		describe("POST "+one+"/tests", "testEndpoint", "Send a test event, and wait for the answer", oa.Gives[webhook.Attempt](http.StatusOK, "Sent; `delivered` says how it went")),
		describe("POST "+one+"/replays", "replayEvents", "Send one event again, or all since a time",
			oa.Note("Give either `event` or `since`."), oa.Takes[webhook.ReplayRequest](), oa.Gives[webhook.Replayed](http.StatusAccepted)),
		describe("GET "+one+"/deliveries", "listDeliveries", "List its events, newest first", oa.Query[webhook.DeliveryFilter](), oa.Gives[store.Page[webhook.Delivery]](http.StatusOK)),
		describe("GET "+one+"/attempts", "listAttempts", "List every request to it, newest first", oa.Query[webhook.AttemptFilter](), oa.Gives[store.Page[webhook.Attempt]](http.StatusOK)),
	}}
}

func policyOperations() oa.Group {
	takesPolicy, givesSweep := oa.Takes[policy.Policy](), oa.Gives[vetting.Sweep](http.StatusAccepted)
	return oa.Group{Name: "Rules and policy", Description: "What is looked for, and what it leads to.", Routes: []oa.Route{
		describe("GET /rules", "listRules", "List the rules", oa.Gives[catalogue](http.StatusOK)),
		describe("GET /rules/:rule", "getRule", "Read one rule", oa.Gives[rules.Doc](http.StatusOK)),
		describe("GET /policy", "getPolicy", "Read the policy", oa.Gives[policy.Policy](http.StatusOK)),
		describe("POST /policy/preview", "previewPolicy", "List the versions that a policy would change", paged, takesPolicy, oa.OrYAML, oa.Gives[store.Page[vetting.Effect]](http.StatusOK)),
		describe("PUT /policy", "setPolicy", "Set the policy, and apply it to the stored versions", takesPolicy, oa.OrYAML, givesSweep),
		describe("GET /rescans", "listRescans", "List recent rescans and policy changes, with their progress", oa.Gives[store.Page[vetting.Sweep]](http.StatusOK)),
		describe("POST /rescans", "rescanAll", "Scan every version again", givesSweep),
		describe("DELETE /rescans", "cancelRescan", "Stop the rescan that is running", oa.GivesNothing),
	}}
}

func accountOperations() oa.Group {
	givesSession, givesInvitation := oa.Gives[account.Session](http.StatusOK), oa.Gives[account.Invitation](http.StatusCreated)
	return oa.Group{Name: "Accounts", Description: "Tokens, sessions, users and invitations.", Routes: []oa.Route{
		describe("GET /account", "getCaller", "Say who is calling", oa.Gives[account.Principal](http.StatusOK)),
		describe("GET /tokens", "listTokens", "List your tokens, or as an admin everyone's", paged, oa.Gives[store.Page[account.Token]](http.StatusOK)),
		describe("POST /tokens", "createToken", "Make a token", oa.Takes[account.TokenRequest]("name", "scopes"), oa.Gives[account.Token](http.StatusCreated)),
		describe("DELETE /tokens/:id", "revokeToken", "Revoke a token", oa.GivesNothing),
		describe("POST /sign-in", "signIn", "Start a session, which a cookie carries", oa.Takes[signInRequest]("email", "password"), givesSession),
		describe("POST /sign-out", "signOut", "End the session", oa.GivesNothing),
		describe("PUT /account/password", "changePassword", "Change your password", oa.Takes[passwordRequest]("current_password", "new_password"), givesSession),
		describe("GET /users", "listUsers", "Search the users", paged, oa.Params("q"), oa.Gives[store.Page[account.User]](http.StatusOK)),
		describe("PATCH /users/:id", "changeUser", "Change a user's role, or disable the account", oa.Takes[account.UserChange](), oa.GivesNothing),
		describe("POST /users/:id/grants", "grantPublisher", "Let a user act for a publisher", oa.Takes[grantRequest]("publisher"), oa.GivesNothing),
		describe("DELETE /users/:id/grants/:publisher", "removeGrant", "Take that back", oa.GivesNothing),
		describe("POST /users/:id/password-resets", "resetPassword", "Make a link that sets a new password", givesInvitation),
		describe("GET /invitations", "listInvitations", "List the open invitations", oa.Gives[store.Page[account.Invitation]](http.StatusOK)),
		describe("POST /invitations", "invite", "Make an invitation link", oa.Takes[account.InvitationRequest]("email", "role"), givesInvitation),
		describe("DELETE /invitations/:id", "withdrawInvitation", "Withdraw an invitation", oa.GivesNothing),
		describe("GET /join/:token", "getInvitation", "Read the invitation behind a link", oa.Gives[account.Invitation](http.StatusOK)),
		describe("POST /join/:token", "acceptInvitation", "Accept it, and start a session", oa.Takes[account.Acceptance]("password"), givesSession),
	}}
}

func compatOperations() oa.Group {
	return oa.Group{Name: "SkillHub", Description: "The API of Cisco's skill scanner, for clients that send no credential. The token goes in the path.", Routes: []oa.Route{
		oa.Describe(http.MethodGet, compatPath+"/health", "compatHealth", "Check that scans will be taken", oa.Gives[compat.Health](http.StatusOK)),
		oa.Describe(http.MethodPost, compatPath+"/scan-upload", "compatScan", "Store and scan an archive, and wait for the result", oa.TakesArchive,
			oa.Note("Cisco's options are accepted and ignored. A refused archive is a result that is not safe."), oa.Gives[compat.Result](http.StatusOK)),
	}}
}

func serviceOperations() oa.Group {
	text := oa.GivesFile("text/plain")
	return oa.Group{Name: "Service", Description: "For operators.", Routes: []oa.Route{
		oa.Describe(http.MethodGet, "/healthz", "getHealth", "Check that the process is alive", text),
		oa.Describe(http.MethodGet, "/readyz", "getReadiness", "Check that uploads will be taken", text),
		describe("GET /jobs", "getJobs", "Read the state of the queues and workers", oa.Gives[roster.State](http.StatusOK)),
		describe("GET /audit", "searchAudit", "Search the audit log, newest first", oa.Query[vetting.AuditFilter](), oa.Gives[store.Page[vetting.AuditEntry]](http.StatusOK)),
		describe("GET /openapi.json", "getOpenAPI", "Download this document", oa.GivesFile("application/json")),
	}}
}

func webhookEvents() oa.Group {
	event := func(status lifecycle.Status, id, summary string) oa.Route {
		return oa.Describe(http.MethodPost, "version."+string(status), id, summary, oa.Takes[webhook.Event]())
	}
	return oa.Group{Name: "Webhook events", Description: "What an endpoint is sent, signed as Standard Webhooks specifies. Events can repeat and overtake each other.", Routes: []oa.Route{
		event(lifecycle.Approved, "versionApproved", "The version may be published"),
		event(lifecycle.Held, "versionHeld", "It needs a moderator"),
		event(lifecycle.Rejected, "versionRejected", "It may not be published"),
		event(lifecycle.Revoked, "versionRevoked", "It was approved, and must now be withdrawn"),
		oa.Describe(http.MethodPost, "endpoint.test", "endpointTested", "An admin sent a test", oa.Takes[webhook.TestEvent]()),
	}}
}
