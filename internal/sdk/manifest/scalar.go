package manifest

import (
	"encoding/base64"
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"gopkg.in/yaml.v3"
)

// integer is a whole number in decimal, kept as text until it is known whether float64 can hold it.
type integer string

// scalar returns nil, a bool, a string, an integer or a float64.
func (d *decoder) scalar(n *yaml.Node) (any, error) {
	if n.Style == 0 {
		return resolve(n.Value), nil
	}
	if n.Style&yaml.TaggedStyle == 0 {
		return n.Value, nil
	}
	switch n.Tag {
	case "!!binary":
		data, err := base64.StdEncoding.DecodeString(n.Value)
		if err != nil {
			return nil, d.fieldError(n, "is not valid base64")
		}
		if !utf8.Valid(data) {
			d.warn(n, "is binary data that is not UTF-8, so bytes are replaced; remove !!binary to keep it as base64")
		}
		return string([]rune(string(data))), nil
	case "!!null", "!!bool", "!!int", "!!float":
		value, tags := resolve(n.Value), ""
		switch value.(type) {
		case nil:
			tags = "!!null"
		case bool:
			tags = "!!bool"
		case integer:
			tags = "!!int !!float"
		case float64:
			tags = "!!float"
		}
		if !strings.Contains(tags, n.Tag) {
			return nil, d.fieldError(n, "is not a valid "+n.Tag[2:])
		}
		return value, nil
	}
	return n.Value, nil
}

// resolve gives an unquoted scalar the type that kubectl gives it. That is YAML 1.1's, except that
// timestamps and base-60 numbers stay strings. The YAML library follows 1.2 instead.
func resolve(text string) any {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON":
		return true
	case "false", "False", "FALSE", "no", "No", "NO", "n", "N", "off", "Off", "OFF":
		return false
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1)
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1)
	case ".nan", ".NaN", ".NAN":
		return math.NaN()
	}
	if strings.IndexByte("+-.0123456789", text[0]) < 0 {
		return text
	}
	number := text
	if text[0] != '.' {
		number = strings.ReplaceAll(text, "_", "")
	}
	digits, base := number, 0
	if rest, ok := strings.CutPrefix(number, "0b"); ok {
		digits, base = rest, 2 // The sign may follow this prefix.
	}
	if i, err := strconv.ParseInt(digits, base, 64); err == nil {
		return integer(strconv.FormatInt(i, 10))
	}
	if u, err := strconv.ParseUint(digits, base, 64); err == nil {
		return integer(strconv.FormatUint(u, 10))
	}
	if strings.Trim(number, "+-.0123456789eE_") == "" {
		if f, err := strconv.ParseFloat(number, 64); err == nil {
			return f
		}
	}
	return text
}

// float rounds to the nearest float64. At most 64 bits long, an integer is always in range.
func (i integer) float() float64 {
	f, _ := strconv.ParseFloat(string(i), 64)
	return f
}

// scalarValue returns a scalar as it crosses the wire.
func (d *decoder) scalarValue(n *yaml.Node) (any, error) {
	value, err := d.scalar(n)
	digits := n.Value
	if i, ok := value.(integer); ok {
		if d.exactIntegers && math.Abs(i.float()) >= 1<<53 {
			return json.Number(i), err
		}
		value, digits = i.float(), string(i)
	}
	f, ok := value.(float64)
	if !ok || math.Abs(f) < 1<<53 {
		return value, err
	}
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return nil, d.fieldError(n, "is infinite or not a number, which JSON cannot hold; quote it if it is text")
	}
	digits = strings.TrimLeft(strings.ReplaceAll(digits, "_", ""), "+-0")
	if !strings.ContainsAny(digits, ".eE") && digits != strconv.FormatFloat(math.Abs(f), 'f', 0, 64) {
		d.warn(n, "is rounded, since Pulumi holds numbers as float64; quote it if the field accepts a string")
	}
	return f, nil
}

// key returns a map key as kubectl spells it in JSON.
func (d *decoder) key(n *yaml.Node) (string, error) {
	target := dereference(n)
	if target.Kind != yaml.ScalarNode {
		return "", d.fieldError(n, "has a map or an array as a key; if this is a {{ template }}, render or quote it")
	}
	value, err := d.scalar(target)
	if err != nil {
		return "", err
	}
	if i, ok := value.(integer); ok && target.Tag == "!!float" && target.Style&yaml.TaggedStyle != 0 {
		value = i.float()
	}
	switch value := value.(type) {
	case string:
		return value, nil
	case integer:
		return string(value), nil
	case bool:
		return strconv.FormatBool(value), nil
	case float64:
		text := strconv.FormatFloat(value, 'g', -1, 32)
		return strings.NewReplacer("+Inf", ".inf", "-Inf", "-.inf", "NaN", ".nan").Replace(text), nil
	}
	return "", d.fieldError(n, "has an empty or null key; quote it")
}
