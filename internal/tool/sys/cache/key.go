package cache

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Key returns an entry's name for the given content. Where one part ends and the next begins counts too.
func Key[Part string | []byte](parts ...Part) string {
	hash := sha256.New()
	for _, part := range parts {
		hash.Write(binary.AppendUvarint(nil, uint64(len(part))))
		hash.Write([]byte(part))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
