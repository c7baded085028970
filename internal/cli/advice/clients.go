package advice

import (
	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/registry"
)

// clientRows are for kube and registry. A registry's failure can wrap one of
// the port-forward, so kube's rows come first.
var clientRows = []row{
	adding(fault.NoCluster, "%s, or give --kubeconfig or --context; `prune-review demo` needs no cluster"),
	adding(fault.NoKubeconfig, "%s: check --kubeconfig"),
	adding(fault.LoginRefused, "%s, or give --token"),
	adding(fault.UntrustedServer, "%s, or accept the risk with --insecure-skip-tls-verify"),
	replacing(fault.Timeout, "a longer request timeout", "--request-timeout"),
	adding(fault.NoImageAPI, "%s, or choose another with --context"),
	withSubject(fault.KindUnlisted, "%s, or leave it out with --skip-kind='%s'"),
	adding(fault.NotClusterWide, "%s\nto review one namespace with the rights that you have there, pass --only-namespace=NAME"),
	adding(fault.SpecForbidden, "%s: grant it with `prune-review rbac --remove-tags`"),
	adding(fault.PortForwardForbidden, "%s\ngrant the right with `prune-review rbac --port-forward`, or give a route with --registry-url"),

	adding(fault.PasswordInAddress, "%s: give a token with --registry-token-file"),
	replacing(fault.ConflictingTrust, "an authority cannot be specified with insecure connections", "--certificate-authority cannot be specified with --force-insecure"),
	replacing(fault.UnreadableAuthority, "the certificate authority", "--certificate-authority"),
	adding(fault.EmptyAuthority, "--certificate-authority %s"),
	adding(registry.ErrNoToken, "%s, or put a token in a file and pass --registry-token-file"),
	adding(fault.TokenRefused, "%s, and check --registry-url and --registry-token-file"),
	adding(registry.ErrUnknownAuthority, "%s\npass that authority's certificate with --certificate-authority, or accept the risk with --force-insecure"),
	adding(fault.WrongHostname, "%s\nreach the registry by such a name with --registry-url, or accept the risk with --force-insecure"),
	adding(fault.InvalidCertificate, "%s\ncheck it and this machine's clock, or accept the risk with --force-insecure"),
	withSubject(fault.NoHTTPS, "%s\ncheck the port, or send the token unencrypted with --registry-url=http://%s"),
	adding(fault.Unreachable, "%s\ncheck the network and any proxy, or give an address that works from here with --registry-url"),
	adding(fault.Redirected, "%s\ngive the registry's own address with --registry-url"),
	adding(fault.NotIntegrated, "%s\ngive this cluster's registry with --registry-url, or leave the flag out to have it found"),
	replacing(fault.LayersForbidden, "a role that has it", "`prune-review rbac --restore`"),

	adding(fault.UsersUnreadable, "%s\nif no cluster uses this registry, pass --no-cluster"),
	adding(fault.NoCatalog, "%s\nname each one with --repository"),
	adding(fault.BadPlatform, "--platform %s"),
	adding(fault.PlainHTTP, "%s; allow plain HTTP with --force-insecure"),
	adding(fault.UntrustedRegistry, "%s; give its authority with --certificate-authority, or accept the risk with --force-insecure"),
}
