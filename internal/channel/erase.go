package channel

import (
	"fmt"
	"strings"
	"time"

	"keel/internal/lang"
	"keel/internal/store"
)

// everyRun stands for all of a session's.
const everyRun = -1

// keepForQuotes gives a handled message of the inbox its text, unless its turn has been deleted meanwhile.
func keepForQuotes(tx *store.Tx, row int64, session string, run int, quote Quote) {
	tx.Exec(`UPDATE inbox SET body = $2, session_id = $3, run = $4 WHERE seq = $1 AND EXISTS (SELECT 1 FROM sessions WHERE id = $3)
		AND ($4 = 0 OR EXISTS (SELECT 1 FROM runs WHERE session_id = $3 AND number = $4))`, row, store.JSON(quote), session, run)
}

// erase takes out every copy of a turn, or of [everyRun]. A message's row stays, so that a repeat of it is still known.
func erase(tx *store.Tx, session string, run int) {
	const its = ` session_id = $1 AND session_id <> '' AND ($2 < 0 OR run IN (0, $2))`
	tx.Exec(`UPDATE inbox SET body = '{}', session_id = '' WHERE`+its, session, run)
	tx.Exec(dropPosts+`state <> 'sent' AND`+its, session, run)
	// What settles a card has only the verdict, and needs the card's row to take its buttons away.
	tx.Exec(`DELETE FROM deliveries WHERE state NOT IN ('sent', 'dropped') AND settles = '' AND`+its, session, run)
	tx.Exec(`UPDATE deliveries SET body = $3 WHERE state = 'sent' AND`+its, session, run, store.JSON(letter{Text: lang.T("This has been deleted.")}))
	// A command's reply that is stuck would outlast what it repeats.
	tx.Exec(`DELETE FROM deliveries WHERE echoes AND (state <> 'pending' OR chat IN (SELECT key FROM chats WHERE held))
		AND EXISTS (SELECT 1 FROM sessions WHERE id = $1 AND purpose = 'conversation')`, session)
}

// Unsay takes back each reply that is still owed and repeats a text which is being erased. A command and its
// reply are not kept for quotes, and a review card holds only ids, so no other copy is here.
func (h *Hub) Unsay(tx *store.Tx, text string) {
	words := strings.Fields(fmt.Sprintf("%.24s", text)) // A list shows only the start, on one line.
	for i, word := range words {
		quoted := store.JSON(word)
		words[i] = quoted[1 : len(quoted)-1]
	}
	tx.Exec(`UPDATE deliveries SET body = $2, echoes = FALSE, progress = '{}', at = $3 WHERE echoes AND body LIKE $1 ESCAPE '\'`, store.Containing(words...),
		store.JSON(letter{Text: lang.T("A reply was withdrawn, since it showed something that has been deleted."), Plain: true, Slight: true}), time.Now().UnixMicro())
}
