package explain

import (
	"slices"
	"strings"
)

// Complete returns the queries that a partly typed one can become: kinds, or after a dot, the fields there.
func (c *Catalog) Complete(typed, apiVersion string) (queries []string) {
	if dot := strings.LastIndexByte(typed, '.'); dot < 0 {
		for _, t := range c.roots {
			if t.Resource != nil && t.isIn(apiVersion) {
				queries = append(queries, t.query())
			}
		}
	} else if parent, err := c.Find(typed[:dot], apiVersion); err == nil {
		for _, child := range parent.children() {
			queries = append(queries, typed[:dot+1]+child.field().Key)
		}
	}
	slices.Sort(queries)
	return slices.DeleteFunc(slices.Compact(queries), func(query string) bool {
		return !strings.HasPrefix(strings.ToLower(query), strings.ToLower(typed))
	})
}
