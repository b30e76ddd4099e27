package server

import (
	"net/http"

	"github.com/skillvet/skillvet/internal/account"
	"github.com/skillvet/skillvet/internal/api"
	oa "github.com/skillvet/skillvet/internal/api/openapi"
	"github.com/skillvet/skillvet/internal/vetting/lifecycle"
	"github.com/skillvet/skillvet/internal/webhook"
)

// tag is a section of the API reference.
type tag struct{ name, description string }

var (
	versionTag    = tag{"Versions", "Upload a version and read its report. Only an `approved` version may be published."}
	linkTag       = tag{"Report links", "The token at the end of a `report_url` opens that one report without an account."}
	skillTag      = tag{"Skills", "Skills, publishers and history. A caller sees only the publishers that it acts for or moderates."}
	publicTag     = tag{"Public summaries", "For the people who install skills, without sign-in. The operator turns them on with `--public-summaries`."}
	moderationTag = tag{"Moderation", "Decide on what the scan held, and act on copies of an attack."}
	feedTag       = tag{"Feed", "For a registry that missed webhooks, or does not take them."}
	endpointTag   = tag{"Webhook endpoints", "The addresses that are told of every status change."}
	policyTag     = tag{"Rules and policy", "What is looked for, and what it leads to."}
	accountTag    = tag{"Accounts", "Tokens, sessions, users and invitations."}
	compatTag     = tag{"SkillHub", "The API of Cisco's skill scanner, for clients that send no credential. The token goes in the path."}
	serviceTag    = tag{"Service", "For operators."}
)

// tags is their order in the reference.
var tags = []tag{versionTag, linkTag, skillTag, publicTag, moderationTag, incidentTag, feedTag, endpointTag, policyTag, accountTag, compatTag, serviceTag}

// operation is what the reference says of a route.
type operation struct {
	tag         tag
	id, summary string
	options     []oa.Option
}

// op describes a route in this section.
func (t tag) op(id, summary string, options ...oa.Option) operation {
	return operation{tag: t, id: id, summary: summary, options: options}
}

// The options that several routes share.
var (
	paged        = oa.Query[api.Paging]()
	givesReport  = oa.Gives[api.Report](http.StatusOK)
	givesSession = oa.Gives[account.Session](http.StatusOK)
	givesList    = oa.Gives[api.Page[api.Summary]](http.StatusOK)
	takesComment = oa.Takes[commentRequest]("body")
	givesComment = oa.Gives[api.Comment](http.StatusCreated)
	exportNote   = oa.Note("409 while the version is pending. A held, rejected or revoked version never reads as a pass.")
)

func webhookEvents() oa.Group {
	event := func(status lifecycle.Status, id, summary string) oa.Route {
		return oa.Describe(http.MethodPost, "version."+string(status), id, summary, oa.Takes[webhook.Event]())
	}
	return oa.Group{Name: "Webhook events", Description: "What an endpoint is sent, signed as Standard Webhooks specifies. Events can repeat and overtake each other.", Routes: []oa.Route{
		event(lifecycle.Approved, "versionApproved", "The version may be published"),
		event(lifecycle.Held, "versionHeld", "It needs a moderator"),
		event(lifecycle.Rejected, "versionRejected", "It may not be published"),
		event(lifecycle.Revoked, "versionRevoked", "It was approved, and must now be withdrawn"),
		oa.Describe(http.MethodPost, webhook.CommentType, "commentCreated", "Somebody wrote in a thread; only for an endpoint with `comments`", oa.Takes[webhook.Event]()),
		oa.Describe(http.MethodPost, "endpoint.test", "endpointTested", "An admin sent a test", oa.Takes[webhook.TestEvent]()),
	}}
}
