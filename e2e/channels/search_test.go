//go:build linux

package channels

import "testing"

// guarantee: strangers-get-nothing
func TestOnlyTheOwnerSearches(t *testing.T) {
	everywhere(t, obedient, func(w *world) {
		guest := w.Person(2)
		w.settings["allow"], w.settings["guest_tools"] = []string{guest}, []string{"search", "search_chats"}
		w.start()
		w.ask(private)
		w.tell("/search spare key")
		w.await(w.owner, "turn 1")
		w.Say(said{From: guest, Text: "/search spare key"})
		w.await(guest, "only in the owner")
		w.Say(said{From: guest, Text: calling("search_chats", object{"query": "spare key"})})
		w.await(guest, "no tool named")
	})
}
