package advice

import (
	"errors"
	"fmt"
	"strings"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/registry"
)

// clientRows are for kube and registry. A registry's failure can wrap one of
// the port-forward, so kube's rows come first.
var clientRows = []row{
	{Cause: fault.NoCluster, Text: "%s, or give --kubeconfig or --context; `prune-review demo` needs no cluster"},
	{Cause: fault.NoKubeconfig, Text: "%s: check --kubeconfig"},
	{Cause: fault.LoginRefused, Text: "%s, or give --token"},
	{Cause: fault.UntrustedServer, Text: "%s, or accept the risk with --insecure-skip-tls-verify"},
	replacing(fault.Timeout, "a longer request timeout", "--request-timeout"),
	{Cause: fault.NoImageAPI, Text: "%s, or choose another with --context"},
	withSubject(fault.KindUnlisted, "%s, or leave it out with --skip-kind='%s'"),
	{Cause: fault.SpecForbidden, Text: "%s: grant it with `prune-review rbac --remove-tags`"},
	{Cause: fault.PortForwardForbidden, Text: "%s\ngrant the right with `prune-review rbac --port-forward`, or give a route with --registry-url"},

	{Cause: fault.PasswordInAddress, Text: "%s: give a token with --registry-token-file"},
	replacing(fault.ConflictingTrust, "an authority cannot be specified with insecure connections", "--certificate-authority cannot be specified with --force-insecure"),
	replacing(fault.UnreadableAuthority, "the certificate authority", "--certificate-authority"),
	{Cause: fault.EmptyAuthority, Text: "--certificate-authority %s"},
	{Cause: registry.ErrNoToken, Text: "%s, or put a token in a file and pass --registry-token-file"},
	{Cause: fault.TokenRefused, Text: "%s, and check --registry-url and --registry-token-file"},
	{Cause: registry.ErrUnknownAuthority, Text: "%s\npass that authority's certificate with --certificate-authority, or accept the risk with --force-insecure"},
	{Cause: fault.WrongHostname, Text: "%s\nreach the registry by such a name with --registry-url, or accept the risk with --force-insecure"},
	{Cause: fault.InvalidCertificate, Text: "%s\ncheck it and this machine's clock, or accept the risk with --force-insecure"},
	withSubject(fault.NoHTTPS, "%s\ncheck the port, or send the token unencrypted with --registry-url=http://%s"),
	{Cause: fault.Unreachable, Text: "%s\ncheck the network and any proxy, or give an address that works from here with --registry-url"},
	{Cause: fault.Redirected, Text: "%s\ngive the registry's own address with --registry-url"},
	{Cause: fault.NotIntegrated, Text: "%s\ngive this cluster's registry with --registry-url, or leave the flag out to have it found"},
	replacing(fault.LayersForbidden, "a role that has it", "`prune-review rbac --restore`"),

	{Cause: fault.BadPlatform, Text: "--platform %s"},
	{Cause: fault.PlainHTTP, Text: "%s; allow plain HTTP with --force-insecure"},
	{Cause: fault.UntrustedRegistry, Text: "%s; give its authority with --certificate-authority, or accept the risk with --force-insecure"},
}

// replacing is the row for a flag that belongs inside the message, in place of a phrase.
func replacing(cause fault.Cause, phrase, flag string) row {
	return row{Write: func(err error, message string) string {
		if !errors.Is(err, cause) {
			return ""
		}
		return strings.Replace(message, phrase, flag, 1)
	}}
}

// withSubject is the row whose text takes the message, and then the error's subject.
func withSubject(cause fault.Cause, text string) row {
	return typed(func(e *fault.Error, message string) string {
		if e.Cause != cause {
			return ""
		}
		return fmt.Sprintf(text, message, e.Subject)
	})
}
