package endpoint

import (
	"context"
	"fmt"
	"net/http"
	"testing"
)

func TestARequestThatIsCutOffMayBeSentAgain(t *testing.T) {
	if problem := ProblemOf(fmt.Errorf("loading: %w", context.Canceled)); problem.Status != http.StatusServiceUnavailable {
		t.Errorf("it got %+v", problem)
	}
}
