package upstream

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/tool/gen/model"
)

// keepGoTypes rewrites a release's fields so that they change nothing of a known field but its allowed
// values. A new field is optional, since existing programs do not set it.
func (m *releaseMerger) keepGoTypes(newer, older model.Fields) error {
	for _, wire := range model.Names(newer) {
		field, old := newer[wire], older[wire]
		if old == nil {
			field.Required, field.Since = false, m.name()
			continue
		}
		if err := m.widen(old.Type, field.Type); err != nil {
			return fmt.Errorf("%s: %w", wire, err)
		}
		kept := *old
		kept.Allowed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Allowed, field.Allowed))))
		*field = kept
	}
	return nil
}

// widen handles a field that a release moves to another struct. The field keeps its old struct, which
// gains the new one's fields, so that every value that the release accepts can still be written.
func (m *releaseMerger) widen(old, now model.Type) error {
	if old == now || old == model.Any {
		return nil
	}
	oldObject, newObject := m.api.Object(old), m.api.Object(now)
	layers := func(t model.Type) string { return strings.TrimSuffix(string(t), string(t.Leaf())) }
	if oldObject == nil || newObject == nil || layers(old) != layers(now) {
		return fmt.Errorf("the type changes from %s to %s, which existing programs could not compile with", old, now)
	}
	added := model.Fields{}
	for wire, field := range newObject.Fields {
		if oldObject.Fields[wire] == nil {
			copied := *field
			added[wire] = &copied
		}
	}
	module, name, _ := old.Ref()
	err := m.keepGoTypes(added, nil)
	mergeObject(m.api[module], name, &model.Object{Fields: added})
	return err
}
