package terms

import (
	"hash/crc32"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// A word is a folded word with what is known of it.
type word struct {
	spelled, stem string
	filler        bool
}

// recent holds the words met lately, each in the slot of its hash. People
// repeat themselves, so most words cost no stemming and no allocation.
var recent [1 << 13]atomic.Pointer[word]

func lookUp(spelled []byte) *word {
	slot := &recent[crc32.ChecksumIEEE(spelled)%uint32(len(recent))]
	w := slot.Load()
	if w == nil || w.spelled != string(spelled) {
		w = &word{spelled: string(spelled)}
		w.stem, w.filler = stem(w.spelled), strings.Contains(englishFillers, " "+w.spelled+" ")
		slot.Store(w)
	}
	return w
}

func stem(spelled string) string {
	if base, ok := bases()[spelled]; ok {
		spelled = base
	}
	env := snowballstem.NewEnv(spelled)
	english.Stem(env)
	return env.Current()
}

// bases maps each irregular form to its base, which no stemmer can derive.
var bases = sync.OnceValue(func() map[string]string {
	bases := map[string]string{}
	for family := range strings.FieldsSeq(irregular) {
		forms := strings.Split(family, "/")
		for _, form := range forms[1:] {
			bases[form] = forms[0]
		}
	}
	return bases
})

// irregular leaves out forms that are more often another word, such as
// "bit", "ground", "lay", "rose" and "wound".
const irregular = `
	become/became begin/began/begun bend/bent bite/bitten blow/blew/blown break/broke/broken
	bring/brought build/built burn/burnt buy/bought catch/caught choose/chose/chosen come/came
	deal/dealt dig/dug draw/drew/drawn dream/dreamt drink/drank/drunk drive/drove/driven
	eat/ate/eaten fall/fell/fallen feed/fed feel/felt fight/fought find/found fly/flew/flown
	forget/forgot/forgotten forgive/forgave/forgiven freeze/froze/frozen get/got/gotten
	give/gave/given go/goes/went/gone grow/grew/grown hang/hung hear/heard hide/hid/hidden
	hold/held keep/kept know/knew/known lead/led learn/learnt leave/left lend/lent lose/lost
	make/made mean/meant meet/met overcome/overcame pay/paid rebuild/rebuilt rewrite/rewrote/rewritten
	ride/rode/ridden ring/rang run/ran say/said see/saw/seen seek/sought sell/sold send/sent
	shake/shook/shaken shoot/shot show/shown sing/sang/sung sink/sank/sunk sit/sat sleep/slept
	speak/spoke/spoken spend/spent stand/stood steal/stole/stolen stick/stuck strike/struck
	swim/swam/swum take/took/taken teach/taught tear/tore/torn tell/told think/thought
	throw/threw/thrown understand/understood wake/woke/woken wear/wore/worn win/won
	withdraw/withdrew/withdrawn write/wrote/written
	child/children foot/feet knife/knives man/men mouse/mice shelf/shelves tooth/teeth
	wife/wives wolf/wolves woman/women`

// englishFillers has a space on both sides of each word. "May" and "us" are
// left out, since they are also a month and a country.
const englishFillers = " a about after again all also am an and any are arent as at be because been before being" +
	" both but by can cannot cant could couldnt did didnt do does doesnt doing done dont during each either ever" +
	" for from had hadnt has hasnt have havent having he her here hers herself him himself his how i if in into" +
	" is isnt it its itself just many me might mine much must my myself no nor not of on onto or our ours" +
	" ourselves please shall she should shouldnt so some such than that the their theirs them themselves then" +
	" there these they this those to too upon very was wasnt we were werent what when where whether which while" +
	" who whom whose why will with wont would wouldnt you your yours yourself "
