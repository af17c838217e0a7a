package qq

import (
	"cmp"
	"errors"
	"net/http"

	"keel/internal/channel"
	"keel/internal/lang"
)

// A refusal is QQ's answer to what it did not simply do.
type refusal struct {
	status  int
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	if r.is(noReply) {
		return lang.T("QQ takes no more from the bot until somebody writes to it (code %d).", r.Code)
	}
	return lang.T("QQ refused that with code %d: %.200s", cmp.Or(r.Code, r.status), cmp.Or(r.Message, http.StatusText(r.status)))
}

// A reason is what several codes mean.
type reason int

const (
	other reason = iota
	badToken
	tooFast
	busy
	noReply
	noMarkup
	noLinks
	tooLong
	repeated
	inReview
)

func reasonOf(code int) reason {
	switch code {
	case http.StatusUnauthorized, 11241, 11243, 11244:
		return badToken
	case http.StatusTooManyRequests, 22009, 100001, 40034100:
		return tooFast
	case 304082, 304083, 40093001:
		return busy
	case 304027, 40034005, 40034024, 40034102, 40034105, 40034128:
		return noReply
	case 304037, 40034012, 40034127:
		return noMarkup
	case 304003, 40034028, 40054010:
		return noLinks
	case 40054007, 40054018:
		return tooLong
	case 40054005:
		return repeated
	case 304023, 304024:
		return inReview
	}
	return other
}

func (r *refusal) is(why reason) bool { return cmp.Or(reasonOf(r.Code), reasonOf(r.status)) == why }

func is(err error, why reason) bool {
	r, refused := errors.AsType[*refusal](err)
	return refused && r.is(why)
}

func (r *refusal) cause() channel.Cause {
	switch {
	case r.is(badToken), r.is(tooFast), r.is(busy):
		return channel.Passing
	case r.is(noReply):
		return channel.Held
	case r.is(other) && r.status >= http.StatusInternalServerError:
		return channel.Unknown
	}
	return channel.Refused
}
