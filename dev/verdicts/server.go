package verdicts

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/lazyk8s/lazyk8s/dev/cluster"
)

// A Server is an API server that has the corpus's CRDs.
type Server struct {
	*cluster.Cluster
	// Release reads "1.34".
	Release string

	client *cluster.Client
	// collections holds where each "apiVersion kind" is created.
	collections map[string]string
}

// A Verdict is the server's answer to a dry run.
type Verdict struct {
	Status  int
	Message string
}

// Accepted reports whether the server would store the object.
func (v Verdict) Accepted() bool { return v.Status == http.StatusCreated || v.Status == http.StatusOK }

// Invalid reports whether the server could not decode the object, or found it invalid.
func (v Verdict) Invalid() bool {
	return v.Status == http.StatusBadRequest || v.Status == http.StatusUnprocessableEntity
}

// Start runs a server with its files in dir, and makes sure that it accepts every object of the corpus.
func Start(ctx context.Context, dir string, corpus Corpus, flags ...string) (_ *Server, err error) {
	s := &Server{collections: map[string]string{}}
	if s.Cluster, err = cluster.Start(dir, append(flags, "--allow-privileged")...); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.Stop()
		}
	}()
	if s.client, err = s.Client(); err != nil {
		return nil, err
	}
	var version struct{ Major, Minor string }
	if err := s.Get(ctx, "/version", &version); err != nil {
		return nil, err
	}
	s.Release = version.Major + "." + strings.TrimSuffix(version.Minor, "+")
	for _, crd := range corpus.CRDs {
		if v, err := s.create(ctx, crd, ""); err != nil || !v.Accepted() {
			return nil, fmt.Errorf("installing a CRD: %v, %w", v, err)
		}
	}
	deadline := time.Now().Add(2 * time.Minute) // a new CRD takes a moment to be served
	for _, o := range corpus.Objects {
		for v, err := s.Judge(ctx, o); !v.Accepted(); v, err = s.Judge(ctx, o) {
			if v.Invalid() || time.Now().After(deadline) {
				return nil, fmt.Errorf("the server does not accept the corpus's %s: %v, %w", o["kind"], v, err)
			}
			time.Sleep(200 * time.Millisecond)
		}
	}
	return s, nil
}

// Get decodes the JSON at a path.
func (s *Server) Get(ctx context.Context, path string, into any) error {
	status, answer, err := s.client.Do(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	if status != http.StatusOK {
		return fmt.Errorf("GET %s: %d %s", path, status, answer)
	}
	return json.Unmarshal(answer, into)
}

// Judge sends an object with server-side dry run and strict field validation.
func (s *Server) Judge(ctx context.Context, o Object) (Verdict, error) {
	return s.create(ctx, o, "?dryRun=All&fieldValidation=Strict")
}

// JudgeAll returns the verdict on each case.
func (s *Server) JudgeAll(ctx context.Context, cases []Case) ([]Verdict, error) {
	verdicts := make([]Verdict, len(cases))
	for i, c := range cases {
		var err error
		if verdicts[i], err = s.Judge(ctx, c.Object); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Change, err)
		}
	}
	return verdicts, nil
}

func (s *Server) create(ctx context.Context, o Object, query string) (Verdict, error) {
	return s.send(ctx, http.MethodPost, o, query)
}

// Apply sends an object, or a subresource of it such as "/status", with server-side apply.
func (s *Server) Apply(ctx context.Context, o Object, subresource string, dryRun bool) (Verdict, error) {
	query := "?fieldManager=pulumi&force=true&fieldValidation=Strict"
	if dryRun {
		query += "&dryRun=All"
	}
	return s.send(ctx, http.MethodPatch, o, "/"+nameOf(o)+subresource+query)
}

// Delete removes an object.
func (s *Server) Delete(ctx context.Context, o Object) error {
	collection, err := s.collection(ctx, o)
	if err == nil {
		_, _, err = s.client.Do(ctx, http.MethodDelete, collection+"/"+nameOf(o), nil)
	}
	return err
}

func nameOf(o Object) string {
	metadata, _ := o["metadata"].(Object)
	name, _ := metadata["name"].(string)
	return name
}

// send takes what follows the path of the object's collection.
func (s *Server) send(ctx context.Context, method string, o Object, suffix string) (Verdict, error) {
	collection, err := s.collection(ctx, o)
	if err != nil {
		return Verdict{}, err
	}
	status, answer, err := s.client.Do(ctx, method, collection+suffix, Encode(o))
	if err != nil || (Verdict{Status: status}).Accepted() {
		return Verdict{Status: status}, err
	}
	var refusal struct{ Message string }
	if json.Unmarshal(answer, &refusal) != nil {
		refusal.Message = string(answer)
	}
	return Verdict{status, refusal.Message}, nil
}

// APIPath returns the path below which an apiVersion is served.
func APIPath(apiVersion any) string {
	if apiVersion == "v1" {
		return "/api/v1"
	}
	return fmt.Sprint("/apis/", apiVersion)
}

// collection puts every namespaced object into the namespace "default".
func (s *Server) collection(ctx context.Context, o Object) (string, error) {
	key, root := fmt.Sprint(o["apiVersion"], " ", o["kind"]), APIPath(o["apiVersion"])
	if s.collections[key] == "" {
		var list struct {
			Resources []struct {
				Name, Kind string
				Namespaced bool
			}
		}
		if err := s.Get(ctx, root, &list); err != nil {
			return "", err
		}
		for _, r := range list.Resources {
			if r.Kind == o["kind"] && !strings.Contains(r.Name, "/") {
				if r.Namespaced {
					root += "/namespaces/default"
				}
				s.collections[key] = root + "/" + r.Name
			}
		}
	}
	if s.collections[key] == "" {
		return "", fmt.Errorf("the server does not serve %s", key)
	}
	return s.collections[key], nil
}

// ObjectsOf returns the cases' objects.
func ObjectsOf(cases []Case) (objects []Object) {
	for _, c := range cases {
		objects = append(objects, c.Object)
	}
	return objects
}
