package kube

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/prune-review/prune-review/model"
)

// Where OpenShift runs its registry, and publishes the authorities that sign for it.
const (
	// RegistryNamespace holds the registry's pods.
	RegistryNamespace = "openshift-image-registry"
	// RegistryService is the registry's address inside every cluster.
	RegistryService = registryName + "." + RegistryNamespace + ".svc:" + registryPort

	registryName = "image-registry"
	registryPort = "5000"
	registryPods = "docker-registry=default"

	serviceCAMap       = "openshift-service-ca.crt"
	mountedServiceCA   = "/var/run/secrets/kubernetes.io/serviceaccount/service-ca.crt"
	ingressCANamespace = "openshift-config-managed"
	ingressCAMap       = "default-ingress-cert"
)

// InCluster reports whether the program runs in a pod of the very cluster that
// c talks to. In a pod of another one, RegistryService is another registry.
func (c *Client) InCluster() bool {
	host, port := os.Getenv("KUBERNETES_SERVICE_HOST"), os.Getenv("KUBERNETES_SERVICE_PORT")
	return host != "" && (c.base.Host == net.JoinHostPort(host, port) || c.base.Hostname() == "kubernetes.default.svc")
}

// CA returns the authorities that the kubeconfig trusts for the API server, as PEM.
func (c *Client) CA() ([]byte, error) {
	if len(c.rest.CAData) > 0 || c.rest.CAFile == "" {
		return c.rest.CAData, nil
	}
	return os.ReadFile(c.rest.CAFile)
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
	err := c.getJSON(ctx, "/api/v1/namespaces/"+namespace+"/configmaps/"+name, &configMap)
	if err == nil && configMap.Data[key] == "" {
		err = fmt.Errorf("it has no %s", key)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read configmap/%s in %s: %w", name, namespace, err)
	}
	return []byte(configMap.Data[key]), nil
}

// RestartRegistry starts a rolling restart, as `oc rollout restart` does, so
// that no replica goes on believing in a deleted blob. It does not wait.
func (c *Client) RestartRegistry(ctx context.Context) error {
	const patch = `{"spec":{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":%q}}}}}`
	request := apiRequest{
		method:      http.MethodPatch,
		path:        "/apis/apps/v1/namespaces/" + RegistryNamespace + "/deployments/" + registryName,
		contentType: "application/merge-patch+json",
		body:        fmt.Appendf(nil, patch, time.Now().UTC().Format(time.RFC3339)),
	}
	err := c.retries.Do(ctx, func() error {
		_, err := c.send(ctx, request)
		return err
	})
	if errors.Is(err, model.ErrForbidden) {
		err = fmt.Errorf("%w\ngrant the right with `prune-review rbac --restart-registry`", err)
	}
	if err != nil {
		return fmt.Errorf("cannot restart deployment/%s in %s: %w", registryName, RegistryNamespace, err)
	}
	return nil
}
