package manifest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"

	"github.com/lazyk8s/lazyk8s/internal/sdk/redact"
)

// IsURL reports whether a file is named by a URL. A one-letter scheme is a Windows drive.
func IsURL(file string) bool { return strings.Index(file, "://") > 1 }

// load reads a file or URL. It also returns the name that messages use for it, which has no credentials.
func load(ctx context.Context, file string) (source string, data []byte, err error) {
	if !IsURL(file) {
		data, err = readFile(file)
		return file, data, err
	}
	u, err := url.Parse(file)
	if err != nil || u.Host == "" {
		return "", nil, errors.New("a manifest's URL is malformed (it is not shown, because it may hold credentials)")
	}
	source = redact.URL(u.String())
	data, err = download(ctx, source, u)
	return source, data, err
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s: this is a directory; name the files in it instead", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, readError(path, err)
	}
	data, err := ReadAll(path, f)
	return data, errors.Join(err, f.Close())
}

func download(ctx context.Context, source string, u *url.URL) ([]byte, error) {
	if u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%s: only http and https URLs can be read", source)
	}
	ctx, cancel := context.WithTimeout(ctx, FetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, readError(source, err)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, readError(source, err)
	}
	var data []byte
	switch code := response.StatusCode; {
	case code/100 != 2:
		err = fmt.Errorf("%s: the server answered %d %s", source, code, http.StatusText(code))
	case response.ContentLength > MaxSourceBytes:
		err = tooLarge(source)
	default:
		data, err = ReadAll(source, response.Body)
	}
	return data, errors.Join(err, response.Body.Close())
}

// ReadAll reads r to its end, and refuses more than [MaxSourceBytes]. Errors name the source.
func ReadAll(source string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, MaxSourceBytes+1))
	if err != nil {
		return nil, readError(source, err)
	}
	if len(data) > MaxSourceBytes {
		return nil, tooLarge(source)
	}
	return data, nil
}

func tooLarge(source string) error {
	return fmt.Errorf("%s: the input is larger than the limit of %d MiB", source, MaxSourceBytes>>20)
}

// readError names the source once, and removes the parts of err that repeat a URL in full.
func readError(source string, err error) error {
	var urlErr *url.Error
	for errors.As(err, &urlErr) {
		err = urlErr.Err
	}
	var pathErr *fs.PathError
	switch {
	case errors.As(err, &pathErr) && pathErr.Path == source:
		err = pathErr.Err
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("the download timed out: %w", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("the input was cut short: %w", err)
	case strings.Contains(err.Error(), "Location header"):
		err = errors.New("the server redirected to a malformed URL")
	}
	return fmt.Errorf("%s: %w", source, err)
}
