package project

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
)

// A Passphrase decrypts the secrets of Pulumi's passphrase provider, with the passphrase in the environment.
type Passphrase struct {
	crypter func() (config.Decrypter, error)
}

// NewPassphrase takes the provider's state: a stack file's encryptionsalt, which is empty
// for other providers. Deriving the key is slow by design, so it waits for the first secret.
func NewPassphrase(state string) Passphrase {
	return Passphrase{sync.OnceValues(func() (config.Decrypter, error) { return deriveKey(state) })}
}

// Decrypt returns a secret's text. Its error completes the sentence "cannot decrypt it, because".
func (p Passphrase) Decrypt(ciphertext string) (string, error) {
	crypter, err := p.crypter()
	if err != nil {
		return "", err
	}
	plaintext, ok := decryptWith(crypter, ciphertext)
	if !ok {
		return "", errors.New("a value is damaged or was encrypted for another stack")
	}
	return plaintext, nil
}

// The state is "v1:SALT:CHECK", where CHECK is the word "pulumi", encrypted.
func deriveKey(state string) (config.Decrypter, error) {
	if state == "" {
		return nil, errors.New("the stack does not use the passphrase secrets provider, and no other can be used offline")
	}
	rest, versioned := strings.CutPrefix(state, "v1:")
	encodedSalt, check, _ := strings.Cut(rest, ":")
	salt, err := base64.StdEncoding.DecodeString(encodedSalt)
	if !versioned || err != nil {
		return nil, errors.New("the stack's encryption salt is malformed")
	}
	phrase, set := os.LookupEnv("PULUMI_CONFIG_PASSPHRASE") // an empty passphrase is a valid one
	if path := os.Getenv("PULUMI_CONFIG_PASSPHRASE_FILE"); !set && path != "" {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("PULUMI_CONFIG_PASSPHRASE_FILE cannot be read (%w)", err)
		}
		phrase = strings.TrimSpace(string(text))
	} else if !set {
		return nil, errors.New("PULUMI_CONFIG_PASSPHRASE is not set")
	}
	crypter := config.NewSymmetricCrypterFromPassphrase(phrase, salt)
	if word, _ := decryptWith(crypter, check); word != "pulumi" {
		return nil, errors.New("the passphrase is wrong")
	}
	return crypter, nil
}

// Pulumi's crypter panics on a nonce that is not 12 bytes long.
var wellFormed = regexp.MustCompile(`^v1:[A-Za-z0-9+/]{16}:`)

func decryptWith(crypter config.Decrypter, ciphertext string) (string, bool) {
	if !wellFormed.MatchString(ciphertext) {
		return "", false
	}
	plaintext, err := crypter.DecryptValue(context.Background(), ciphertext)
	return plaintext, err == nil
}

// A decrypter is a [config.Decrypter] that cannot fail.
type decrypter func(ciphertext string) string

func (d decrypter) DecryptValue(_ context.Context, ciphertext string) (string, error) {
	return d(ciphertext), nil
}

func (d decrypter) BatchDecrypt(ctx context.Context, ciphertexts []string) ([]string, error) {
	return config.DefaultBatchDecrypt(ctx, d, ciphertexts)
}
