package convert

import (
	"slices"

	"github.com/lazyk8s/lazyk8s/internal/sdk/object"
)

// omitServerFields leaves out what the API server, kubectl and the controllers write.
func (c *conversion) omitServerFields(r *resource) {
	metadata := r.root.child("metadata")
	metadata.omit("uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink")
	metadata.child("annotations").omit(object.LastApplied, "deployment.kubernetes.io/revision")
	if r.hasServerStatus() {
		r.root.omit("status")
	}
	// An imported object must keep the rest: most of it cannot change, so the provider would replace the object.
	if r.exported && !c.Import {
		c.omitAssignedFields(r)
	}
}

// hasServerStatus reports whether the status is the server's. A constructor has a field for one that is not.
// Where the type does not say, only a status that came from a cluster is taken to be.
func (r *resource) hasServerStatus() bool {
	if r.typed == nil {
		return r.exported
	}
	return r.typed.Args.Field("status") == nil && (r.exported || !r.typed.Args.Open)
}

// omitAssignedFields leaves out what belongs to one live object, and would be wrong for a new one.
func (c *conversion) omitAssignedFields(r *resource) {
	metadata, spec := r.root.child("metadata"), r.root.child("spec")
	annotations := metadata.child("annotations")
	if owners := metadata.child("ownerReferences"); owners != nil {
		c.warn(r, owners, "metadata.ownerReferences is left out, because Kubernetes deletes an object whose owner's uid it cannot find")
		owners.omitted = true
	}
	switch {
	case r.is("", "Service") && spec.text("clusterIP") != "None":
		spec.omit("clusterIP", "clusterIPs")
	case r.is("", "Namespace"):
		metadata.child("labels").omit("kubernetes.io/metadata.name")
		if finalizers, _ := object.At(r.fields, "spec", "finalizers").([]any); len(finalizers) == 1 && finalizers[0] == "kubernetes" {
			spec.omit("finalizers")
		}
	case r.is("", "Pod"):
		spec.omit("nodeName")
	case r.is("", "PersistentVolumeClaim"):
		if annotations.child("pv.kubernetes.io/bound-by-controller") != nil {
			spec.omit("volumeName")
		}
		annotations.omit("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller", "volume.kubernetes.io/selected-node",
			"volume.kubernetes.io/storage-provisioner", "volume.beta.kubernetes.io/storage-provisioner")
	case r.is("", "PersistentVolume"):
		spec.child("claimRef").omit("uid", "resourceVersion")
		annotations.omit("pv.kubernetes.io/bound-by-controller")
	case r.is("", "Secret"):
		annotations.omit("kubernetes.io/service-account.uid")
	case r.is("apps", "DaemonSet"):
		annotations.omit("deprecated.daemonset.template.generation")
	case r.is("batch", "Job") && object.At(r.fields, "spec", "manualSelector") != true:
		spec.omit("selector")
		for _, labels := range []*node{metadata.child("labels"), spec.child("template", "metadata", "labels")} {
			labels.omit("controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name")
		}
	}
}

// leaveOutControlled drops the objects that a controller made for another object of the input, such as
// the Pods in the output of "kubectl get all". A program that declared them would fight the controller.
func (c *conversion) leaveOutControlled() {
	byUID := map[string]*resource{}
	for _, r := range c.resources {
		if uid := r.root.text("metadata", "uid"); uid != "" {
			byUID[uid] = r
		}
	}
	c.resources = slices.DeleteFunc(c.resources, func(r *resource) bool {
		owners, _ := object.At(r.fields, "metadata", "ownerReferences").([]any)
		for _, owner := range owners {
			if by := byUID[object.Text(owner, "uid")]; by != nil && by != r && object.At(owner, "controller") == true {
				c.warn(r, r.root, "left out, because the cluster creates it for %s", printable(by.String()))
				return true
			}
		}
		return false
	})
}
