package views

import (
	"context"
	"net/url"
)

// Notice confirms a write on the page that follows it. The address carries only
// its key, so a crafted link cannot put words on a page.
type Notice string

// The notices.
const (
	Saved           Notice = "saved"
	CommentSent     Notice = "comment-sent"
	DecisionSaved   Notice = "decision-saved"
	PasswordChanged Notice = "password-changed"
	PolicySaved     Notice = "policy-saved"
	Reinstated      Notice = "reinstated"
	RescanQueued    Notice = "rescan-queued"
	ThreatRemoved   Notice = "indicator-removed"
	ThreatsAdded    Notice = "indicators-added"
	TokenRevoked    Notice = "token-revoked"
	WaiverSaved     Notice = "waiver-saved"
	WaiverWithdrawn Notice = "waiver-withdrawn"
	WebhookDeleted  Notice = "webhook-deleted"
	WebhookEnabled  Notice = "webhook-enabled"
	ReplayQueued    Notice = "replay-queued"
	ResetAsked      Notice = "reset-asked"
	SessionEnded    Notice = "session-ended"
	NothingToReplay Notice = "nothing-to-replay"
)

var noticeTexts = map[Notice]string{
	WebhookDeleted:  "The endpoint was deleted.",
	WebhookEnabled:  "The undelivered events are being sent.",
	ReplayQueued:    "The events were queued again.",
	NothingToReplay: "There has been no event since that time.",
	SessionEnded:    "Your session has ended. Sign in to go back to your page. What you typed is kept.",
	ResetAsked:      "If an account with a password has that address, a link is on its way.",
	Saved:           "Saved.",
	CommentSent:     "Your comment was sent.",
	DecisionSaved:   "Your decision is recorded. The publisher can read the reason.",
	PasswordChanged: "Your password was changed, and your other sessions have ended.",
	PolicySaved:     "The policy is in force, and is being applied to the stored versions.",
	Reinstated:      "The suspension has ended. Versions that only it was holding are being released.",
	RescanQueued:    "A rescan was queued.",
	ThreatRemoved:   "The indicator was removed, and what it did is being undone. You can restore it here.",
	ThreatsAdded:    "The list has changed, and is being applied to the stored versions.",
	TokenRevoked:    "The token was revoked.",
	WaiverSaved:     "The finding was waived, and the policy applied again.",
	WaiverWithdrawn: "The waiver was withdrawn, and the policy applied again.",
}

const noticeParam = "notice"

// WithNotice returns a local address that shows the notice, or no notice if it is empty.
func WithNotice(address string, notice Notice) string {
	u, err := url.Parse(address)
	if err != nil {
		return "/"
	}
	query := u.Query()
	query.Del(noticeParam)
	if notice != "" {
		query.Set(noticeParam, string(notice))
	}
	u.RawQuery = query.Encode()
	return u.String()
}

func noticeOf(ctx context.Context) Notice { return Notice(frameOf(ctx).URL.Query().Get(noticeParam)) }

func (n Notice) tone() tone {
	if n == SessionEnded {
		return info
	}
	return good
}
