package feishu

import (
	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of a frame's fields. The first four are required, even when zero.
const (
	seqField protowire.Number = iota + 1
	logField
	serviceField
	methodField
	headerField
	payloadField protowire.Number = 8
)

// A frame is the long connection's one protobuf message.
type frame struct {
	// envelope is every field but the payload, as it came, since an acknowledgement must echo them.
	envelope []byte
	headers  map[string]string
	payload  []byte
}

func parseFrame(data []byte) (frame, error) {
	f := frame{headers: map[string]string{}}
	err := eachField(data, func(number protowire.Number, field, value []byte) error {
		if number == payloadField {
			f.payload = value
			return nil
		}
		f.envelope = append(f.envelope, field...)
		if number != headerField {
			return nil
		}
		pair := map[protowire.Number]string{}
		err := eachField(value, func(number protowire.Number, _, value []byte) error {
			pair[number] = string(value)
			return nil
		})
		f.headers[pair[1]] = pair[2]
		return err
	})
	return f, err
}

// eachField visits each whole field, with its value if that is bytes.
func eachField(data []byte, visit func(number protowire.Number, field, value []byte) error) error {
	for len(data) > 0 {
		number, kind, size := protowire.ConsumeField(data)
		if size < 0 {
			return protowire.ParseError(size)
		}
		var value []byte
		if kind == protowire.BytesType {
			_, _, tag := protowire.ConsumeTag(data)
			value, _ = protowire.ConsumeBytes(data[tag:])
		}
		if err := visit(number, data[:size], value); err != nil {
			return err
		}
		data = data[size:]
	}
	return nil
}

func pingFrame(service uint64) (data []byte) {
	for number, value := range []uint64{seqField: 0, logField: 0, serviceField: service, methodField: 0}[seqField:] {
		data = protowire.AppendVarint(protowire.AppendTag(data, seqField+protowire.Number(number), protowire.VarintType), value)
	}
	return appendHeader(data, "type", "ping")
}

// acknowledgement says that the frame was dealt with, in so many milliseconds.
func (f frame) acknowledgement(took string) []byte {
	return appendBytes(appendHeader(f.envelope, "biz_rt", took), payloadField, []byte(`{"code":200}`))
}

func appendHeader(data []byte, key, value string) []byte {
	return appendBytes(data, headerField, appendBytes(appendBytes(nil, 1, []byte(key)), 2, []byte(value)))
}

func appendBytes(data []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(data, number, protowire.BytesType), value)
}
