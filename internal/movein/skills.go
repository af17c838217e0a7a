package movein

import (
	"context"
	"path"
	"strings"

	"keel/internal/lang"
)

func (m *move) skills(ctx context.Context) {
	placed := map[[2]string]bool{} // A dry move leaves none on the shelves to clash with.
	for _, s := range m.folders {
		m.once(ctx, entryOf(Skill, s.agent+"\x00"+s.name), path.Base(s.name), func(item *MovedItem) error {
			keeper, err := m.keeperOf(s.agent)
			if err != nil {
				return err
			}
			found, err := m.Skills.Consider(keeper, s.path)
			slot := [2]string{keeper, found.Name}
			switch item.As = found.Name; {
			case err != nil:
				return err
			case placed[slot] || found.Taken && !found.Same:
				return lang.Errorf("Keel keeps the skill that it has by this name. To replace that, give this one's folder to `keel skill install`.")
			case found.Same:
				item.Outcome = Present
				return nil
			case len(found.LeftOut) > 0:
				item.note(lang.T("Its links are left out: %s.", strings.Join(found.LeftOut, ", ")))
			}
			placed[slot] = true
			return m.do(func() error { return m.Skills.Adopt(keeper, s.path) })
		})
	}
}
