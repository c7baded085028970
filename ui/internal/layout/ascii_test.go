package layout

import "testing"

func TestASCIIKeepsTheWidth(t *testing.T) {
	if got, want := ASCII("╭ 日é ██░ a… ╮"), "+ ??? ##: a~ +"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheStrongestLocaleVariableDecides(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want bool
	}{
		{nil, false},
		{map[string]string{"LANG": "en_GB.UTF-8"}, true},
		{map[string]string{"LANG": "en_GB.UTF-8", "LC_ALL": "C"}, false},
		{map[string]string{"LANG": "de_DE.ISO-8859-1", "LC_CTYPE": "C.utf8"}, true},
	} {
		if got := IsUTF8(func(name string) string { return c.env[name] }); got != c.want {
			t.Errorf("%v gives %v", c.env, got)
		}
	}
}
