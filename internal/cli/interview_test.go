package cli

import "testing"

func TestNumberedFitsColumnsByTheirWidth(t *testing.T) {
	if got, want := numbered([]string{"通义千问", "智谱清言"}, 26), " 1 通义千问   2 智谱清言"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
