package policy

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/prune-review/prune-review/internal/input"
)

var (
	errCommentLost = errors.New("a comment would be lost")
	errNotWritten  = errors.New("the item is not written in that list")
)

type yamlTree struct {
	document yaml.Node
	// comments is what countComments must find in the result.
	comments int
}

// countComments also counts a # in a value, which an edit keeps just as well.
func countComments(text []byte) int { return bytes.Count(text, []byte("#")) }

func commentsIn(node *yaml.Node) int {
	count := countComments([]byte(node.HeadComment + node.LineComment + node.FootComment + node.Value))
	for _, child := range node.Content {
		count += commentsIn(child)
	}
	return count
}

// value returns the node under a key. A new key goes last.
func (t *yamlTree) value(key string) *yaml.Node {
	root := t.document.Content[0]
	value := input.Get(root, key)
	if value == nil {
		value = &yaml.Node{}
		root.Content = append(root.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: key}, value)
	}
	return value
}

func (t *yamlTree) add(key string, item listItem) error {
	var added yaml.Node
	if err := added.Encode(item); err != nil {
		return err
	}
	list := t.value(key)
	if len(list.Content) == 0 || list.Style != yaml.FlowStyle {
		added.HeadComment = item.comment()
	}
	t.comments += commentsIn(&added)
	if len(list.Content) == 0 {
		// A block list has no place for a comment on its first line.
		added.HeadComment = strings.TrimSpace(list.LineComment + "\n" + added.HeadComment)
		*list = yaml.Node{Kind: yaml.SequenceNode, HeadComment: list.HeadComment, FootComment: list.FootComment}
	}
	list.Content = append(list.Content, &added)
	return nil
}

func (t *yamlTree) remove(key string, index int) error {
	list := t.value(key)
	if index >= len(list.Content) {
		return errNotWritten
	}
	t.comments -= commentsIn(list.Content[index])
	if list.Content = slices.Delete(list.Content, index, index+1); len(list.Content) == 0 {
		// A comment after the key may not stand before [].
		*list = yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	}
	return nil
}

func (t *yamlTree) set(key string, value settingValue) error {
	node := t.value(key)
	old := *node
	err := node.Encode(value)
	node.HeadComment, node.LineComment, node.FootComment = old.HeadComment, old.LineComment, old.FootComment
	return err
}

func (t *yamlTree) text() ([]byte, error) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(&t.document), encoder.Close()); err != nil {
		return nil, err
	}
	// The library drops a comment in a few rare places, such as after "...".
	if countComments(out.Bytes()) < t.comments {
		return nil, errCommentLost
	}
	return out.Bytes(), nil
}
