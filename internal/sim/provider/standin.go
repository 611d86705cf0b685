package provider

import (
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
)

// StandIns are what a program gets for the nested fields that a cluster assigns.
//
// Such a field cannot simply be unknown. To a Go program, one unknown field makes the whole
// top-level output unknown, so an unknown metadata.uid would hide metadata.name too.
// A missing field is worse, as it reads as a zero value.
type StandIns struct {
	Text, IP, Time string
	Number         float64
}

// These sets differ in every part, so that whatever a program computes from one differs too.
// The addresses are from a reserved range, and the other values are as unlikely in a real object.
var (
	// TextStandIns use one recognisable text for every string.
	TextStandIns = StandIns{"unknown-until-deployed", "unknown-until-deployed", "unknown-until-deployed", -1987654321}
	// ValidStandIns and OtherStandIns can be parsed as an address and as a time.
	ValidStandIns = StandIns{"unknown-until-deployed", "241.187.165.143", "1987-06-05T04:03:21Z", -1987654321}
	OtherStandIns = StandIns{"assigned-by-a-real-cluster-later", "252.76.54.32", "2098-11-22T13:14:56Z", 1876543212}
)

// Is reports whether v is one of the stand-ins.
func (s StandIns) Is(v any) bool { return v == s.Text || v == s.IP || v == s.Time || v == s.Number }

// In reports whether a text has one of the stand-ins in it.
func (s StandIns) In(text string) bool {
	return Mentions(text, s.Text, s.IP, s.Time, strconv.Itoa(int(s.Number)))
}

// Mentions reports whether s contains one of the markers, in any case and before or after base64 encoding.
func Mentions(s string, markers ...string) bool {
	if !slices.ContainsFunc(markers, func(marker string) bool { return len(marker) <= len(s) }) {
		return false // most keys and values end here
	}
	lower := strings.ToLower(s)
	for _, marker := range markers {
		if strings.Contains(lower, strings.ToLower(marker)) {
			return true
		}
	}
	decoded, err := base64.StdEncoding.DecodeString(s)
	return err == nil && len(decoded) > 0 && Mentions(string(decoded), markers...)
}
