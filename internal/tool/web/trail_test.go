package web

import "testing"

func TestOnlyAFrontPageHasNoRoomForData(t *testing.T) {
	for address, want := range map[string]bool{
		"example.org": false, "https://www.example.co.uk/": false, "例子.中国": false,
		"hunter2.example.org": true, "example.org/x": true, "example.org?x": true, "https://x@example.org": true, "example.org:8123": true,
		"hunter2.github.io": true, "203.0.113.9": true, "example.org#x": true,
	} {
		if page, err := (Address{URL: address}).Parse(); err != nil || couldCarry(page, false) != want {
			t.Errorf("%s could carry data: %v, %v", address, !want, err)
		}
	}
}

func TestAnAddressIsNotFoundAtTheEndOfAnotherName(t *testing.T) {
	s := search{spellings: []string{"ample.org"}}
	if s.isIn("see example.org and x-ample.org") || !s.isIn("see example.org and www.ample.org/a") || !s.isIn("打开ample.org") {
		t.Error("a name must be found just where it starts")
	}
}
