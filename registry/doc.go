// Package registry checks, looks up and deletes the content of image registries.
//
// A Client speaks to OpenShift's integrated registry, with the user's API token.
// Nothing here uses plain HTTP or an unverified certificate unless it is told to.
package registry
