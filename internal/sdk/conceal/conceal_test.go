package conceal

import (
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type (
	m      = map[string]any
	hidden struct{ value any }
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func secretsOf(values ...any) (s Secrets) {
	s.Add(values)
	return s
}

func configMap(name string, data m) m {
	return m{"apiVersion": "v1", "kind": "ConfigMap", "metadata": m{"name": name}, "data": data}
}

// hiddenKeys returns the keys of the data that Mark hides, or "*" if it hides the whole map.
func hiddenKeys(s Secrets, fields m) string {
	fields = maps.Clone(fields)
	s.Mark(fields, func(value any) any { return hidden{value} })
	data, ok := fields["data"].(m)
	if !ok {
		return "*"
	}
	maps.DeleteFunc(data, func(_ string, value any) bool { return !strings.Contains(fmt.Sprintf("%#v", value), "hidden") })
	return strings.Join(slices.Sorted(maps.Keys(data)), " ")
}

func TestShortPiecesOfASecretHideNothing(t *testing.T) {
	unrelated := []string{"nginx:1.27", "IfNotPresent", "/var/cache", `{"level": "info"}`, "Deployment", "ClusterIP", "8080", "metrics"}
	for _, secret := range []string{"q", "zq", "x9!", "{\n  \"key\": \"0123456789\"\n}\n", "-----BEGIN KEY-----\nMIIBOgIBAAJBAKj34G\nes\n"} {
		for _, text := range unrelated {
			if secretsOf(secret).showIn(text) {
				t.Errorf("secret %q hides %q", secret, text)
			}
		}
	}
}

func TestASecretOfAnyLengthIsFoundInEachUsualForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(length int) string {
		const alphabet = `abcXYZ019-_!"'/+é `
		runes := make([]rune, length)
		for i := range runes {
			runes[i] = []rune(alphabet)[random.IntN(len([]rune(alphabet)))]
		}
		return string(runes)
	}
	for range 3000 {
		secret, before, after := "k"+text(random.IntN(10)), text(random.IntN(5)), text(random.IntN(5))
		if random.IntN(4) == 0 {
			secret += "\n" + text(random.IntN(8))
		}
		s := secretsOf(secret)
		for _, field := range []string{
			before + secret + after, strings.ToUpper(secret), fmt.Sprintf("%q", secret),
			encode(secret), "Basic " + encode(before+secret+after), strings.ReplaceAll(secret, "\n", "\n    "),
		} {
			if !s.showIn(field) {
				t.Fatalf("secret %q is not found in %q", secret, field)
			}
		}
	}
}

func TestAShortLineIsFoundWhereItStandsAlone(t *testing.T) {
	s := secretsOf("administrator\npw1\n}")
	for _, field := range []string{"pw1", "password=pw1;", encode("pw1"), "}"} {
		if !s.showIn(field) {
			t.Errorf("%q is not hidden", field)
		}
	}
}

func TestAStandInHasTheShapeAndNoCharacterOfItsSecret(t *testing.T) {
	for secret, shape := range map[any]string{
		"a": `^[b-f]$`, "zZ9": `^[a-y][A-Y][1-8]$`, "?!": `^\?[$*^~]$`, "--": `^[a-z]{2}$`, "пароль": `^[à-ë]{6}$`, "true": `^false$`, true: `^false$`,
		"00ff-1e": `^[1-9]{2}[a-e]{2}-[2-9][a-df]$`, "a+b/Zg==": `^[b-z]\+[ac-z]/[A-Y][a-fh-z]==$`, "x://u:%40@h": `^[a-z]://[a-z]:%7E@[a-z]$`,
		0.0: `^[1-9]$`, -10.0: `^-[2-9][1-9]$`, 1.7e308: `^1e\+308$`,
		`{"z": ["x\n", 5, false]}`: `^{"a\w{8}":\[.*\],"z":\["[a-wyz]\\n",[1-46-9],true\]}$`,
	} {
		for range 200 {
			if got := StandIn(secret); fmt.Sprintf("%T", got) != fmt.Sprintf("%T", secret) || !regexp.MustCompile(shape).MatchString(fmt.Sprint(got)) {
				t.Fatalf("the stand-in for %v is %v", secret, got)
			}
		}
	}
	if secret := strings.Repeat("s", 16); StandIn(secret) == StandIn(secret) {
		t.Error("a stand-in follows from its secret")
	}
}

func TestMarkHidesFieldsAndKeys(t *testing.T) {
	s := secretsOf(`{"password": "hunter2"}`, 5432.0)
	if got := hiddenKeys(s, configMap("a", m{"url": "db://hunter2@db", "port": 5432.0, "other": "text"})); got != "port url" {
		t.Errorf("hidden are %s", got)
	}
	if got := hiddenKeys(s, configMap("a", m{"hunter2": "text"})); got != "*" {
		t.Errorf("hidden are %s", got)
	}
}

func TestRedact(t *testing.T) {
	got := secretsOf(`hunter"2`, "1").Redact(`a.yaml:12: "hunter\"2" and ` + encode(`hunter"2`) + " are not 1")
	if want := `a.yaml:12: "[secret]" and [secret] are not [secret]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRedactFindsALetterWithNoSimpleLowerCase(t *testing.T) {
	if got := secretsOf("İstanbul34").Redact("bad İstanbul34"); got != "bad [secret]" {
		t.Errorf("got %s", got)
	}
}

func TestRedactFindsWhatASecretDecodesTo(t *testing.T) {
	if got := secretsOf(encode("hunter2")).Redact("bad hunter2"); got != "bad [secret]" {
		t.Errorf("got %s", got)
	}
}
