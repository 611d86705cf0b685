package sim

import "regexp"

var missingConfig = regexp.MustCompile(`Missing required configuration variable '([^']+)'`)

// MissingConfig returns the key that a program lacks, if the text is that of
// the panic with which Pulumi's config.Require functions report one.
func MissingConfig(text string) (key string, ok bool) {
	if match := missingConfig.FindStringSubmatch(text); match != nil {
		return match[1], true
	}
	return "", false
}
