package convert

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/manifest"
	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// A Secret is a value that the program reads from the stack's configuration.
type Secret struct {
	// Key is the configuration key.
	Key string
	// Command sets it. It holds no value: it asks for one, or takes it from the cluster.
	Command string
	// Position is where the input has the value.
	Position manifest.Position
}

// String returns the command, with a shell comment that says where the value is.
func (s Secret) String() string { return s.Command + "  # " + printable(s.Position.String()) }

// minSecretLength is the length from which a secret value is looked for in other text. Shorter ones match by chance.
const minSecretLength = 6

// markSecrets gives each secret value a configuration key, and removes the comments that could give one away.
func (c *conversion) markSecrets() {
	keys := newNamer()
	var values []string
	for _, r := range c.resources {
		// A custom resource may embed a Secret, as a template for its controller.
		for n := range r.root.kept() {
			if id := (object.ID{APIVersion: n.text("apiVersion"), Kind: n.text("kind")}); id.APIVersion != "" && id.GroupKind() == object.SecretKind {
				values = append(values, c.markSecret(r, n, keys)...)
				c.dropComments(r, n, func(string) bool { return true })
			}
		}
	}
	for _, r := range c.resources {
		if c.Import && len(r.secrets) > 0 {
			r.secretOutputs = r.outputsWithSecrets()
		}
		c.dropComments(r, r.root, func(comment string) bool {
			return containsAny(comment, values) || commentedOutSecret.MatchString(comment)
		})
	}
}

// outputsWithSecrets returns the outputs that an import would leave in the state unencrypted, although they hold
// secret values. The provider keeps a copy of the live object's fields in __inputs.
func (r *resource) outputsWithSecrets() []string {
	outputs := []string{"__inputs"}
	annotations := r.root.child("metadata", "annotations")
	if annotations != nil && !all(annotations.children, func(n *node) bool { return n.key != lastApplied && n.secretKey == "" }) {
		outputs = append(outputs, "metadata")
	}
	return outputs
}

var commentedOutSecret = regexp.MustCompile(`(?m)^[#\s]*kind:\s*["']?Secret["']?\s*$`)

// markSecret marks the values of one Secret, and returns the forms in which other text might repeat them.
func (c *conversion) markSecret(r *resource, secret *node, keys *namer) (values []string) {
	owner := r.givenName()
	if !c.isProgram() && c.Package != owner {
		owner = c.Package + "-" + owner // Another package of the program may have a Secret of the same name.
	}
	mark := func(n *node, suffix string) {
		n.secretKey = keys.claim(identifier("secret", owner, n.field()) + suffix)
		r.secrets = append(r.secrets, Secret{n.secretKey, r.setCommand(n), r.at(n)})
	}
	for _, name := range object.SecretFields(object.SecretKind) {
		field, encoded := secret.child(name), name == "data"
		if field == nil {
			continue
		}
		for n := range field.kept() {
			if n.value == nil || n.value == "" || n.isMap() || n.isList() || n.secretKey != "" {
				continue
			}
			value := strings.TrimSpace(fmt.Sprint(n.value))
			if values = append(values, value); !encoded {
				mark(n, "")
				continue
			}
			mark(n, "Base64")
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
				values = append(values, strings.TrimSpace(string(decoded)))
			}
		}
	}
	values = slices.DeleteFunc(values, func(value string) bool { return len(value) < minSecretLength })
	// Several tools keep a copy of the whole object in an annotation.
	if annotations := secret.child("metadata", "annotations"); annotations != nil {
		for n := range annotations.kept() {
			if text := n.text(); n.secretKey == "" && (containsAny(text, values) || copyOfData.MatchString(text)) {
				mark(n, "")
			}
		}
	}
	return values
}

var copyOfData = regexp.MustCompile(`"(data|stringData)"\s*:`)

func containsAny(text string, parts []string) bool {
	return text != "" && slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func (c *conversion) dropComments(r *resource, below *node, revealing func(comment string) bool) {
	var first *node
	below.walk(func(n *node) bool {
		for _, comment := range []*string{&n.above, &n.beside, &n.below} {
			if *comment != "" && revealing(*comment) {
				if *comment = ""; first == nil {
					first = n
				}
			}
		}
		return true
	})
	if first != nil {
		c.warn(r, first, "comments that may hold a secret value are left out")
	}
}

// plainWord matches what needs no quotes in a shell or in JSONPath, and cannot be taken for a flag.
var plainWord = regexp.MustCompile(`^[A-Za-z0-9_.][-A-Za-z0-9_./]*$`)

func (r *resource) setCommand(n *node) string {
	set := "pulumi config set --secret " + n.secretKey
	field := n.parent.path()
	if !r.exported || field != "data" && field != "metadata.annotations" || !all([]string{r.Name, r.Namespace, n.key}, plainWord.MatchString) {
		return set
	}
	return fmt.Sprintf("kubectl get secret %s -n %s -o 'jsonpath={.%s.%s}' | %s", r.Name, r.Namespace, field, strings.ReplaceAll(n.key, ".", `\.`), set)
}
