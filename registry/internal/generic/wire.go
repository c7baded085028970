package generic

import (
	"errors"
	"net/http"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/model"
	"github.com/prune-review/prune-review/registry/internal/connect"
)

// wire is the bottom of every request, those for tokens included. It makes one attempt.
type wire struct {
	inner    http.RoundTripper
	insecure bool
}

// unanswered is a request that got no reply, in words for the user.
type unanswered struct{ error }

func (e unanswered) Unwrap() error { return e.error }

func (w wire) RoundTrip(request *http.Request) (response *http.Response, err error) {
	if request.URL.Scheme != "https" && !w.insecure {
		return nil, unanswered{fault.PlainHTTP.Errorf("plain HTTP to %s is refused", request.URL.Host)}
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", "prune-review")
	// A request whose token has run out is sent a second time.
	if request.GetBody != nil {
		if request.Body, err = request.GetBody(); err != nil {
			return nil, err
		}
	}
	if response, err = w.inner.RoundTrip(request); err != nil {
		return nil, unanswered{explain(request.URL.Host, err)}
	}
	return response, nil
}

// explain keeps only the words of connect's errors, whose causes lead to advice about the integrated registry.
func explain(host string, err error) error {
	if connect.SpokePlainHTTP(err) {
		return fault.PlainHTTP.Errorf("the registry at %s does not speak HTTPS", host)
	}
	explained := connect.Explain(host, err)
	if _, transient := errors.AsType[*model.TransientError](explained); transient {
		return &model.TransientError{Err: errors.New(explained.Error() + "; check the host and the port, the network and any proxy")}
	}
	return fault.UntrustedRegistry.Errorf("%s", explained.Error())
}
