package journal

import (
	"bytes"
	"encoding/json"
	"time"

	"keel/internal/lang"
	"keel/internal/store"
)

// version is stored with each event. It changes only when the meaning of a
// field does; adding a field or a type needs no new one.
const version = 1

type decoder func(data []byte) (Body, error)

var decoders = map[string]decoder{
	Created{}.eventType():   decode[Created],
	Changed{}.eventType():   decode[Changed],
	Input{}.eventType():     decode[Input],
	Started{}.eventType():   decode[Started],
	Request{}.eventType():   decode[Request],
	Reply{}.eventType():     decode[Reply],
	Failure{}.eventType():   decode[Failure],
	Intent{}.eventType():    decode[Intent],
	Inner{}.eventType():     decode[Inner],
	Wait{}.eventType():      decode[Wait],
	Answer{}.eventType():    decode[Answer],
	Delegated{}.eventType(): decode[Delegated],
	Heard{}.eventType():     decode[Heard],
	Receipt{}.eventType():   decode[Receipt],
	Note{}.eventType():      decode[Note],
	Aside{}.eventType():     decode[Aside],
	AsideDone{}.eventType(): decode[AsideDone],
	Compacted{}.eventType(): decode[Compacted],
	Snapshot{}.eventType():  decode[Snapshot],
	Halted{}.eventType():    decode[Halted],
	Ended{}.eventType():     decode[Ended],
	Undone{}.eventType():    decode[Undone],
	Retained{}.eventType():  decode[Retained],
	Recut{}.eventType():     decode[Recut],
	Erased{}.eventType():    decode[Erased],
	Blank{}.eventType():     decode[Blank],

	Interpreted{}.eventType(): decode[Interpreted],
}

func decode[B Body](data []byte) (Body, error) {
	var body B
	err := json.Unmarshal(data, &body)
	return body, err
}

// Marshal encodes a value as events are, so that what a provider must get back
// verbatim stays so.
func Marshal(value any) ([]byte, error) {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(data.Bytes(), []byte("\n")), err
}

const selectEvents = `SELECT seq, run, at, type, version, body FROM events `

func scanEvent(row store.Row) (Event, error) { return scanEventWith(row) }

// scanEventWith reads a row that has more columns after those of an event.
func scanEventWith(row store.Row, more ...any) (Event, error) {
	var (
		event     Event
		at        int64
		name      string
		itsNumber int
		data      []byte
	)
	err := row.Scan(append([]any{&event.Seq, &event.Run, &at, &name, &itsNumber, &data}, more...)...)
	if err != nil {
		return event, err
	}
	decode, known := decoders[name]
	if !known || itsNumber != version {
		return event, lang.Errorf("a newer Keel wrote it, so upgrade Keel")
	}
	event.At = time.UnixMicro(at)
	if event.Body, err = decode(data); err != nil {
		return event, lang.Errorf("event %d is damaged: %w", event.Seq, err)
	}
	return event, nil
}
