package wechat

import (
	"bytes"
	"cmp"
	"context"
	"crypto/aes"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"keel/internal/channel"
	"keel/internal/channel/link"
	"keel/internal/lang"
)

// content is what any type of item holds.
type content struct {
	Text   string `json:"text"`
	Name   string `json:"file_name"`
	HexKey string `json:"aeskey"`
	Media  struct {
		Param string `json:"encrypt_query_param"`
		Key   string `json:"aes_key"`
		URL   string `json:"full_url"`
	} `json:"media"`
}

// ref says where media is, and has its key in hex.
func (c content) ref() string {
	key, _ := base64.StdEncoding.DecodeString(c.Media.Key) // A bad key fails the download, not the message.
	if len(key) == aes.BlockSize {                         // Or else it is in hex already.
		key = hex.AppendEncode(nil, key)
	}
	return url.Values{"url": {c.Media.URL}, "param": {c.Media.Param}, "key": {cmp.Or(c.HexKey, string(key))}}.Encode()
}

// Download decrypts what it gets, unless that came without a key.
func (a *adapter) Download(ctx context.Context, media channel.Media) (io.ReadCloser, error) {
	ref, err := url.ParseQuery(media.Ref)
	if err != nil {
		return nil, err
	}
	address := cmp.Or(ref.Get("url"), a.cdn+"/download?encrypted_query_param="+url.QueryEscape(ref.Get("param")))
	body, err := link.Request{Method: http.MethodGet, URL: address}.Download(ctx)
	if err != nil || ref.Get("key") == "" {
		return body, err
	}
	defer body.Close()
	data, err := io.ReadAll(io.LimitReader(body, maxFile+aes.BlockSize))
	if err != nil {
		return nil, err
	}
	data, ok := decrypt(data, ref.Get("key"))
	if !ok {
		return nil, lang.Errorf("The file is damaged, or too large, and cannot be decrypted.")
	}
	return io.NopCloser(bytes.NewReader(data)), nil
}

// upload puts a file on the CDN, and returns the item that refers to it. Speech
// goes as a file, since WeChat accepts a bot's voice and never shows it.
func (a *adapter) upload(ctx context.Context, to string, file *channel.File) (object, error) {
	var random [2 * aes.BlockSize]byte
	_, _ = rand.Read(random[:]) // It never fails.
	key, name := hex.EncodeToString(random[:aes.BlockSize]), hex.EncodeToString(random[aes.BlockSize:])
	sealed := encrypt(file.Data, random[:aes.BlockSize])

	// Uploads number their types in another order than items do.
	uploadType, itemType, field, fields := 3, fileItem, "file_item", object{"file_name": file.Name, "len": strconv.Itoa(len(file.Data))}
	if strings.HasPrefix(file.Type, "image/") && file.Type != "image/svg+xml" {
		uploadType, itemType, field, fields = 1, imageItem, "image_item", object{"mid_size": len(sealed)}
	} else if file.Type == "video/mp4" {
		uploadType, itemType, field, fields = 2, videoItem, "video_item", object{"video_size": len(sealed)}
	}
	var place struct {
		URL   string `json:"upload_full_url"`
		Param string `json:"upload_param"`
	}
	if err := a.call(ctx, "getuploadurl", object{
		"filekey": name, "media_type": uploadType, "to_user_id": to, "aeskey": key, "no_need_thumb": true,
		"rawsize": len(file.Data), "rawfilemd5": fmt.Sprintf("%x", md5.Sum(file.Data)), "filesize": len(sealed),
	}, &place); err != nil {
		return nil, err
	}
	if place.URL == "" && place.Param == "" {
		return nil, channel.Refused.Mark(lang.Errorf("WeChat did not take the file."))
	}
	address := cmp.Or(place.URL, a.cdn+"/upload?"+url.Values{"encrypted_query_param": {place.Param}, "filekey": {name}}.Encode())
	reply, err := link.Request{Method: http.MethodPost, URL: address, Body: sealed}.Do(ctx)
	param := reply.Header.Get("X-Encrypted-Param")
	switch {
	case err != nil:
		return nil, err
	case reply.Status != http.StatusOK:
		return nil, httpFailure(reply)
	case param == "":
		return nil, lang.Errorf("WeChat did not take the file.")
	}
	// With the key's own bytes here, in place of its hex, a picture shows grey.
	fields["media"] = object{"encrypt_query_param": param, "encrypt_type": 1, "aes_key": base64.StdEncoding.EncodeToString([]byte(key))}
	return object{"type": itemType, field: fields}, nil
}

// encrypt is AES-128 in ECB mode with PKCS #7 padding, which is what WeChat uses.
func encrypt(data, key []byte) []byte {
	cipher, _ := aes.NewCipher(key) // Its length is right.
	padding := aes.BlockSize - len(data)%aes.BlockSize
	sealed := slices.Concat(data, bytes.Repeat([]byte{byte(padding)}, padding))
	for block := range slices.Chunk(sealed, aes.BlockSize) {
		cipher.Encrypt(block, block)
	}
	return sealed
}

// decrypt works in place.
func decrypt(data []byte, hexKey string) (_ []byte, ok bool) {
	key, _ := hex.DecodeString(hexKey) // A bad one has a bad length.
	cipher, err := aes.NewCipher(key)
	if err != nil || len(data) == 0 || len(data)%aes.BlockSize != 0 {
		return nil, false
	}
	for block := range slices.Chunk(data, aes.BlockSize) {
		cipher.Decrypt(block, block)
	}
	padding := data[len(data)-1]
	data, ok = bytes.CutSuffix(data, bytes.Repeat([]byte{padding}, int(padding)))
	return data, ok && padding >= 1 && padding <= aes.BlockSize
}
