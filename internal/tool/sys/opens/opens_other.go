//go:build !linux

package opens

import "errors"

func during(_ []string, work func()) ([]string, error) {
	work()
	return nil, errors.ErrUnsupported
}
