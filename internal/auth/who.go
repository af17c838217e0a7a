package auth

import "context"

// SignInOf returns the id of the sign-in that let a request in, if one did.
func SignInOf(ctx context.Context) (id string, ok bool) {
	b, ok := ctx.Value(browserKey{}).(browser)
	if !ok {
		return "", false
	}
	return b.pass.id, true
}
