package extract

import (
	"slices"
	"strings"
)

// systemGroups hold no custom resources. But for their kinds in Builtin
// they name no images, or are views of other objects, which would seem to use
// every image there is.
var systemGroups = strings.Fields(`apps batch autoscaling policy extensions
	admissionregistration.k8s.io apiextensions.k8s.io apiregistration.k8s.io authentication.k8s.io authorization.k8s.io
	certificates.k8s.io coordination.k8s.io discovery.k8s.io events.k8s.io flowcontrol.apiserver.k8s.io
	internal.apiserver.k8s.io networking.k8s.io node.k8s.io rbac.authorization.k8s.io resource.k8s.io
	scheduling.k8s.io storage.k8s.io storagemigration.k8s.io
	metrics.k8s.io custom.metrics.k8s.io external.metrics.k8s.io
	apiserver.openshift.io apps.openshift.io authorization.openshift.io build.openshift.io image.openshift.io
	oauth.openshift.io project.openshift.io quota.openshift.io route.openshift.io security.openshift.io
	template.openshift.io user.openshift.io
	packages.operators.coreos.com subresources.kubevirt.io upload.cdi.kubevirt.io spdx.softwarecomposition.kubescape.io`)

// IsSystemGroup reports whether a group is the core group or one of systemGroups.
func IsSystemGroup(group string) bool { return group == "" || slices.Contains(systemGroups, group) }

// reportGroups belong to scanners and policy engines, which report on images and run none.
var reportGroups = strings.Fields(`secscan.quay.redhat.com aquasecurity.github.io wgpolicyk8s.io openreports.io
	reports.kyverno.io reports.x-k8s.io status.gatekeeper.sh`)

var reportEndings = strings.Fields("VulnerabilityReport PolicyReport ScanReport AdmissionReport SbomReport SBOMReport CheckResult")

// OnlyRecords reports whether a kind can hold no image. With no name, it answers for the whole group.
func OnlyRecords(group, name string) bool {
	return slices.Contains(reportGroups, group) ||
		slices.ContainsFunc(reportEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}
