package policy

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"
)

// jsonTree is JSON that may have comments.
type jsonTree struct{ root hujson.Value }

func (t *jsonTree) add(key string, item listItem) error {
	value, err := json.Marshal(item)
	if err != nil {
		return err
	}
	if list := t.root.Find("/" + key); list == nil || list.Value.Kind() != '[' {
		return t.root.Patch(fmt.Appendf(nil, `[{"op": "add", "path": "/%s", "value": [%s]}]`, key, value))
	}
	return t.root.Patch(fmt.Appendf(nil, `[{"op": "add", "path": "/%s/-", "value": %s}]`, key, value))
}

func (t *jsonTree) remove(key string, index int) error {
	return t.root.Patch(fmt.Appendf(nil, `[{"op": "remove", "path": "/%s/%d"}]`, key, index))
}

func (t *jsonTree) set(key string, setting settingValue) error {
	value, err := json.Marshal(setting)
	if err != nil {
		return err
	}
	// A patch would replace the comments around the old value too.
	if old := t.root.Find("/" + key); old != nil {
		old.Value = hujson.Literal(value)
		return nil
	}
	return t.root.Patch(fmt.Appendf(nil, `[{"op": "add", "path": "/%s", "value": %s}]`, key, value))
}

func (t *jsonTree) text() ([]byte, error) {
	t.root.Format()
	return t.root.Pack(), nil
}
