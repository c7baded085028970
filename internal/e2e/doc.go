// Package e2e tests the built binary against real parts: etcd and kube-apiserver hold the
// workloads, custom resources and RBAC, the sandbox serves OpenShift's APIs behind them, and the
// real oc is the oracle.
//
// The tests have the build tag e2e and find their tools on PATH. `make e2e` installs the tools and
// runs them. Every server listens on loopback only.
package e2e
