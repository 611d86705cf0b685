package convert

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
				own := c.markSecret(r, n, keys)
				c.markCopies(r, n, own, keys)
				c.markCopies(r, r.root, own, keys)
				values = append(values, own...)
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
	if annotations != nil && !all(annotations.children, func(n *node) bool { return n.key != object.LastApplied && n.secretKey == "" }) {
		outputs = append(outputs, "metadata")
	}
	return outputs
}

var commentedOutSecret = regexp.MustCompile(`\bkind["']?:\s*["']?Secret\b`)

// mark gives a value its configuration key.
func (c *conversion) mark(r *resource, n *node, suffix string, keys *namer) {
	owner := r.givenName()
	if !c.isProgram() && c.Package != owner {
		owner = c.Package + "-" + owner // Another package of the program may have a Secret of the same name.
	}
	n.secretKey = keys.claim(identifier("secret", owner, n.field()) + suffix)
	r.secrets = append(r.secrets, Secret{n.secretKey, r.setCommand(n), r.at(n)})
}

// markSecret marks the values of one Secret, and returns the forms in which other text might repeat them.
func (c *conversion) markSecret(r *resource, secret *node, keys *namer) (values []string) {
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
			if number, ok := n.value.(float64); ok {
				value = strconv.FormatFloat(number, 'f', -1, 64)
			}
			if values = append(values, value); !encoded {
				c.mark(r, n, "", keys)
				continue
			}
			c.mark(r, n, "Base64", keys)
			if decoded, err := base64.StdEncoding.DecodeString(value); err == nil {
				values = append(values, strings.TrimSpace(string(decoded)))
			}
		}
	}
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < minSecretLength })
}

// markCopies marks the annotations in which a tool keeps a copy of a Secret, or of an object that embeds one.
func (c *conversion) markCopies(r *resource, holder *node, values []string, keys *namer) {
	annotations := holder.child("metadata", "annotations")
	if annotations == nil {
		return
	}
	for n := range annotations.kept() {
		if text := n.text(); n.secretKey == "" && (containsAny(text, values) || copyOfData.MatchString(text)) {
			c.mark(r, n, "", keys)
		}
	}
}

// copyOfData matches a Secret as JSON, and the start of a gzip or zip file in base64.
var copyOfData = regexp.MustCompile(`"(data|stringData)"\s*:|^(H4sI|UEsDB)`)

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
