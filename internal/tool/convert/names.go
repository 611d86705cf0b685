package convert

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// A namer hands out Go names, none of them twice.
type namer struct {
	// taken holds, for each name in use, the last number that was added to it to make another.
	taken map[string]int
}

func newNamer() *namer {
	n := &namer{taken: map[string]int{}}
	for _, name := range []string{"ctx", "cfg", "err", "opts", "shared", "deploy", "main", "pulumi", "config", "kubernetes", "apiextensions"} {
		n.taken[name] = 1
	}
	return n
}

func (n *namer) isFree(name string) bool {
	return n.taken[name] == 0 && !token.IsKeyword(name) && types.Universe.Lookup(name) == nil
}

// likeAlias matches the names that the API packages are imported under, such as appsv1.
var likeAlias = regexp.MustCompile(`^[a-z0-9]+v[0-9]+((alpha|beta)[0-9]+)?$`)

// claim returns the name, with a number if it is taken.
func (n *namer) claim(name string) string {
	if likeAlias.MatchString(name) {
		name += "Object"
	}
	for base := name; !n.isFree(name); {
		n.taken[base] = max(n.taken[base], 1) + 1
		name = base + strconv.Itoa(n.taken[base])
	}
	n.taken[name] = 1
	return name
}

var (
	word        = regexp.MustCompile(`[A-Z]*[a-z0-9]+|[A-Z]+`)
	initialisms = strings.Fields("api ca crd db dns grpc http https id ip json rbac sql ssh tcp tls udp ui url")
)

// maxNameLength is the length after which a name takes no further word of each of its parts.
const maxNameLength = 32

// identifier joins the words of some texts in camel case. The fallback goes first if they do not start with a letter.
func identifier(fallback string, texts ...string) string {
	var name string
	for _, text := range texts {
		start := len(name)
		for _, w := range word.FindAllString(text, -1) {
			if len(name)-start >= maxNameLength {
				break
			}
			if name == "" && w[0] <= '9' {
				name = fallback
			}
			w = strings.ToLower(w[:min(len(w), maxNameLength)])
			switch {
			case name == "":
			case slices.Contains(initialisms, w):
				w = strings.ToUpper(w)
			default:
				w = strings.ToUpper(w[:1]) + w[1:]
			}
			name += w
		}
	}
	if name == "" {
		return fallback
	}
	return name
}

// variableName puts the kind after the name, without saying anything twice: the ConfigMap app-config is appConfigMap.
func variableName(name, kind string) string {
	nameWords, kindWords := word.FindAllString(name, -1), word.FindAllString(kind, -1)
	for n := len(kindWords); n > 0; n-- {
		start := strings.Join(kindWords[:n], "")
		for i := max(len(nameWords)-len(start), 0); i < len(nameWords); i++ {
			if strings.EqualFold(strings.Join(nameWords[i:], ""), start) {
				return identifier("the", strings.Join(nameWords[:i], " "), kind)
			}
		}
	}
	return identifier("the", name, kind)
}

// nameResources gives each resource its name in Pulumi, and a variable and a constant if others need them.
func (c *conversion) nameResources() {
	// The group is left out because Pulumi aliases some kinds across groups.
	count := map[[2]string]int{}
	for _, r := range c.resources {
		count[[2]string{r.Kind, r.givenName()}]++
	}
	logical := map[[2]string]bool{}
	for _, r := range c.resources {
		id := r.ID
		if id.Name = r.givenName(); count[[2]string{r.Kind, id.Name}] == 1 {
			id.Namespace = ""
		}
		r.logicalName = id.Path()
		for n := 2; r.logicalName == "" || logical[[2]string{r.Kind, r.logicalName}]; n++ {
			r.logicalName = id.Path() + "-" + strconv.Itoa(n)
		}
		logical[[2]string{r.Kind, r.logicalName}] = true

		for _, used := range r.uses() {
			if used.variable == "" {
				used.variable = c.names.claim(used.preferredVariable())
			}
			used.shared = used.shared || used.part != r.part
		}
	}
	for _, r := range c.resources {
		if r.Name != "" && r.root.child("metadata").child("name").target == r {
			r.constant = c.names.claim(r.preferredVariable() + "Name")
		}
	}
}

func (r *resource) preferredVariable() string {
	if definition, ok := object.DefinitionOf(r.fields); ok {
		return variableName(definition.Kind, "CRD")
	}
	return variableName(r.logicalName, r.Kind)
}
