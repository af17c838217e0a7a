package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/model/provider"
	"keel/internal/picture"
	"keel/internal/sandbox/proxy"
)

const (
	downloadPatience = 2 * time.Minute
	maxPixels        = 50_000_000
)

// drawing succeeds only with the bytes of a whole picture, in a format: "png" or "jpeg".
func (s Studio) drawing(d provider.Drawing, format string) job {
	d.Prompt = s.Engine.Vault.Redact(d.Prompt)
	return job{"image", func(ctx context.Context, c *provider.Client) (provider.Work, error) {
		if b := s.Engine.Budget(); !c.Traits().Priced && (b.Dollars > 0 || b.DailyDollars > 0) {
			return provider.Work{}, lang.Errorf("A limit in dollars is set, and the price of its pictures is not known. Give the price of a request, or 0, in Settings under Models, on its provider's page.")
		}
		work, err := c.Draw(ctx, d)
		if err == nil && len(work.Data) == 0 {
			work.Data, err = download(ctx, work.URL, c.Origin())
		}
		if err == nil {
			work.Data, err = convert(work.Data, format)
		}
		return work, err
	}}
}

// convert keeps a picture that is in the format as it is, with whatever says where it came from.
func convert(data []byte, format string) ([]byte, error) {
	var converted bytes.Buffer
	err := picture.Decode(data, maxPixels, func(source image.Image, was string) error {
		switch format {
		case was:
			converted.Write(data)
			return nil
		case "png":
			return png.Encode(&converted, source)
		}
		return jpeg.Encode(&converted, picture.Upright(source, data, 1), &jpeg.Options{Quality: 92})
	})
	if err != nil {
		return nil, lang.Errorf("What it sent is not a whole picture of at most %d megapixels.", maxPixels/1_000_000)
	}
	return converted.Bytes(), nil
}

// download fetches what a service pointed to, with none of its keys. The address, and that of each
// redirect, must be the service's own or else public: the service may not use Keel to reach into its network.
func download(ctx context.Context, address, own string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadPatience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	var response *http.Response
	if err == nil {
		response, err = (&http.Client{Transport: ownOrPublic(own)}).Do(request)
	}
	if refusal, refused := errors.AsType[*proxy.Refusal](err); refused {
		return nil, lang.Errorf("It put the picture at %s, a private address that is not its own, so that was not fetched.", net.JoinHostPort(refusal.Host, strconv.Itoa(refusal.Port)))
	} else if failure, ok := errors.AsType[*url.Error](err); ok { // Without the address, whose query may be a credential.
		return nil, lang.Errorf("Its picture could not be fetched (%v).", failure.Err)
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, lang.Errorf("Its picture could not be fetched (%v).", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, provider.MaxMedia))
}

// ownOrPublic is a service's origin.
type ownOrPublic string

func (own ownOrPublic) RoundTrip(request *http.Request) (*http.Response, error) {
	transport := &http.Transport{DisableKeepAlives: true, Proxy: http.ProxyFromEnvironment}
	if !strings.EqualFold(request.URL.Scheme+"://"+request.URL.Host, string(own)) {
		transport.Proxy, transport.DialContext = nil, dialPublic
	}
	return transport.RoundTrip(request)
}

func dialPublic(ctx context.Context, _, address string) (net.Conn, error) {
	host, digits, _ := net.SplitHostPort(address) // The transport has joined them.
	port, _ := strconv.Atoi(digits)
	public := proxy.Proxy{
		Reach:   func(string, int) error { return nil },
		Private: func(string, int) error { return errors.New("it is private") },
		Refused: func(proxy.Refusal) {},
	}
	return public.Dial(ctx, host, port)
}
