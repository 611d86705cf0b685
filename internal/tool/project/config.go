package project

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"

	"github.com/lazyk8s/lazyk8s/internal/sim"
)

// configure merges the project's defaults, the stack's values and the options' settings, each above the last.
func (s *Stack) configure(project *workspace.Project, settings *workspace.ProjectStack, opts Options) error {
	values, secret := settings.Config, s.secretKeys(project, settings)
	for _, name := range opts.SecretNames {
		secret[s.rootKey(name, opts.Path)] = true
	}
	names := slices.Sorted(maps.Keys(project.Config))
	for _, name := range names {
		declared := project.Config[name]
		if stored, found, _ := values.Get(s.key(name), true); found && declared.Secret && declared.IsExplicitlyTyped() && !stored.Secure() {
			return fmt.Errorf("the configuration value %s is declared secret, so Pulumi refuses it unless stack %q stores it encrypted; "+
				"set it with \"pulumi config set --secret\"", s.key(name), s.Name)
		}
		if err := setDefault(values, s.key(name), declared); err != nil {
			return fmt.Errorf("the project's value for %s: %w", name, err)
		}
	}
	for _, setting := range opts.Config {
		// Only the key is ever quoted, as the value may be a secret.
		name, text, ok := strings.Cut(setting, "=")
		if !ok || name == "" {
			return errors.New("--config needs KEY=VALUE")
		}
		if err := values.Set(s.key(name), config.NewValue(text), opts.Path); err != nil {
			return fmt.Errorf("--config %s: %w", name, err)
		}
		if s.isSecret(secret, name, opts.Path) {
			s.Secrets = append(s.Secrets, text)
		}
	}
	if err := s.decrypt(values, secret, settings); err != nil {
		return err
	}

	var errs []error
	for _, name := range names {
		errs = append(errs, s.checkDeclared(s.key(name), project.Config[name], values))
	}
	return errors.Join(errs...)
}

// SecretNames returns the keys of the options' Config that their stack takes as secret, or all of them if it cannot be read.
// A command that gives the same values to several stacks must keep them secret in each.
func SecretNames(dir string, opts Options) (names []string) {
	if len(opts.Config) == 0 {
		return nil
	}
	s, project, settings, err := readStack(dir, opts.Stack)
	for _, setting := range opts.Config {
		if name, _, _ := strings.Cut(setting, "="); err != nil || s.isSecret(s.secretKeys(project, settings), name, opts.Path) {
			names = append(names, name)
		}
	}
	return names
}

// secretKeys returns the keys that are stored encrypted or declared secret.
func (s *Stack) secretKeys(project *workspace.Project, settings *workspace.ProjectStack) map[config.Key]bool {
	secret := map[config.Key]bool{}
	for _, key := range settings.Config.SecureKeys() {
		secret[key] = true
	}
	for name, declared := range project.Config {
		secret[s.key(name)] = secret[s.key(name)] || declared.Secret
	}
	return secret
}

func (s *Stack) isSecret(secret map[config.Key]bool, name string, isPath bool) bool {
	return secret[s.key(name)] || secret[s.rootKey(name, isPath)]
}

// rootKey returns the key of the value that a setting is stored in.
func (s *Stack) rootKey(name string, isPath bool) config.Key {
	if isPath {
		name, _, _ = strings.Cut(strings.ReplaceAll(name, "[", "."), ".")
	}
	return s.key(name)
}

// key returns a key with its namespace. Old files have "namespace:config:name", and a path may hold a colon in brackets.
func (s *Stack) key(name string) config.Key {
	namespace, rest, qualified := strings.Cut(name, ":")
	if !qualified || strings.Contains(namespace, "[") {
		return config.MustMakeKey(s.Project, name)
	}
	return config.MustMakeKey(namespace, strings.TrimPrefix(rest, "config:"))
}

// setDefault gives a key the project's value, unless the stack has one. As in Pulumi, the key is a path.
func setDefault(values config.Map, key config.Key, declared workspace.ProjectConfigType) error {
	fallback := declared.Default
	if fallback == nil {
		fallback = declared.Value
	}
	if _, found, err := values.Get(key, true); found || err != nil || fallback == nil {
		return err
	}
	switch fallback.(type) {
	case string, int, bool:
		return values.Set(key, config.NewValue(fmt.Sprint(fallback)), true)
	}
	simple, err := workspace.SimplifyMarshalledValue(fallback)
	if err != nil {
		return err
	}
	text, err := json.Marshal(simple)
	if err != nil {
		return err
	}
	return values.Set(key, config.NewObjectValue(string(text)), true)
}

// decrypt sets the stack's Config. A value that cannot be decrypted gets a stand-in.
func (s *Stack) decrypt(values config.Map, secret map[config.Key]bool, settings *workspace.ProjectStack) error {
	passphrase := NewPassphrase(settings.EncryptionSalt)
	var cause error
	s.Config = map[string]string{}
	for _, key := range slices.SortedFunc(maps.Keys(values), func(a, b config.Key) int { return strings.Compare(a.String(), b.String()) }) {
		failed := false
		text, err := values[key].Value(decrypter(func(ciphertext string) string {
			plaintext, err := passphrase.Decrypt(ciphertext)
			if err != nil {
				failed, cause = true, err
				return sim.EncryptedStandIn(ciphertext)
			}
			s.Secrets = append(s.Secrets, plaintext)
			return plaintext
		}))
		if err != nil {
			return fmt.Errorf("the configuration value %s: %w", key, err)
		}
		s.Config[key.String()] = text
		if failed {
			s.Encrypted = append(s.Encrypted, key.String())
		}
		if secret[key] {
			s.SecretKeys = append(s.SecretKeys, key.String())
		}
		if secret[key] && !values[key].Secure() {
			s.Secrets = append(s.Secrets, text)
		}
	}
	slices.Sort(s.Secrets)
	s.Secrets = slices.Compact(s.Secrets)
	if cause != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("cannot decrypt %s, because %v. Such a value is an unknown secret, unless you pass it with --config KEY=VALUE.",
			strings.Join(s.Encrypted, ", "), cause))
	}
	return nil
}

// checkDeclared checks a key that the project declares: it must have a value, and that must have the declared type.
func (s *Stack) checkDeclared(key config.Key, declared workspace.ProjectConfigType, values config.Map) error {
	stored, found, err := values.Get(key, true)
	if err != nil {
		return fmt.Errorf("the configuration value %s: %w", key, err)
	}
	if !found {
		return s.MissingKey(key.String())
	}
	text, whole := s.Config[key.String()]
	if !whole || !declared.IsExplicitlyTyped() || slices.Contains(s.Encrypted, key.String()) {
		return nil
	}
	// A structured value that comes from --config is JSON in a string.
	var structured any
	if json.Unmarshal([]byte(text), &structured) == nil && workspace.ValidateConfigValue(*declared.Type, declared.Items, structured) ||
		!stored.Object() && workspace.ValidateConfigValue(*declared.Type, declared.Items, text) {
		return nil
	}
	return fmt.Errorf("the configuration value %s must be of type %s, as Pulumi.yaml declares", key, workspace.InferFullTypeName(*declared.Type, declared.Items))
}

// MissingKey returns the error for a required key, given as "namespace:name", that has no value.
func (s *Stack) MissingKey(key string) error {
	return fmt.Errorf("the configuration value %s is required, but stack %q does not set it; pass --config %s=VALUE",
		key, s.Name, strings.TrimPrefix(key, s.Project+":"))
}
