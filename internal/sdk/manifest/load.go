package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"strings"
)

// content is the outcome of loading one file or URL.
type content struct {
	source string
	data   []byte
	err    error
}

// isURL takes a one-letter scheme for a Windows drive.
func isURL(file string) bool { return strings.Index(file, "://") > 1 }

func load(ctx context.Context, file string) content {
	if !isURL(file) {
		data, err := readFile(ctx, file)
		return content{file, data, err}
	}
	u, err := url.Parse(file)
	if err != nil || u.Host == "" {
		return content{err: errors.New("a manifest's URL is malformed (it is not shown, as it may hold credentials)")}
	}
	source := u.Scheme + "://" + u.Host + u.EscapedPath()
	data, err := download(ctx, source, u)
	return content{source, data, err}
}

func readFile(ctx context.Context, path string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, readError(path, err)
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
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.IsDir() {
			return nil, fmt.Errorf("%s: is a directory; name the files in it", source)
		} else if err == nil && info.Size() > MaxSourceBytes {
			return nil, tooLarge(source)
		}
	}
	// Pieces are joined only at the end, so an endless stream costs the limit and no more.
	var pieces [][]byte
	for size := 0; size <= MaxSourceBytes; {
		piece := make([]byte, min(size+4096, 1<<20))
		var n int
		var err error
		for n < len(piece) && err == nil {
			var more int
			more, err = r.Read(piece[n:])
			n += more
		}
		pieces, size = append(pieces, piece[:n]), size+n
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, readError(source, err)
		}
		if err != nil && size <= MaxSourceBytes {
			return bytes.Join(pieces, nil), nil
		}
	}
	return nil, tooLarge(source)
}

func tooLarge(source string) error {
	return fmt.Errorf("%s: larger than the limit of %d MiB", source, MaxSourceBytes>>20)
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
		err = fmt.Errorf("timed out: %w", err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("cut short: %w", err)
	case strings.Contains(err.Error(), "Location header"):
		err = errors.New("the server redirected to a malformed URL")
	}
	return fmt.Errorf("%s: %w", source, err)
}
