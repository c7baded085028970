// Package sandbox is an OpenShift cluster in one process: an API server and the integrated
// registry, over TLS on loopback. It backs the demo, the tests and the benchmarks, and real
// clients such as oc run against it.
//
// Build a [Cluster], serve it, and afterwards ask what became of it:
//
//	c := sandbox.New(time.Now())
//	digests := c.History("shop/api:latest", 5)
//	c.Workload("StatefulSet", "billing/ledger", sandbox.Ref("shop/api", digests[0]))
//	s := sandbox.Serve(t, c, sandbox.Options{})
//	run("--kubeconfig", s.Kubeconfig)
//	if why := c.WhyUnpullable("shop/api", digests[0]); why != "" { ... }
//
// Objects are named "namespace/name", or "name" when they are cluster-scoped. A kind is named
// "Deployment", or "Service.serving.knative.dev" where two groups share it. Every method may be
// called while the cluster is served, from a hook too. The builders panic when they are misused,
// since their arguments are constants of the caller and never a user's input.
//
// The sandbox runs no controller but the importer of tags, takes no push over HTTP, and does not
// compress. Layers have a size and no content.
package sandbox
