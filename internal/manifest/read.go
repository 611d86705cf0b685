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
	"path/filepath"
	"strings"
)

// readAhead bounds both the sources being fetched and those held in memory undecoded.
const readAhead = 8

// Sources names the input of [Read].
type Sources struct {
	// Inline holds YAML or JSON text. Messages call the first one "YAML[0]".
	Inline []string
	// Files holds paths and http or https URLs.
	Files []string
	// Glob lets Files hold patterns, as in [filepath.Glob].
	Glob bool
}

// Read decodes the inline sources and then the files, in order. Files are fetched side by side,
// and the error is that of the first source that has one. A pattern that matches nothing is a warning.
func Read(ctx context.Context, s Sources, o Options) ([]Object, error) {
	var objects []Object
	for i, text := range s.Inline {
		source := fmt.Sprintf("YAML[%d]", i)
		if len(text) > MaxSourceBytes {
			return nil, tooLarge(source)
		}
		decoded, err := Decode(source, []byte(text), o)
		if err != nil {
			return nil, err
		}
		objects = append(objects, decoded...)
	}
	files, err := expand(s, o)
	if err != nil {
		return nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var pending []chan content
	for i := range files {
		for len(pending) < min(i+readAhead, len(files)) {
			file, done := files[len(pending)], make(chan content, 1)
			pending = append(pending, done)
			go func() { done <- load(ctx, file) }()
		}
		c := <-pending[i]
		if c.err != nil {
			return nil, c.err
		}
		decoded, err := Decode(c.source, c.data, o)
		if err != nil {
			return nil, err
		}
		if len(decoded) == 0 && !o.SkipNonObjects {
			o.warn(c.source + ": holds no objects")
		}
		objects = append(objects, decoded...)
	}
	return objects, nil
}

// expand replaces each pattern with the paths that it matches.
func expand(s Sources, o Options) ([]string, error) {
	var files []string
	for i, file := range s.Files {
		if file == "" {
			return nil, fmt.Errorf("file %d of %d has an empty path", i+1, len(s.Files))
		}
		if !s.Glob || isURL(file) || !isPattern(file) {
			files = append(files, file)
			continue
		}
		matches, err := glob(file)
		if len(matches) == 0 {
			if _, statErr := os.Lstat(file); statErr == nil {
				matches = []string{file} // A name such as "app[1].yaml".
			} else if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			} else {
				o.warn(file + ": no file matches this pattern")
			}
		}
		files = append(files, matches...)
	}
	return files, nil
}

// isURL takes a one-letter scheme for a Windows drive.
func isURL(file string) bool { return strings.Index(file, "://") > 1 }

// isPattern leaves out the volume name, which on Windows may be `\\?\C:`.
func isPattern(path string) bool {
	return strings.ContainsAny(path[len(filepath.VolumeName(path)):], "*?[")
}

// glob is filepath.Glob, except that a directory it cannot search is an error instead of empty.
func glob(pattern string) ([]string, error) {
	parent := filepath.Dir(pattern)
	dirs := []string{parent}
	if isPattern(parent) {
		var err error
		if dirs, err = glob(parent); err != nil {
			return nil, err
		}
	}
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err == nil && info.IsDir() {
			_, err = os.ReadDir(dir)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return filepath.Glob(pattern)
}

// content is the outcome of loading one file or URL.
type content struct {
	source string
	data   []byte
	err    error
}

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
