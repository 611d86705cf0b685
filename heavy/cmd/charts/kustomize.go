package main

import (
	"os"
	"path/filepath"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

type kustomizationRequest struct {
	Directory string
	// Legacy sorts the objects by kind, and allows only files below the directory.
	Legacy bool
	// Plugins turns on Kustomize's plugins and its helmCharts field, which runs the helm command.
	Plugins bool
}

func (k kustomizationRequest) build(res *response) error {
	options := krusty.MakeDefaultOptions()
	if k.Legacy {
		options.Reorder = krusty.ReorderOptionLegacy
	} else {
		options.Reorder, options.LoadRestrictions = krusty.ReorderOptionNone, types.LoadRestrictionsNone
	}
	if k.Plugins {
		options.PluginConfig = types.EnabledPluginConfig(types.BploUseStaticallyLinked)
		options.PluginConfig.HelmConfig.Command = "helm"
	}
	resources, err := krusty.MakeKustomizer(options).Run(recordingFS{filesys.MakeFsOnDisk(), &res.Inputs}, k.Directory)
	if err != nil {
		return err
	}
	text, err := resources.AsYaml()
	if err != nil {
		return err
	}
	res.Objects, err = decode(string(text), k.file())
	return err
}

// A recordingFS notes the files that Kustomize reads.
type recordingFS struct {
	filesys.FileSystem
	paths *[]string
}

func (r recordingFS) ReadFile(path string) ([]byte, error) {
	*r.paths = append(*r.paths, path)
	return r.FileSystem.ReadFile(path)
}

// file returns the path of the kustomization file, or the URL of a remote directory.
func (k kustomizationRequest) file() string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(k.Directory, name); exists(path) {
			return path
		}
	}
	return k.Directory
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
