package provider

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/model"
	"keel/internal/snip"
)

const (
	// maxQuote is how many characters of a provider's own words a message quotes.
	maxQuote = 240
	// shortestSecret keeps a placeholder key such as "x" from garbling a quote.
	shortestSecret = 4
)

func failure(class model.Class, message string) *model.Error {
	return &model.Error{Class: class, Message: message}
}

// setting says where the user changes one of the provider's settings.
func (c *Client) setting(key string) string {
	switch {
	case c.provider != FromEnv:
		return "providers." + c.provider + "." + key
	case key == "base_url" || key == "api_key":
		return "KEEL_" + strings.ToUpper(key)
	}
	return lang.T("%s (which needs a provider in config.toml)", key)
}

// address is the base URL without the parts that may hold a secret.
func (c *Client) address() string { return c.base.Scheme + "://" + c.base.Host + c.base.Path }

// quote returns a provider's explanation as a short phrase, without any JSON
// or credential that it repeats.
func (c *Client) quote(r refusal) string {
	text, _, _ := strings.Cut(r.message, `{"`)
	for _, secret := range c.secrets {
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	phrase := []rune(strings.TrimRight(snip.OneLine(text), ".。:[ "))
	if len(phrase) > maxQuote {
		phrase = append(phrase[:maxQuote], '…')
	}
	return cmp.Or(string(phrase), fmt.Sprintf("HTTP %d", r.status))
}

func (c *Client) badKey() *model.Error {
	cause := lang.T("The provider %s refused the API key, which must be one for %s.", c.provider, c.base.Host)
	if c.key == "" {
		cause = lang.T("The provider %s needs an API key.", c.provider)
	}
	place := c.setting("api_key")
	if c.keyEnv != "" {
		place = lang.T("%s or %s", c.keyEnv, place)
	}
	message := lang.T("%s Set it in Settings under Models, with `keel setup`, or as %s.", cause, place)
	if c.provider == FromEnv {
		message = lang.T("%s Set it as %s.", cause, place)
	}
	return &model.Error{Class: model.ClassAuth, Message: message, Cause: cause}
}

func (c *Client) forbidden(r refusal) *model.Error {
	return failure(model.ClassAuth, lang.T("The provider %s denied access (%s); check %s and what that key may use.", c.provider, c.quote(r), c.setting("api_key")))
}

func (c *Client) unknownModel() *model.Error {
	id := c.Target.Model
	switch {
	case id == "":
		return c.notAnAPI()
	case c.preset.Name == "ollama":
		return failure(model.ClassInvalid, lang.T("The provider %s has no model %q; run `ollama pull %s` or change the model setting.", c.provider, id, id))
	default:
		return failure(model.ClassInvalid, lang.T("The provider %s has no model %q; change the model setting to one that it offers.", c.provider, id))
	}
}

func (c *Client) unreachable(request *http.Request, cause error) *model.Error {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](cause); untrusted {
		return failure(model.ClassUnreachable, lang.T("The provider %s at %s has a certificate that is not trusted; check %s, or name its authority in SSL_CERT_FILE.", c.provider, c.address(), c.setting("base_url")))
	}
	if proxy, _ := http.ProxyFromEnvironment(request); proxy != nil { // An invalid proxy is not used.
		variable := strings.ToUpper(c.base.Scheme) + "_PROXY"
		return failure(model.ClassUnreachable, lang.T("Cannot reach the provider %s at %s through the proxy %s; check %s and %s.", c.provider, c.address(), proxy.Host, variable, c.setting("base_url")))
	}
	return failure(model.ClassUnreachable, lang.T("Cannot reach the provider %s at %s; check that it is running, that the network is up and that %s is right.", c.provider, c.address(), c.setting("base_url")))
}

func (c *Client) notAnAPI() *model.Error {
	return failure(model.ClassInvalid, lang.T("The provider %s has no %s API at %s; check %s, which often ends in /v1.", c.provider, c.Target.API, c.address(), c.setting("base_url")))
}

func (c *Client) outOfQuota(r refusal) *model.Error {
	return failure(model.ClassQuota, lang.T("The account at %s has run out of credit or quota (%s); top it up or use another model.", c.provider, c.quote(r)))
}

func (c *Client) rateLimited() *model.Error {
	return failure(model.ClassRateLimit, lang.T("The provider %s is overloaded or limiting requests; try again shortly.", c.provider))
}

func (c *Client) overflowed() *model.Error {
	return failure(model.ClassOverflow, lang.T("The conversation is too long for %s; start a new session or use a model with a larger window.", c.Name()))
}

func (c *Client) badReasoning() *model.Error {
	return failure(model.ClassReasoning, lang.T("The provider %s refused the earlier reasoning in this session; start a new session or check %s.", c.provider, c.setting("rules.reasoning")))
}

func (c *Client) badImage(r refusal) *model.Error {
	return failure(model.ClassImages, lang.T("The model %s refused an image (%s); set %s to false, or lower %s if there were too many.", c.Name(), c.quote(r), c.setting("vision"), c.setting("rules.max_images")))
}

func (c *Client) invalid(r refusal) *model.Error {
	return failure(model.ClassRejected, lang.T("The provider %s refused the request (%s); check its settings or use another model.", c.provider, c.quote(r)))
}

func (c *Client) failed(r refusal) *model.Error {
	return failure(model.ClassTransient, lang.T("The provider %s failed (%s); try again.", c.provider, c.quote(r)))
}

func (c *Client) cutOff() *model.Error {
	return failure(model.ClassTransient, lang.T("The reply from %s was cut off; try again.", c.provider))
}

func (c *Client) stalled() *model.Error { return c.stalledFor(c.idleTimeout) }

func (c *Client) stalledFor(wait time.Duration) *model.Error {
	return failure(model.ClassTransient, lang.T("The provider %s made no progress for %d seconds; try again, or raise %s.", c.provider, int(wait.Seconds()), c.setting("idle_timeout")))
}

func (c *Client) tooLong() *model.Error {
	return failure(model.ClassInvalid, lang.T("The reply from %s passed the limit of %d MiB; set %s to end replies sooner.", c.provider, maxReply>>20, c.setting("max_output")))
}
