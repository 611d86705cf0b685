package conceal

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"math/rand/v2"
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

func TestComparisonIsExact(t *testing.T) {
	template := func(user string, port float64) m {
		return configMap("app", m{
			"user": user, "initial": user[:1], "sum": fmt.Sprintf("%x", sha256.Sum256([]byte(user))), "port": port,
			"list": []any{"a", user}, "byUser": m{user: "x"}, "image": "postgres:16", "replicas": 1.0, "postgres": "on",
		})
	}
	s, rendered := secretsOf("postgres", 1.0), template("postgres", 1)
	if got := hiddenKeys(s, rendered); got != "*" {
		t.Errorf("by text alone, these are hidden: %s", got)
	}
	s.Compare([]m{rendered}, []m{template(Decoy("postgres").(string), Decoy(1.0).(float64))})
	if got, want := hiddenKeys(s, rendered), "byUser initial list port sum user"; got != want {
		t.Errorf("hidden are %s, want %s", got, want)
	}

	// As if by a transformation.
	renamed := configMap("other", m{"sum": rendered["data"].(m)["sum"], "copy": "user postgres", "new": "text"})
	if got, want := hiddenKeys(s, renamed), "copy sum"; got != want {
		t.Errorf("after a renaming, hidden are %s, want %s", got, want)
	}
}

func TestComparisonPairsObjects(t *testing.T) {
	objects := []m{
		configMap("job-abc", m{"a": "plain"}), configMap("only-with-secret", m{"a": "other"}),
		configMap("last", m{"a": "plain"}), configMap("last", m{"b": "x"}),
	}
	s := secretsOf("password")
	s.Compare(objects, []m{configMap("job-xyz", m{"a": "plain"}), {"kind": "Service"}, objects[2], configMap("last", m{"b": "y"})})
	for i, want := range []string{"", "a", "", "b"} {
		if got := hiddenKeys(s, objects[i]); got != want {
			t.Errorf("in object %d, hidden are %q, want %q", i, got, want)
		}
	}
}

func TestDecoyDiffers(t *testing.T) {
	for _, secret := range []any{"a", "zZ9", "!?", "пароль", 0.0, 9.0, -0.5, 1.7e308} {
		if decoy := Decoy(secret); decoy == secret || fmt.Sprintf("%T", decoy) != fmt.Sprintf("%T", secret) {
			t.Errorf("the decoy of %v is %v", secret, decoy)
		}
	}
}

func TestRedact(t *testing.T) {
	got := secretsOf(`hunter"2`, "1").Redact(`a.yaml:12: "hunter\"2" and ` + encode(`hunter"2`) + " are not 1")
	if want := `a.yaml:12: "[secret]" and [secret] are not [secret]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
