package config

import (
	"strings"
	"testing"
)

func TestABudgetIsFinite(t *testing.T) {
	for _, limit := range []string{"inf", "nan"} {
		if _, err := decode[Config]("[budget]\ndollars = " + limit); err == nil || !strings.Contains(err.Error(), "budget.dollars takes an ordinary number") {
			t.Errorf("%s: got %v", limit, err)
		}
	}
}
