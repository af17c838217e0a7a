package model

import "bytes"

// A Sound is a format of recording. Its zero value is none that Keel knows.
type Sound struct{ Extension, MediaType string }

// Silk is the format of WeChat's and QQ's voice messages, which no service reads.
const Silk = "audio/silk"

// SoundOf tells a recording's format from its bytes. Chats give a name that services refuse, such as .oga, or none.
func SoundOf(data []byte) Sound {
	has := func(at int, mark string) bool { return len(data) > at && bytes.HasPrefix(data[at:], []byte(mark)) }
	switch {
	case has(0, "OggS"):
		return Sound{".ogg", "audio/ogg"}
	case has(0, "RIFF") && has(8, "WAVE"):
		return Sound{".wav", "audio/wav"}
	case has(0, "ID3"), has(0, "\xff") && len(data) > 1 && data[1]&0xe6 == 0xe2: // A frame of layer III.
		return Sound{".mp3", "audio/mpeg"}
	case has(0, "\xff\xf1"), has(0, "\xff\xf9"):
		return Sound{".aac", "audio/aac"}
	case has(0, "fLaC"):
		return Sound{".flac", "audio/flac"}
	case has(0, "\x1a\x45\xdf\xa3"):
		return Sound{".webm", "audio/webm"}
	case has(4, "ftyp"):
		return Sound{".m4a", "audio/mp4"}
	case has(0, "#!AMR"):
		return Sound{".amr", "audio/amr"}
	case has(0, "#!SILK"), has(1, "#!SILK"):
		return Sound{".silk", Silk}
	}
	return Sound{}
}
