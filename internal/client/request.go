package client

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"keel/internal/store"
)

// A request is one call of the API.
type request struct {
	method, path string
	body         any
	// once says that doing it twice would differ from doing it once.
	once bool
}

func get(path string) request { return request{method: http.MethodGet, path: path} }

func post(path string, body any) request {
	return request{method: http.MethodPost, path: path, body: body}
}

func put(path string, body any) request {
	return request{method: http.MethodPut, path: path, body: body}
}

func patch(path string, body any) request {
	return request{method: http.MethodPatch, path: path, body: body}
}

func remove(path string) request { return request{method: http.MethodDelete, path: path} }

func (r request) onlyOnce() request {
	r.once = true
	return r
}

func page(cursor string, limit int) url.Values {
	return url.Values{"cursor": {cursor}, "limit": {strconv.Itoa(limit)}}
}

func call[Out any](ctx context.Context, c *Client, r request) (out Out, err error) {
	response, err := c.do(ctx, r)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	if data, err := io.ReadAll(response.Body); err != nil || len(data) > 0 {
		return out, errors.Join(err, json.Unmarshal(data, &out))
	}
	return out, nil
}

func list[Item any](ctx context.Context, c *Client, path string, query url.Values) (store.Page[Item], error) {
	return call[store.Page[Item]](ctx, c, get(path+"?"+query.Encode()))
}

// act is [call] for a request whose answer is of no use.
func (c *Client) act(ctx context.Context, r request) error {
	_, err := call[any](ctx, c, r)
	return err
}

// download writes an answer as it comes.
func (c *Client) download(ctx context.Context, path string, to io.Writer) error {
	response, err := c.do(ctx, get(path))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(to, response.Body)
	return err
}
