package cache

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// Read returns what [Store.Write] stored under a key. A file that has been cut or changed counts as missing.
func (s Store) Read(key string) (data []byte, found bool) {
	path, found := s.Find(key)
	if !found {
		return nil, false
	}
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != checksum(key, data[:end]) {
		return nil, false
	}
	return data[:end], true
}

// Write stores data under a key, in place of what was there.
func (s Store) Write(key string, data []byte) error {
	file, err := os.CreateTemp(s.dir, key+".partial")
	if err != nil {
		return unusable(err)
	}
	_, err = file.Write(binary.BigEndian.AppendUint32(data[:len(data):len(data)], checksum(key, data)))
	if err = errors.Join(err, file.Close()); err == nil {
		err = robustio.Rename(file.Name(), filepath.Join(s.dir, key))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // or a later trim does
	}
	return unusable(err)
}

func checksum(key string, data []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(key)), crc32.IEEETable, data)
}

// An UnusableError is a failure to write to the cache, such as a full or read-only disk.
type UnusableError struct{ Err error }

func (e UnusableError) Error() string {
	return "the cache folder cannot be used (" + e.Err.Error() + "); set " + Variable + " to another folder"
}

func (e UnusableError) Unwrap() error { return e.Err }

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return UnusableError{err}
}
