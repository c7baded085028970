package portforward

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/prune-review/prune-review/internal/sandbox"
	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/model"
)

func clientOf(t *testing.T, handler http.HandlerFunc) *api.Client {
	t.Helper()
	s := sandbox.Serve(t, sandbox.New(time.Now()), sandbox.Options{})
	s.Intercept(func(w http.ResponseWriter, r *http.Request, _ sandbox.Request) bool {
		if r.Header.Get("Authorization") != "Bearer "+s.Token {
			t.Errorf("%s came with no login", r.Method)
		}
		handler(w, r)
		return true
	})
	client, err := api.Connect(api.Config{Kubeconfig: s.Kubeconfig})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func echo(stream httpstream.Stream, replied <-chan struct{}) error {
	go func() {
		<-replied
		_, _ = io.Copy(stream, stream)
	}()
	return nil
}

func TestEitherUpgradeCarriesData(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"only WebSocket": func(w http.ResponseWriter, r *http.Request) {
			upgrader := websocket.Upgrader{Subprotocols: []string{"SPDY/3.1+portforward.k8s.io"}}
			if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
				_, _ = spdy.NewServerConnection(portforward.NewTunnelingConnection("node", socket), echo)
			}
		},
		"only SPDY": func(w http.ResponseWriter, r *http.Request) {
			if _, err := httpstream.Handshake(r, w, []string{"portforward.k8s.io"}); err == nil {
				spdy.NewResponseUpgrader().UpgradeResponse(w, r, echo)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			forward, err := portForward(t.Context(), clientOf(t, handler), "/forward")
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = forward.Close() }()
			stream, err := forward.CreateStream(http.Header{})
			if err != nil {
				t.Fatal(err)
			}
			sent := bytes.Repeat([]byte("layer"), 20_000)
			go func() { _, _ = stream.Write(sent) }()
			got := make([]byte, len(sent))
			if _, err := io.ReadFull(stream, got); err != nil || !bytes.Equal(got, sent) {
				t.Errorf("the data did not come back: %v", err)
			}
		})
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	client := clientOf(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/forward" {
			t.Errorf("%s followed the redirect", r.Method)
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	if _, err := portForward(t.Context(), client, "/forward"); err == nil || !strings.Contains(err.Error(), "never followed") {
		t.Errorf("error = %v", err)
	}
}

func TestAnUpgradeThatHangsEnds(t *testing.T) {
	for name, method := range map[string]string{"WebSocket": http.MethodGet, "SPDY": http.MethodPost} {
		hanging := func(t *testing.T, arrived func()) *api.Client {
			return clientOf(t, func(_ http.ResponseWriter, r *http.Request) {
				if r.Method == method {
					arrived()
					sandbox.Hang(r)
				}
			})
		}
		t.Run(name+", at the deadline", func(t *testing.T) {
			client := hanging(t, func() {})
			client.Silence = 300 * time.Millisecond
			_, err := portForward(t.Context(), client, "/forward")
			if _, transient := errors.AsType[*model.TransientError](err); !transient {
				t.Errorf("error = %v", err)
			}
		})
		t.Run(name+", when cancelled", func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			client := hanging(t, cancel)
			client.Silence = time.Hour
			if _, err := portForward(ctx, client, "/forward"); !errors.Is(err, context.Canceled) {
				t.Errorf("error = %v", err)
			}
		})
	}
}

func TestAnAnswerThatComesTooLateIsIgnored(t *testing.T) {
	client := clientOf(t, func(http.ResponseWriter, *http.Request) {})
	for name, refusal := range map[string]error{"an upgrade": nil, "a refusal": model.ErrForbidden} {
		ctx, cancel := context.WithCancel(t.Context())
		late := func(*api.Client, *rest.Config, *http.Request, string) (io.ReadWriter, error) {
			cancel()
			return new(bytes.Buffer), refusal
		}
		_, _, err := dialer{ctx: ctx, client: client, path: "/forward", upgrade: late}.Dial(portforward.PortForwardProtocolV1Name)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}
