package manifest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/prune-review/prune-review/kube/internal/api"
	"github.com/prune-review/prune-review/kube/internal/extract"
)

// otherKinds share a group with the kinds that a review reads, and use no image.
// Old servers had the last four in the core group or in extensions.
var otherKinds = strings.Fields(`Binding ComponentStatus ConfigMap Endpoints Event Namespace PersistentVolume PersistentVolumeClaim
	ResourceQuota Secret Service ServiceAccount Status BrokerTemplateInstance
	ImageSignature ImageStreamImage ImageStreamImport ImageStreamLayers ImageStreamMapping ImageStreamTag ImageTag
	Ingress NetworkPolicy Project Route`)

var kindCharacters = regexp.MustCompile(`^[A-Za-z0-9]*$`)

// isMisspelt reports whether no server could have written the kind.
func (d *dump) isMisspelt(kind string) bool {
	return !kindCharacters.MatchString(kind) ||
		slices.ContainsFunc(d.wanted, func(r api.Resource) bool {
			return r.Kind != kind && strings.EqualFold(r.Kind, kind)
		})
}

// mayBeDamaged tells a kind that may have been a stream's or a user's from one that is of no interest.
func (d *dump) mayBeDamaged(kind extract.Kind) bool {
	var groupIsRead, nameIsRead bool
	for _, r := range d.wanted {
		if r.Group == kind.Group && r.Kind == kind.Name {
			return false
		}
		groupIsRead, nameIsRead = groupIsRead || r.Group == kind.Group, nameIsRead || r.Kind == kind.Name
	}
	if !extract.IsSystemGroup(kind.Group) {
		return kind.Name == "" || kind.Name == api.Streams.Kind // the rest are custom resources
	}
	return kind.Name == "" || nameIsRead || groupIsRead && !slices.Contains(otherKinds, kind.Name)
}

// damagedKind is the objects that have one unknown kind.
type damagedKind struct {
	group, name string
	file        string
	line, count int
}

// readDamaged searches an object for mentions, as a custom resource is.
func (d *dump) readDamaged(m Document, kind extract.Kind) error {
	i := slices.IndexFunc(d.damaged, func(k damagedKind) bool { return k.group == kind.Group && k.name == kind.Name })
	if i < 0 {
		i, d.damaged = len(d.damaged), append(d.damaged, damagedKind{group: kind.Group, name: kind.Name, file: m.File, line: m.line})
	}
	d.damaged[i].count++
	object, err := d.decode(m, nil)
	if err != nil {
		return err
	}
	return d.users.Read(kind, object, extract.Origin{})
}

func (k damagedKind) warning() string {
	problem := fmt.Sprintf("the API group %q has no kind %q", k.group, k.name)
	if k.name == "" {
		problem = "an object has no kind"
	}
	if k.count > 1 {
		problem += fmt.Sprintf(" (%d objects)", k.count)
	}
	return fmt.Sprintf("%s, line %d: %s, so the images that it names count only as mentioned; correct the kind, or make the dump again", k.file, k.line, problem)
}
