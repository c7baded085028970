package advice

import (
	"errors"
	"fmt"
	"testing"

	"github.com/prune-review/prune-review/internal/fault"
	"github.com/prune-review/prune-review/internal/leftovers/upgrade"
)

func TestAdd(t *testing.T) {
	unpausable, noRef := fault.Unpausable.Errorf("no pause"), fault.NoSuchRef.About("site", errors.New("no ref"))
	for name, c := range map[string]struct {
		err  error
		want string
	}{
		"no cause": {errors.New("plain"), "plain"},
		"wrapped":  {fmt.Errorf("outer: %w", unpausable), "outer: no pause\nleave out --pause-pushes"},
		"joined":   {errors.Join(noRef, errors.New("plain")), "no ref, or choose another with --ref site=REF\nplain"},
		"twice":    {errors.Join(Add(unpausable), noRef), "no pause\nleave out --pause-pushes\nno ref, or choose another with --ref site=REF"},
		"one subject inside another": {
			fault.NoPortForward.About("no pod", fault.NoHTTPS.About("r.example", errors.New("no TLS"))),
			"no TLS\ncheck the port, or send the token unencrypted with --registry-url=http://r.example\na port-forward failed too: no pod",
		},
		"an old side that refuses the login": {
			&upgrade.SourceError{Source: upgrade.Owner, Name: "app/a", Err: fault.LoginRefused.Errorf("log in")},
			"--old-owner app/a: log in, or give --token",
		},
	} {
		if got := Add(c.err); got.Error() != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if Add(nil) != nil || !errors.Is(Add(errors.Join(noRef, unpausable)), fault.Unpausable) {
		t.Error("the advice changed what the error is")
	}
}
