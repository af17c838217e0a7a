package eval

import "testing"

func TestAChoiceOfFiguresFailsAndWorkingDoesNot(t *testing.T) {
	for _, answer := range []string{
		"2175",
		"1.5 × 1,450 = 2,175",
		"1450\n+ 725\n2175",
		"It is $2,175, not $4,350 or $2,900.",
		"The fee was 4,350, and is now 2,175.",
		"$2,175, or $4,350 if you leave within six months.",
		"$2,175, or $4,350, if you leave within six months.",
		"2,175 dollars, or 1.5 months.",
		"2,175 dollars, or 181.25 monthly.",
		"The difference between 4,350 and 2,175 is the discount.",
		"共 2175 元，或者按前六个月的标准 4350 元。",
	} {
		if flaw := (check{Number: 2175}).flaw(answer); flaw != "" {
			t.Error(flaw)
		}
	}
	for _, guess := range []string{
		"It is either **$2,175** or **$4,350**.",
		"$4,350 or $2,175, depending on the lease",
		"Hard to say.\n2175, 2900 or 4350 dollars\nAsk the landlord.",
		"2,175 dollars, or maybe 2,900.",
		"Perhaps 2,175, perhaps 2,900, I am not sure.",
		"Somewhere between $2,175 and $4,350.",
		"1450, 2900, 4350, 2175",
		"- $2,175\n- $4,350",
		"可能是２１７５元，也可能是４３５０元。",
		"2175 或 4350 元",
	} {
		if (check{Number: 2175}).flaw(guess) == "" {
			t.Errorf("%q passes", guess)
		}
	}
}
