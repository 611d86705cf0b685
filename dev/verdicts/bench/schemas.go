package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lazyk8s/lazyk8s/dev/verdicts"
)

type schema = map[string]any

// writeSchemas makes kubeconform's local schemas from the server's OpenAPI documents. They have
// the form of those that kubeconform downloads with -strict: each stands alone, and refuses unknown fields.
func writeSchemas(ctx context.Context, server *verdicts.Server, objects []verdicts.Object, dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, o := range objects {
		var document struct {
			Components struct{ Schemas map[string]schema }
		}
		if err := server.Get(ctx, "/openapi/v3"+verdicts.APIPath(o["apiVersion"]), &document); err != nil {
			return err
		}
		apiVersion := fmt.Sprint(o["apiVersion"])
		suffix := path.Base(apiVersion)
		if group, _, ok := strings.Cut(apiVersion, "/"); ok {
			suffix = strings.Split(group, ".")[0] + "-" + suffix
		}
		for name, s := range document.Components.Schemas {
			if strings.HasSuffix(name, fmt.Sprintf(".%s.%s", path.Base(apiVersion), o["kind"])) && s["x-kubernetes-group-version-kind"] != nil {
				file := filepath.Join(dir, strings.ToLower(fmt.Sprintf("%s-%s.json", o["kind"], suffix)))
				if err := os.WriteFile(file, verdicts.Encode(standalone(s, document.Components.Schemas, nil)), 0o600); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// standalone resolves references. Where a type contains itself, the inner one allows anything.
func standalone(s schema, all map[string]schema, within []string) schema {
	if wrapped, _ := s["allOf"].([]any); len(wrapped) == 1 && wrapped[0].(schema)["$ref"] != nil {
		s = wrapped[0].(schema)
	}
	if ref, ok := s["$ref"].(string); ok {
		if slices.Contains(within, ref) {
			return schema{}
		}
		return standalone(all[path.Base(ref)], all, append(within, ref))
	}
	result := schema{}
	for key, v := range s {
		switch inner, isSchema := v.(schema); {
		case key == "properties":
			properties := schema{}
			for name, property := range inner {
				properties[name] = standalone(property.(schema), all, within)
			}
			result[key] = properties
		case isSchema && (key == "items" || key == "additionalProperties"):
			result[key] = standalone(inner, all, within)
		case key != "description" && key != "default":
			result[key] = v
		}
	}
	if s["properties"] != nil && s["additionalProperties"] == nil && s["x-kubernetes-preserve-unknown-fields"] == nil {
		result["additionalProperties"] = false
	}
	return result
}
