package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"rsc.io/qr"

	"keel/internal/channel/login"
	"keel/internal/cli/view"
	"keel/internal/client"
	"keel/internal/fault"
	"keel/internal/lang"
)

const loginGlance = 200 * time.Millisecond

// loginChannel follows a login to its end, and cancels one that it leaves.
func loginChannel(person *interview, c *client.Client, name string) error {
	ctx := person.ctx
	var shown login.ChannelLogin
	now, err := c.BeginLogin(ctx, name)
	for ; err == nil; now, err = c.Login(ctx, name) {
		if now.Link != shown.Link && now.Link != "" {
			if shown.Link != "" {
				person.say(lang.T("That code has expired."))
			}
			person.say(drawQR(now.Link, isTerminal(os.Stderr)) + lang.T("Scan this code with your phone. It holds %s", view.Clean(now.Link)))
		}
		switch now.State {
		case login.Done:
			fmt.Println(lang.T("%s is logged in. It answers while `keel serve` runs.", name))
			return nil
		case login.Failed:
			return errors.New(now.Error)
		case login.Digits, login.WrongDigits:
			err = giveDigits(person, c, name, now.State == login.WrongDigits)
		case login.Scanned:
			if shown.State == login.Waiting {
				person.say(lang.T("Scanned. Confirm on the phone."))
			}
		case login.Waiting:
		}
		if shown = now; err != nil {
			break
		}
		time.Sleep(loginGlance)
	}
	if shown.State != "" {
		last, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.CancelLogin(last, name) // It expires by itself.
	}
	return err
}

func giveDigits(person *interview, c *client.Client, name string, again bool) error {
	if again {
		person.say(lang.T("Those digits were wrong."))
	}
	digits := person.ask(lang.T("The digits on the phone"), "")
	if person.err != nil {
		return lang.Errorf("The login was cancelled.")
	}
	err := c.GiveDigits(person.ctx, name, digits)
	if kind := fault.KindOf(err); kind == fault.Invalid || kind == fault.Conflict { // If the login still wants some, it says so.
		return nil
	}
	return err
}

// drawQR draws two rows of a code in each line. The light parts are the ink, as
// suits a dark background, and in colour it makes sure of having one.
func drawQR(text string, colour bool) string {
	const margin = 3
	code, err := qr.Encode(text, qr.L)
	if err != nil {
		return ""
	}
	blocks := map[[2]bool]string{{false, false}: "█", {false, true}: "▀", {true, false}: "▄", {true, true}: " "}
	var drawn strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		line := ""
		for x := -margin; x < code.Size+margin; x++ {
			line += blocks[[2]bool{code.Black(x, y), code.Black(x, y+1)}]
		}
		if colour {
			line = "\x1b[97;40m" + line + "\x1b[0m"
		}
		drawn.WriteString(line + "\n")
	}
	return drawn.String()
}
