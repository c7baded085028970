package policy

import (
	"bytes"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
)

var errCommentLost = errors.New("a comment would be lost")

// appendToYAML adds an item to a top-level list, which it makes if need be.
func appendToYAML(text []byte, key string, item pinEntry) ([]byte, error) {
	var tree, added yaml.Node
	if err := errors.Join(yaml.Unmarshal(text, &tree), added.Encode(item)); err != nil {
		return nil, err
	}
	root := tree.Content[0]
	list := input.Get(root, key)
	if list == nil {
		list = &yaml.Node{}
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, list)
	}
	if len(list.Content) == 0 {
		// A block list has no place for a comment on its first line.
		added.HeadComment = list.LineComment
		*list = yaml.Node{Kind: yaml.SequenceNode, HeadComment: list.HeadComment, FootComment: list.FootComment}
	}
	list.Content = append(list.Content, &added)
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&tree), encoder.Close()); err != nil {
		return nil, err
	}
	// The library drops a comment in a few rare places, such as after "...".
	hash := []byte("#")
	if bytes.Count(out.Bytes(), hash) < bytes.Count(text, hash)+bytes.Count([]byte(item.Reason), hash) {
		return nil, errCommentLost
	}
	return out.Bytes(), nil
}

// appendToJSON is appendToYAML for JSON, which may have comments.
func appendToJSON(text []byte, key string, item pinEntry) ([]byte, error) {
	tree, err := hujson.Parse(text)
	if err != nil {
		return nil, err
	}
	type operation struct {
		Op    string         `json:"op"`
		Path  string         `json:"path"`
		Value jsontext.Value `json:"value"`
	}
	value, err := json.Marshal(item)
	if err != nil {
		return nil, err
	}
	add := operation{Op: "add", Path: "/" + key + "/-", Value: value}
	if list := tree.Find("/" + key); list == nil || list.Value.Kind() != '[' {
		add.Path, add.Value = "/"+key, slices.Concat([]byte("["), value, []byte("]"))
	}
	patch, err := json.Marshal([]operation{add})
	if err != nil {
		return nil, err
	}
	if err := tree.Patch(patch); err != nil {
		return nil, err
	}
	tree.Format()
	return tree.Pack(), nil
}
