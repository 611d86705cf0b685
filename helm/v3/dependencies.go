package helm

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// chartFile holds the parts of Chart.yaml, and of the older requirements.yaml, that name charts.
type chartFile struct {
	Name         string
	Dependencies []struct{ Name string }
}

// checkDependencies refuses a local chart that lacks a subchart which it declares, as "helm template" does.
// The plugin would render it without, and Pulumi would delete the subchart's objects. A chart that cannot be
// read is left for the plugin to report.
func (a chartArgs) checkDependencies() error {
	if a.Path == "" || a.AllowMissingDependencies {
		return nil
	}
	// The plugin leaves out the repository in "REPO/CHART".
	name := a.Chart
	if strings.Count(name, "/") == 1 {
		name = path.Base(name)
	}
	dir := filepath.Join(a.Path, name)
	declared := slices.Concat(readChartFile(dir, "Chart.yaml").Dependencies, readChartFile(dir, "requirements.yaml").Dependencies)
	if len(declared) == 0 {
		return nil
	}
	present, err := subcharts(filepath.Join(dir, "charts"))
	if err != nil {
		return err
	}
	var missing []string
	for _, dependency := range declared {
		if !slices.Contains(present, dependency.Name) && !slices.Contains(missing, dependency.Name) {
			missing = append(missing, dependency.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("the chart depends on %s, which its charts folder does not hold, so Pulumi would delete those objects. "+
		`Run "helm dependency build %s", or set AllowMissingDependencies to deploy without them`, strings.Join(missing, " and "), dir)
}

func readChartFile(dir, name string) (file chartFile) {
	text, _ := os.ReadFile(filepath.Join(dir, name))
	_ = yaml.Unmarshal(text, &file)
	return file
}

// subcharts returns the names of the charts in a folder. Helm goes by each one's Chart.yaml, and not by its file's name.
func subcharts(dir string) (names []string, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range entries {
		switch full := filepath.Join(dir, entry.Name()); {
		case strings.ContainsAny(entry.Name()[:1], "._"):
		case filepath.Ext(full) == ".tgz":
			name, err := archiveName(full)
			if err != nil {
				return nil, fmt.Errorf("reading the subchart %s: %w", full, err)
			}
			names = append(names, name)
		default:
			names = append(names, readChartFile(full, "Chart.yaml").Name)
		}
	}
	return names, nil
}

func archiveName(file string) (string, error) {
	f, err := os.Open(file)
	if err != nil {
		return "", err
	}
	defer f.Close() //nolint:errcheck // It is only read.
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return "", err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return "", errors.New("it has no Chart.yaml")
		} else if err != nil {
			return "", err
		}
		if _, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/"); path.Clean(name) == "Chart.yaml" {
			var chart chartFile
			text, err := io.ReadAll(io.LimitReader(archive, 1<<20))
			_ = yaml.Unmarshal(text, &chart)
			return chart.Name, err
		}
	}
}
