package fakewechat

import (
	"bytes"
	"crypto/aes"
	"crypto/md5"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"keel/internal/channel/channeltest"
)

type upload struct {
	FileKey string `json:"filekey"`
	Type    int    `json:"media_type"`
	To      string `json:"to_user_id"`
	RawSize int    `json:"rawsize"`
	MD5     string `json:"rawfilemd5"`
	Size    int    `json:"filesize"`
	Key     string `json:"aeskey"`
}

// A blob is on the CDN, or is expected there.
type blob struct {
	upload
	plain, sealed []byte
}

type attached struct {
	Name      string `json:"file_name"`
	Len       string `json:"len"`
	MidSize   int    `json:"mid_size"`
	VideoSize int    `json:"video_size"`
	Media     struct {
		Param string `json:"encrypt_query_param"`
		Key   string `json:"aes_key"`
	} `json:"media"`
}

// store returns the item for a person's file. Between them they use each way of giving a key and an address.
func (s *Server) store(file channeltest.File) object {
	param := fmt.Sprintf("in+/=%d", len(s.blobs))
	key := md5.Sum([]byte(param))
	hexKey := hex.EncodeToString(key[:])
	b := &blob{}
	if s.blobs[param] = b; !file.Broken {
		b.sealed = ecb(hexKey, pad(file.Data), true)
	}
	media := object{"encrypt_query_param": param, "encrypt_type": 1, "aes_key": base64.StdEncoding.EncodeToString([]byte(hexKey))}
	switch {
	case file.Image && len(s.blobs)%2 == 0:
		delete(media, "aes_key")
		return object{"type": 2, "image_item": object{"media": media, "aeskey": hexKey}}
	case file.Image:
		media["aes_key"] = base64.StdEncoding.EncodeToString(key[:])
		return object{"type": 2, "image_item": object{"media": media}}
	case file.Voice:
		media["encrypt_query_param"], media["full_url"] = "", s.cdn.URL+"/download?encrypted_query_param="+url.QueryEscape(param)
		return object{"type": 3, "voice_item": object{"media": media, "encode_type": 4, "text": s.quirks.Transcript}}
	}
	return object{"type": 4, "file_item": object{"media": media, "file_name": file.Name, "len": strconv.Itoa(len(file.Data))}}
}

func (s *Server) offerUpload(u upload) object {
	if key, _ := hex.DecodeString(u.Key); len(key) != 16 || len(u.FileKey) != 32 || u.Size != (u.RawSize/16+1)*16 {
		return s.refuse("an upload with a bad aeskey, filekey or filesize")
	}
	if s.chats[u.To] == nil {
		return object{"ret": -1}
	}
	param := "up+/=" + u.FileKey
	s.blobs[param] = &blob{upload: u}
	return object{"upload_param": param}
}

func (s *Server) serveCDN(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body)
	s.Lock()
	defer s.Unlock()
	if r.Header.Get("Authorization") != "" || r.Header.Get("X-WECHAT-UIN") != "" {
		s.Breach("the bot's headers were sent to the CDN")
	}
	b := s.blobs[r.URL.Query().Get("encrypted_query_param")]
	switch route := r.Method + " " + r.URL.Path; {
	case route == "GET /download" && b != nil && b.sealed != nil:
		_, _ = w.Write(b.sealed)
	case route == "GET /download":
		w.WriteHeader(http.StatusNotFound)
	case route != "POST /upload" || b == nil || b.FileKey != r.URL.Query().Get("filekey") || !b.accept(data):
		s.Breach("%s does not bring what was announced", route)
		w.Header().Set("X-Error-Message", "bad upload")
		w.WriteHeader(http.StatusBadRequest)
	case !s.quirks.Forgetful:
		s.blobs["down-"+b.FileKey] = &blob{upload: b.upload, plain: ecb(b.Key, data, false)[:b.RawSize]}
		w.Header().Set("X-Encrypted-Param", "down-"+b.FileKey)
	}
}

func (b *blob) accept(sealed []byte) bool {
	if len(sealed) != b.Size {
		return false
	}
	padded := ecb(b.Key, sealed, false)
	return bytes.Equal(padded, pad(padded[:b.RawSize])) && fmt.Sprintf("%x", md5.Sum(padded[:b.RawSize])) == b.MD5
}

func (s *Server) unwrap(it item) (*channeltest.File, error) {
	a := map[int]attached{2: it.Image, 4: it.File, 5: it.Video}[it.Type]
	b := s.blobs[a.Media.Param]
	switch {
	case b == nil || b.plain == nil:
		return nil, errors.New("media that refers to no finished upload")
	case a.Media.Key != base64.StdEncoding.EncodeToString([]byte(b.Key)):
		return nil, errors.New("an aes_key that is not the base64 of the key's hex")
	case it.Type == 2 && b.Type == 1 && a.MidSize == b.Size, it.Type == 5 && b.Type == 2 && a.VideoSize == b.Size,
		it.Type == 4 && b.Type == 3 && a.Len == strconv.Itoa(b.RawSize) && a.Name != "":
		return &channeltest.File{Name: a.Name, Data: b.plain, Image: it.Type == 2}, nil
	}
	return nil, errors.New("media whose type or size is not that of its upload")
}

func pad(data []byte) []byte {
	n := 16 - len(data)%16
	return append(bytes.Clone(data), bytes.Repeat([]byte{byte(n)}, n)...)
}

func ecb(hexKey string, in []byte, seal bool) []byte {
	key, _ := hex.DecodeString(hexKey)
	block, _ := aes.NewCipher(key)
	step, out := block.Decrypt, make([]byte, len(in))
	if seal {
		step = block.Encrypt
	}
	for i := 0; i < len(in); i += 16 {
		step(out[i:], in[i:])
	}
	return out
}
