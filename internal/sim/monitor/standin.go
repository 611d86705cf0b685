package monitor

import (
	"encoding/base64"
	"strconv"
	"strings"
)

// One unknown field makes the whole top-level output unknown to a Go program, so an unknown
// metadata.uid would hide metadata.name too. A missing field is worse: it reads as a zero value.
// Nested fields that a cluster assigns therefore get a stand-in, which [IsUnknown] recognises
// when it turns up in another object.
const (
	standInText   = "unknown-until-deployed"
	standInNumber = -1987654321
)

// IsUnknown reports whether the single value v is unknown, or was made from a stand-in for a live value.
func IsUnknown(v any) bool {
	switch v := v.(type) {
	case Unknown:
		return true
	case float64:
		return v == standInNumber
	case string:
		return Mentions(v, standInText) || Mentions(v, strconv.Itoa(standInNumber))
	}
	return false
}

// Mentions reports whether s contains the lower-case marker, in any case and before or after base64 encoding.
func Mentions(s, marker string) bool {
	if strings.Contains(strings.ToLower(s), marker) {
		return true
	}
	decoded, err := base64.StdEncoding.DecodeString(s)
	return err == nil && len(decoded) >= len(marker) && Mentions(string(decoded), marker)
}
