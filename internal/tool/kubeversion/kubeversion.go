// Package kubeversion reads the version of a Kubernetes cluster, as users write it.
package kubeversion

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
)

// DefaultMinor is the release of the Kubernetes libraries in the heavy module: 32 would be Kubernetes 1.32.
const DefaultMinor = 37

// Default returns that release as a user would write it.
func Default() string { return fmt.Sprint("1.", DefaultMinor) }

// Parse reads a version such as "1.32", "v1.32.4" or "1.32.4-eks-1". The empty string means [Default].
// It returns the minor number, and the version as a cluster would report it.
func Parse(version string) (minor int, full string, err error) {
	parts := regexp.MustCompile(`^v?1\.(0|[1-9]\d{0,3})(\.(?:0|[1-9]\d{0,3}))?([-+][\w.+-]*)?$`).FindStringSubmatch(cmp.Or(version, Default()))
	if parts == nil {
		return 0, "", fmt.Errorf("%q is not a Kubernetes version; write it like %s or v%[2]s.2", version, Default())
	}
	minor, err = strconv.Atoi(parts[1])
	if parts[3] == "+" { // as in "1.32+", which kubectl prints for some clouds
		parts[3] = ""
	}
	return minor, "v1." + parts[1] + cmp.Or(parts[2], ".0") + parts[3], err
}
