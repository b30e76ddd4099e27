package views

import "github.com/a-h/templ"

// SignIn is the state of the sign-in form.
type SignIn struct {
	Email, Next, Error string
	OIDC               bool
}

// These pages are not written yet. Their routes answer in full under /api/v1.
var (
	AccountPage       = unwritten
	AuditPage         = unwritten
	CheckPage         = unwritten
	ComparePage       = unwritten
	CopiesPage        = unwritten
	ErrorPage         = unwritten
	JobsPage          = unwritten
	JoinPage          = unwritten
	NewInvitationPage = unwritten
	NewTokenPage      = unwritten
	OverviewPage      = unwritten
	PastScanPage      = unwritten
	PolicyPage        = unwritten
	PolicyPreviewPage = unwritten
	PublisherPage     = unwritten
	QueuePage         = unwritten
	RejectionsPage    = unwritten
	ReportPage        = unwritten
	RescansPage       = unwritten
	ReviewPage        = unwritten
	RulePage          = unwritten
	RulesPage         = unwritten
	SignInPage        = unwritten
	SkillPage         = unwritten
	SkillsPage        = unwritten
	SourcePage        = unwritten
	UploadPage        = unwritten
	UsersPage         = unwritten
	Badge             = unwritten
)

func unwritten(...any) templ.Component { return templ.NopComponent }
