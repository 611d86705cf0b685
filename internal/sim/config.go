package sim

import (
	"regexp"
	"strings"
)

// A ConfigFault is a required configuration value that a program could not use.
type ConfigFault struct {
	// Key is "namespace:name".
	Key string
	// Missing is true if the key has no value, and false if the value has the wrong type.
	Missing bool
}

var requirePanic = regexp.MustCompile(`^(Missing|unable to \w+) required configuration variable '([^']+)'`)

// ParseConfigPanic recognises the message with which Pulumi's config.Require functions panic.
// The message is not worth showing: it advises another command, or quotes a value that may be secret.
func ParseConfigPanic(project, message string) (ConfigFault, bool) {
	match := requirePanic.FindStringSubmatch(message)
	if match == nil {
		return ConfigFault{}, false
	}
	key := match[2]
	if !strings.Contains(key, ":") {
		key = project + ":" + key
	}
	return ConfigFault{Key: key, Missing: match[1] == "Missing"}, true
}
