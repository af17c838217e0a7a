//go:build unix

package document

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestAChildThatIsNeverReadyIsNotBlamedOnTheDocument(t *testing.T) {
	_, err := converse(t.Context(), exec.Command("cat"), strings.NewReader(""), time.Millisecond)
	if err == nil || Oversized.Of(err) || !strings.Contains(err.Error(), "not ready in 1ms") {
		t.Errorf("got %v", err)
	}
}
