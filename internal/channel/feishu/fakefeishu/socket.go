package fakefeishu

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/coder/websocket"
	wire "google.golang.org/protobuf/encoding/protowire"

	"keel/internal/channel/channeltest/push"
)

const (
	service = 7
	// partSize is far below the platform's, so that most events come in parts.
	partSize = 300
)

func (s *Server) serveSocket() {
	s.Handle("POST /callback/ws/endpoint", func(w http.ResponseWriter, r *http.Request) {
		if !s.presents(r, "AppID", "AppSecret") {
			answer(w, http.StatusOK, object{"code": 514, "msg": "auth failed"})
			return
		}
		address := strings.Replace(s.URL, "http", "ws", 1) + "/ws/v2?service_id=" + strconv.Itoa(service) + "&ticket=" + strconv.Itoa(s.Secret)
		answer(w, http.StatusOK, object{"code": 0, "data": object{"URL": address, "ClientConfig": object{"PingInterval": 120}}})
	})
	s.Listen("/ws/v2", push.Wire{
		Type: websocket.MessageBinary, Wrap: wrap, Read: s.read,
		Admit: func(w http.ResponseWriter, r *http.Request) bool {
			current := r.FormValue("ticket") == strconv.Itoa(s.Secret)
			if !current {
				w.Header().Set("Handshake-Status", "514")
				w.Header().Set("Handshake-Msg", "auth failed")
				w.WriteHeader(http.StatusBadRequest)
			}
			return current
		},
	})
}

// wrap sends the parts backwards, since their order is not promised.
func wrap(number int, payload []byte) (frames [][]byte) {
	parts := slices.Collect(slices.Chunk(payload, partSize))
	for i, part := range slices.Backward(parts) {
		frames = append(frames, marshal(uint64(number), 1, part,
			"type", "event", "message_id", strconv.Itoa(number), "sum", strconv.Itoa(len(parts)), "seq", strconv.Itoa(i)))
	}
	return frames
}

func (s *Server) read(frame []byte) (acknowledged int, pong []byte) {
	numbers, values := unmarshal(frame)
	headers := map[string]string{}
	for _, header := range values[5] {
		_, pair := unmarshal([]byte(header))
		headers[strings.Join(pair[1], "")] = strings.Join(pair[2], "")
	}
	var result struct {
		Code int
		Data []byte
	}
	switch {
	case len(numbers) != 4 || numbers[3] != service:
		s.Refuse("a frame lacks required fields, or is for another service: %v", numbers)
	case numbers[4] == 0 && headers["type"] == "ping":
		return 0, marshal(0, 0, []byte(`{"PingInterval":120}`), "type", "pong")
	case json.Unmarshal([]byte(strings.Join(values[8], "")), &result) != nil || result.Code != http.StatusOK:
		s.Refuse("an acknowledgement has the payload %q", values[8])
	case headers["biz_rt"] == "" || headers["message_id"] != strconv.FormatUint(numbers[1], 10):
		s.Refuse("an acknowledgement has the headers %v", headers)
	default:
		return int(numbers[1]), nil
	}
	return 0, nil
}

func marshal(seq, method uint64, payload []byte, headers ...string) (frame []byte) {
	for i, value := range []uint64{seq, 0, service, method} {
		frame = append(frame, byte(i+1)<<3)
		frame = wire.AppendVarint(frame, value)
	}
	for pair := range slices.Chunk(headers, 2) {
		header := wire.AppendString(append(wire.AppendString([]byte{1<<3 | 2}, pair[0]), 2<<3|2), pair[1])
		frame = wire.AppendBytes(append(frame, 5<<3|2), header)
	}
	return wire.AppendBytes(append(frame, 8<<3|2), payload)
}

// unmarshal returns nothing for what is malformed.
func unmarshal(data []byte) (numbers map[wire.Number]uint64, values map[wire.Number][]string) {
	numbers, values = map[wire.Number]uint64{}, map[wire.Number][]string{}
	for len(data) > 0 {
		field, kind, n := wire.ConsumeTag(data)
		if n < 0 {
			return nil, nil
		}
		if data = data[n:]; kind == wire.VarintType {
			numbers[field], n = wire.ConsumeVarint(data)
		} else {
			var value string
			value, n = wire.ConsumeString(data)
			values[field] = append(values[field], value)
		}
		if n < 0 {
			return nil, nil
		}
		data = data[n:]
	}
	return numbers, values
}
