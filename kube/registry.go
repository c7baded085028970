package kube

import (
	"context"
	"fmt"
	"net"
	"os"

	"github.com/prune-review/prune-review/internal/operator"
	"github.com/prune-review/prune-review/kube/internal/portforward"
)

// Where OpenShift runs its registry, and publishes the authorities that sign for it.
const (
	// RegistryNamespace holds the registry's pods.
	RegistryNamespace = operator.Namespace
	// RegistryService is the registry's address inside every cluster.
	RegistryService = registryName + "." + RegistryNamespace + ".svc:" + portforward.Port

	registryName = "image-registry"

	serviceCAMap       = "openshift-service-ca.crt"
	mountedServiceCA   = "/var/run/secrets/kubernetes.io/serviceaccount/service-ca.crt"
	ingressCANamespace = "openshift-config-managed"
	ingressCAMap       = "default-ingress-cert"
)

// InCluster reports whether the program runs in a pod of the very cluster that
// c talks to. In a pod of another one, RegistryService is another registry.
func (c *Client) InCluster() bool {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	return host != "" && (c.api.Server.Host == net.JoinHostPort(host, port) || c.api.Server.Hostname() == "kubernetes.default.svc")
}

// ServiceCA returns the authority that signs for RegistryService, as PEM.
func (c *Client) ServiceCA(ctx context.Context) ([]byte, error) {
	if c.InCluster() {
		if bundle, err := os.ReadFile(mountedServiceCA); err == nil {
			return bundle, nil
		}
	}
	return c.configValue(ctx, RegistryNamespace, serviceCAMap, "service-ca.crt")
}

// IngressCA returns the authority that signs for the cluster's routes, as PEM.
func (c *Client) IngressCA(ctx context.Context) ([]byte, error) {
	return c.configValue(ctx, ingressCANamespace, ingressCAMap, "ca-bundle.crt")
}

func (c *Client) configValue(ctx context.Context, namespace, name, key string) ([]byte, error) {
	var configMap struct{ Data map[string]string }
	err := c.api.GetJSON(ctx, "/api/v1/namespaces/"+namespace+"/configmaps/"+name, &configMap)
	if err == nil && configMap.Data[key] == "" {
		err = fmt.Errorf("it has no %s", key)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read configmap/%s in %s: %w", name, namespace, err)
	}
	return []byte(configMap.Data[key]), nil
}

// RestartRegistry replaces the registry's pods one at a time and waits, so that
// none goes on believing in a deleted blob. It leaves a lone replica alone, and
// refuses pods that store their images in an emptyDir.
func (c *Client) RestartRegistry(ctx context.Context) error {
	registry := operator.New(c)
	replicas, err := registry.Replicas(ctx)
	if err != nil {
		return err
	}
	return registry.Restart(ctx, replicas)
}

// Tunnel is a port-forward to a pod of the registry, with Dial and Close. It opens no local port.
type Tunnel struct{ *portforward.Tunnel }

// RegistryTunnel returns a tunnel, which connects when it is first dialled.
func (c *Client) RegistryTunnel() *Tunnel { return &Tunnel{portforward.New(c.api)} }
