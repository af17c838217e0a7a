package login

import (
	"context"

	"keel/internal/endpoint"
)

// PhoneDigits are those that the phone shows during a login.
type PhoneDigits struct {
	Digits string `json:"digits" pattern:"^[0-9]{1,16}$" patternDescription:"digits"`
}

// Routes adds logins to the API.
func (d *Desk) Routes(api *endpoint.API) {
	endpoint.JSON(api, "POST /api/channels/{id}/login", "Begin a login by QR code", func(ctx context.Context, in *endpoint.ByID) (ChannelLogin, error) {
		return d.Begin(ctx, in.ID)
	})
	endpoint.JSON(api, "GET /api/channels/{id}/login", "See how far a login has come", func(_ context.Context, in *endpoint.ByID) (ChannelLogin, error) {
		a, err := d.find(in.ID)
		if err != nil {
			return ChannelLogin{}, err
		}
		return a.now(), nil
	})
	type digitsInput struct {
		ID   string `path:"id"`
		Body PhoneDigits
	}
	endpoint.Action(api, "POST /api/channels/{id}/login/digits", "Give a login the digits that the phone shows", func(_ context.Context, in *digitsInput) error {
		a, err := d.find(in.ID)
		if err != nil {
			return err
		}
		return a.answer(in.Body.Digits)
	})
	endpoint.Action(api, "DELETE /api/channels/{id}/login", "Cancel a login", func(_ context.Context, in *endpoint.ByID) error {
		_, err := d.find(in.ID)
		if err == nil {
			d.replace(in.ID, nil)
		}
		return err
	})
}
