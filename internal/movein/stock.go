package movein

import (
	"slices"
	"strings"

	"keel/internal/blob"
)

// digest is the same for texts that differ only in their spacing.
func digest(text string) string {
	return blob.Hash([]byte(strings.Join(strings.Fields(text), " ")))[:16]
}

// isStock reports whether a text is one that a program writes for every new user.
func isStock(text string) bool { return slices.Contains(stock[:], digest(text)) }

// stock has the digests of such texts. Those of instruction files are without their front matter.
var stock = [...]string{
	// PicoClaw cf67dd38: AGENT.md, SOUL.md, USER.md and MEMORY.md
	"d51ae2e0c429c7b8", "cd38f120931d0d41", "814fe5cfb8e935e5", "3c1e4201e1afe7f8",
	// The passages of that MEMORY.md, which stay when others are added
	"60a823970a669a27", "0d64fc06dfc13808", "dd4212276aae590e", "2e889db48c0d1ae6", "9444c97efcf544f8",
	"ca56fba3692ebf25", "2a28c6d2327300a3",
	// Its skills
	"37ab1bde8a19e94e", "dcb8ecaef002cfe9", "92a843cbf5cb81da", "3e3c3fa1f158c569", "4b44e740f83337c1",
	"f7bf44cce03a46fd", "1b0fcd1b59adbc07", "4af294f892a9bf39",
	// OpenClaw 2026.9.6: AGENTS.md, SOUL.md, IDENTITY.md and USER.md
	"3745b875c74841d5", "eee7b692382e10bb", "d23e8845823982a0", "41e823430200869e",
	// Molibot 2.9.12: the same, and TOOLS.md
	"fcb11f123fd17247", "eee920044fcac073", "e35056f499569632", "b4ab7ef49dcad811", "185f6f35f3555f7c",
}
