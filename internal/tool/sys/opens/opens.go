// Package opens tells which files are opened during some work, by any process and under any of their names.
package opens

import "slices"

// During runs work, and returns those of the files and folders that were opened meanwhile. The paths are absolute.
// If the system cannot tell, as only Linux can, work still runs and the error says why.
func During(paths []string, work func()) (opened []string, err error) {
	if len(paths) == 0 {
		work()
		return nil, nil
	}
	opened, err = during(paths, work)
	slices.Sort(opened)
	return slices.Compact(opened), err
}
